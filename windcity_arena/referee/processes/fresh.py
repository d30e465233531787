"""Seats in freshly started interpreters, for systems without `fork` or `/proc`. There is no sandbox."""

import contextlib
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import IO, Any

import psutil

from windcity_arena.base import ArenaError
from windcity_arena.referee.processes.child import Child, ChildSpec
from windcity_arena.referee.processes.programs import command_line, environment
from windcity_arena.sandbox import THREAD_BYTES, Capture

if sys.platform == "win32":
    from windcity_arena.referee.processes import windows

# A CPU clock may move in steps of 16 ms. A child is asleep once it has done no work for two of those.
_CLOCK_STEPS = 0.035
_LEAST_WORK = 0.002


class FreshChild(Child):
    """Not every system can poll a pipe, so a thread serves each of the three."""

    def __init__(self, spec: ChildSpec, printed: Capture) -> None:
        self.printed = printed
        command = list(spec.command) or command_line("fresh_host")
        variables = environment() | dict(spec.environment)
        apart: dict[str, Any]  # so that Ctrl-C does not reach a bot, where it would look like a crash
        if sys.platform == "win32":
            command, more = windows.past_redirector(command)
            variables |= more
            apart = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
        else:
            apart = {"start_new_session": True, "preexec_fn": _before_start(spec.stack)}
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            env=variables,
            cwd=spec.working_folder if spec.command else os.path.abspath(os.sep),
            **apart,
        )
        self._kill_all = _killer(self._process)
        self._figures: psutil.Process | None = None
        with contextlib.suppress(psutil.NoSuchProcess):  # only Linux keeps one that has ended at once
            self._figures = psutil.Process(self._process.pid)
        self._cpu = self._cpu_when_awake = 0.0
        self._awake_at = time.monotonic()
        self._questions: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._replies: queue.Queue[bytes] = queue.Queue(maxsize=8)
        self._open = True
        self._printer = _start(partial(_pump, self._process.stderr, printed.add))
        _start(partial(_pump, self._process.stdout, self._keep_reply))
        _start(self._write)
        if not spec.command and not self._replies.get():
            self.close()
            raise ArenaError(f"A bot's interpreter could not be started: {printed.text()}")

    def _keep_reply(self, data: bytes) -> None:
        while self._open:
            with contextlib.suppress(queue.Full):
                return self._replies.put(data, timeout=0.1)

    def _write(self) -> None:
        assert self._process.stdin is not None
        with contextlib.suppress(OSError), self._process.stdin as pipe:
            while data := self._questions.get():
                while data:
                    data = data[pipe.write(data) :]

    def send(self, data: bytes) -> None:
        self._awake_at = time.monotonic()
        self._questions.put(data)

    def receive(self, timeout: float) -> bytes | None:
        try:
            return self._replies.get(timeout=timeout)
        except queue.Empty:
            return None

    def drain(self) -> None:
        """A thread does it."""

    def cpu(self) -> float:
        with contextlib.suppress(psutil.Error):
            if self._figures:
                times = self._figures.cpu_times()
                self._cpu = times.user + times.system
        return self._cpu

    def memory(self) -> int:
        with contextlib.suppress(psutil.Error):
            if self._figures:
                sizes = self._figures.memory_info()
                return int(
                    getattr(sizes, "peak_wset", sizes.rss) + self._figures.num_threads() * THREAD_BYTES
                )
        return 0

    def is_asleep(self) -> bool:
        now, running = time.monotonic(), False
        with contextlib.suppress(psutil.Error):
            # Only Linux tells a process that waits for a core from one that sleeps.
            if sys.platform == "linux" and self._figures:
                running = self._figures.status() == psutil.STATUS_RUNNING
        if running or self.cpu() - self._cpu_when_awake >= _LEAST_WORK:
            self._cpu_when_awake, self._awake_at = self.cpu(), now
        return now - self._awake_at > _CLOCK_STEPS

    def status(self) -> int | None:
        return self._process.poll()

    def close(self) -> None:
        if not self._open:
            return
        self._open = False
        with contextlib.suppress(OSError):
            self._kill_all()
        self._process.kill()
        self._process.wait()
        self._questions.put(b"")
        self._printer.join(1)


def _killer(process: subprocess.Popen[bytes]) -> Callable[[], None]:
    """A function that kills the process and those that it has started."""
    if sys.platform == "win32":
        try:
            return windows.JobObject(process.pid).close
        except OSError:
            if process.poll() is None:
                process.kill()
                raise
            return process.kill  # it has ended already
    return partial(os.killpg, process.pid, signal.SIGKILL)


def _before_start(stack: int) -> Callable[[], None] | None:
    if sys.platform != "linux":
        return None
    from windcity_arena.sandbox import die_with_parent, limit_stack

    parent = os.getpid()

    def prepare() -> None:
        die_with_parent(parent)
        limit_stack(stack)

    return prepare


def _start(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread


def _pump(pipe: IO[bytes] | None, take: Callable[[bytes], None]) -> None:
    assert pipe is not None
    with pipe:
        while data := pipe.read(2**16):
            take(data)
    take(b"")
