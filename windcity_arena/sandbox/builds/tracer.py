"""Follows every process and thread of a build with ptrace(2)."""

import contextlib
import ctypes
import os
import signal

from windcity_arena.sandbox import kernel
from windcity_arena.sandbox.proc import cpu_seconds

_CONT, _GETEVENTMSG, _SEIZE = 7, 0x4201, 0x4206
_TRACE_FORK, _TRACE_VFORK, _TRACE_CLONE, _TRACE_EXEC, _EXITKILL = 2, 4, 8, 16, 1 << 20
_EVENT_EXEC = 4
_WALL = 0x40000000  # wait for threads too
_PR_SET_CHILD_SUBREAPER = 36
_EVENTS_AT_A_TIME = 200  # so that a flood of them does not hold up the checks on limits


class Tracer:
    """The processes that descend from `first`, a child of this process that has not started any yet."""

    def __init__(self, first: int, most: int) -> None:
        kernel.call("prctl", _PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        options = _TRACE_FORK | _TRACE_VFORK | _TRACE_CLONE | _TRACE_EXEC | _EXITKILL
        kernel.call("ptrace", _SEIZE, first, 0, options)
        self._first = first
        self._most = most
        self._zombies: set[int] = set()
        self._cpu_of_ended = 0.0
        self.threads = {first}
        self.processes = {first}
        self.status: int | None = None
        """How `first` ended: its exit status, or minus the signal."""
        self.fatal_signals: set[int] = set()
        self.too_many = False

    def cpu(self) -> float:
        return self._cpu_of_ended + sum(cpu_seconds(pid) or 0.0 for pid in self.processes)

    def handle_events(self) -> bool:
        """Notes who has started or ended, and lets the stopped go on. True if more events are waiting."""
        for _ in range(_EVENTS_AT_A_TIME):
            event = self._next_event(os.WNOHANG)
            if event is None:
                return False
            thread, status = event
            if os.WIFSTOPPED(status):
                self._resume(thread, status)
        return True

    def kill_all(self) -> None:
        """Returns when none is left. One that was being born is reported stopped, and is killed then."""
        for pid in self.processes:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        while event := self._next_event(0):
            if os.WIFSTOPPED(event[1]):
                with contextlib.suppress(ProcessLookupError):
                    os.kill(event[0], signal.SIGKILL)

    def _next_event(self, flags: int) -> tuple[int, int] | None:
        try:
            # Look before reaping, since a process's CPU clock goes with it.
            waiting = os.waitid(os.P_ALL, 0, os.WEXITED | os.WSTOPPED | os.WNOWAIT | _WALL | flags)
        except ChildProcessError:
            return None
        if waiting is None:
            return None
        thread = waiting.si_pid
        cpu = cpu_seconds(thread)
        reported, status = os.waitpid(thread, _WALL | os.WNOHANG)
        if not reported:  # a signal has overtaken the event
            return self._next_event(flags)
        if os.WIFSTOPPED(status):
            self.threads.add(thread)
            self._zombies.discard(thread)
            if cpu is not None:
                self.processes.add(thread)
        else:
            self._ended(thread, os.waitstatus_to_exitcode(status), cpu or 0.0)
        return thread, status

    def _ended(self, thread: int, status: int, cpu: float) -> None:
        self.threads.discard(thread)
        if thread in self.processes:
            self.processes.remove(thread)
            self._zombies.add(thread)
            self._cpu_of_ended += cpu
            if status < 0:
                self.fatal_signals.add(-status)
            if thread == self._first and self.status is None:
                self.status = status

    def _resume(self, thread: int, status: int) -> None:
        if len(self.threads) + len(self._zombies) > self._most:
            # A process that has ended holds its pid until its parent waits for it.
            self._zombies = {pid for pid in self._zombies if os.path.exists(f"/proc/{pid}")}
            self.too_many |= len(self.threads) + len(self._zombies) > self._most
        if self.too_many:
            return
        event = status >> 16
        with contextlib.suppress(ProcessLookupError):
            if event == _EVENT_EXEC:  # a thread that calls `exec` takes over its process's id
                former = ctypes.c_ulong()
                kernel.call("ptrace", _GETEVENTMSG, thread, 0, ctypes.addressof(former))
                self.threads -= {former.value} - {thread}
            kernel.call("ptrace", _CONT, thread, 0, 0 if event else os.WSTOPSIG(status))
