"""Seats in freshly started interpreters, for systems without `fork` or `/proc`. There is no sandbox."""

import contextlib
import os
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from functools import partial
from typing import IO

import psutil

from windcity_arena.inputs.errors import ArenaError
from windcity_arena.referee.processes.capture import Capture
from windcity_arena.referee.processes.child import THREAD_BYTES, Child, ChildSpec
from windcity_arena.referee.processes.interpreter import command_line, environment


class FreshChild(Child):
    """Not every system can poll a pipe, so a thread serves each of the three."""

    def __init__(self, spec: ChildSpec, printed: Capture) -> None:
        self.printed = printed
        self._process = subprocess.Popen(
            spec.command or command_line("fresh_host"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            env=environment() | dict(spec.environment),
            cwd=spec.working_folder if spec.command else os.path.abspath(os.sep),
            start_new_session=True,
            preexec_fn=_tie_to_this_process(),
        )
        self._figures = psutil.Process(self._process.pid)
        self._cpu = self._cpu_when_looked_at = 0.0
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
            times = self._figures.cpu_times()
            self._cpu = times.user + times.system
        return self._cpu

    def memory(self) -> int:
        try:
            return int(self._figures.memory_info().rss + self._figures.num_threads() * THREAD_BYTES)
        except psutil.Error:
            return 0

    def is_asleep(self) -> bool:
        before, self._cpu_when_looked_at = self._cpu_when_looked_at, self.cpu()
        with contextlib.suppress(psutil.Error):
            # Only Linux tells a process that waits for a core from one that sleeps.
            if sys.platform == "linux" and self._figures.status() == psutil.STATUS_RUNNING:
                return False
        return self._cpu == before

    def status(self) -> int | None:
        return self._process.poll()

    def close(self) -> None:
        if not self._open:
            return
        self._open = False
        if sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        self._process.wait()
        self._questions.put(b"")
        self._printer.join(1)


def _tie_to_this_process() -> Callable[[], None] | None:
    if sys.platform != "linux":
        return None
    from windcity_arena.referee.sandbox.kernel import die_with_parent

    return partial(die_with_parent, os.getpid())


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
