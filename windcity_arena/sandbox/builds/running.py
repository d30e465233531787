"""Runs a build's commands, in the sandbox or without one."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import threading
import time
from dataclasses import asdict
from pathlib import Path
from typing import IO

from windcity_arena.base import printable
from windcity_arena.sandbox.builds.task import OUTPUT_HEAD, OUTPUT_TAIL, BuildOutcome, BuildTask
from windcity_arena.sandbox.capture import Capture

_SUPERVISOR = "windcity_arena.sandbox.builds.supervisor"
UNCONFINED_SLACK = 5
"""Without a sandbox only wall time is limited, to this many times the limit on CPU time."""


def run_build(task: BuildTask, confined: bool) -> BuildOutcome:
    return _run_confined(task) if confined and task.commands else _run_unconfined(task)


def _run_confined(task: BuildTask) -> BuildOutcome:
    with subprocess.Popen(
        [sys.executable, "-P", "-m", _SUPERVISOR],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        cwd=os.sep,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(_import_path())},
        pass_fds=[] if task.lock is None else [task.lock],
        start_new_session=True,  # Ctrl-C reaches us, and we close its input
    ) as supervisor:
        assert supervisor.stdin is not None
        assert supervisor.stdout is not None
        supervisor.stdin.write(json.dumps(asdict(task)).encode() + b"\n")
        supervisor.stdin.flush()
        answer = supervisor.stdout.read().decode(errors="replace").strip()
    if supervisor.returncode:
        return BuildOutcome(trouble=f"its supervisor ended ({printable(answer[-300:]) or 'it was killed'})")
    return BuildOutcome(**json.loads(answer.rpartition("\n")[2]))


def _import_path() -> list[str]:
    others = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    return [str(Path(__file__).parents[3]), *map(os.path.abspath, others)]


def _run_unconfined(task: BuildTask) -> BuildOutcome:
    """For entries that are trusted, and for systems that have no sandbox."""
    output, start = Capture(None, OUTPUT_HEAD, OUTPUT_TAIL), time.monotonic()
    deadline = start + UNCONFINED_SLACK * task.limits.cpu
    status, limit, index = 0, None, 0
    for index, command in enumerate(task.commands):  # noqa: B007
        try:
            status = _run(command, task, output, deadline - time.monotonic())
        except subprocess.TimeoutExpired:
            limit = "cpu"
        except OSError as error:
            status = 127
            output.add(os.fsencode(f"{command[0]} could not be started: {error.strerror}\n"))
        if status or limit:
            break
    return BuildOutcome(status, index, limit, output.text(), (time.monotonic() - start) / UNCONFINED_SLACK)


def _run(command: list[str], task: BuildTask, output: Capture, seconds: float) -> int:
    process = subprocess.Popen(
        [os.path.join(task.folder, command[0]), *command[1:]],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        cwd=task.folder,
        env=os.environ | task.environment,
        start_new_session=True,
    )
    reader = threading.Thread(target=_collect, args=(process.stdout, output), daemon=True)
    reader.start()
    try:
        return process.wait(seconds)
    finally:
        process.kill()
        if sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        reader.join(5)  # a daemon that the build started may hold the pipe for ever


def _collect(pipe: IO[bytes], output: Capture) -> None:
    with pipe:
        while data := os.read(pipe.fileno(), 2**16):
            output.add(data)
