"""The process that runs a build's commands in the sandbox and holds them to their limits.

It reads a `BuildTask` as one line of JSON, and prints a `BuildOutcome`. If its standard input closes, whoever
wanted the build is gone, and it ends the build.
"""

import json
import os
import random
import select
import signal
import socket
import sys
import time
from dataclasses import asdict, replace
from typing import NoReturn

from windcity_arena.sandbox import kernel, proc
from windcity_arena.sandbox.builds.chmod import answer_chmod, intercept_chmod
from windcity_arena.sandbox.builds.disk import disk_breach
from windcity_arena.sandbox.builds.policy import OPEN_FILES, build_filter, build_ruleset
from windcity_arena.sandbox.builds.task import (
    CORES,
    OUTPUT_HEAD,
    OUTPUT_TAIL,
    BuildLimits,
    BuildOutcome,
    BuildTask,
)
from windcity_arena.sandbox.builds.tracer import Tracer
from windcity_arena.sandbox.capture import Capture

TICK = 0.05
_LONGEST_GAP = 0.25  # a longer time between two ticks means that the supervisor itself was held up


class _Supervisor:
    def __init__(self, task: BuildTask) -> None:
        self._task = task
        self._limits = task.limits
        self._output = Capture(None, OUTPUT_HEAD, OUTPUT_TAIL)
        self._cpu = self._idle = 0.0
        self._last_tick = self._next_disk_check = time.monotonic()
        self._filter, self._ruleset = build_filter(), build_ruleset(task)
        # Each event in a traced process sends us SIGCHLD, which this turns into something to poll for.
        self._woken, wake = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.set_wakeup_fd(wake, warn_on_full_buffer=False)

    def run(self) -> BuildOutcome:
        outcome = BuildOutcome()
        for index, command in enumerate(self._task.commands):
            outcome = replace(self._run(command), command=index)
            if outcome.status or outcome.limit or outcome.trouble:
                break
        return replace(outcome, output=self._output.text(), seconds=self._cpu + self._idle)

    def _run(self, command: list[str]) -> BuildOutcome:
        printed, printing = os.pipe()
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        supervisor, first = os.getpid(), os.fork()
        if first == 0:
            try:
                kernel.die_with_parent(supervisor)
                self._become(command, printing, theirs)
            finally:
                os._exit(127)
        os.close(printing)
        theirs.close()
        tracer = Tracer(first, self._limits.processes)
        try:
            ours.send(b"traced")
            _, listeners, _, _ = socket.recv_fds(ours, 1000, 1)
            if (answer := ours.recv(1000)) != b"confined":
                raise OSError(answer.decode(errors="replace") or "its process ended")
            limit = self._watch(tracer, printed, listeners)
            signals, status = set(tracer.fatal_signals), tracer.status or 0
        finally:
            tracer.kill_all()
        while data := os.read(printed, 2**16):
            self._output.add(data)
        for descriptor in (printed, ours.detach(), *listeners):
            os.close(descriptor)
        if signal.SIGKILL in signals and not limit:
            return BuildOutcome(trouble="the system killed it, perhaps for want of memory")
        if signal.SIGXFSZ in signals:
            limit = "disk"
        return BuildOutcome(status, limit=limit or disk_breach(self._task.root, [], self._limits))

    def _become(self, command: list[str], printing: int, supervisor: socket.socket) -> NoReturn:
        """Runs in the new process. `supervisor` closes at `exec`, so the build cannot write to it."""
        supervisor.recv(100)
        try:
            _set_limits(self._limits)
            os.chdir(self._task.folder)
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
            os.dup2(printing, 1)
            os.dup2(printing, 2)
            kernel.drop_privileges()
            listener = intercept_chmod()
            socket.send_fds(supervisor, [b"listener"], [] if listener is None else [listener])
            kernel.restrict(self._ruleset, self._filter)
        except OSError as error:
            for _ in range(2):  # the supervisor reads two messages
                supervisor.send(str(error).encode())
            os._exit(1)
        supervisor.send(b"confined")
        try:
            os.execve(command[0], command, self._task.environment)
        except OSError as error:
            os.write(2, os.fsencode(f"{command[0]} could not be started: {error.strerror}\n"))
        os._exit(127)

    def _watch(self, tracer: Tracer, printed: int, listeners: list[int]) -> str | None:
        """Serves the build until its first process ends, or it passes the limit that is returned."""
        poller = select.poll()
        for descriptor in (sys.stdin.fileno(), self._woken, printed, *listeners):
            poller.register(descriptor, select.POLLIN)
        cpu_before = self._cpu
        while True:
            is_busy = tracer.handle_events()
            if tracer.too_many:
                return "processes"
            if tracer.status is not None or time.monotonic() - self._last_tick >= TICK:
                limit = self._breach(tracer, cpu_before + tracer.cpu())
                if limit or tracer.status is not None:
                    return limit
            for descriptor, events in poller.poll(0 if is_busy else TICK * 1000):
                if descriptor == sys.stdin.fileno():
                    sys.exit(1)
                elif not events & select.POLLIN:
                    poller.unregister(descriptor)
                elif descriptor == self._woken:
                    os.read(descriptor, 2**16)
                elif descriptor == printed:
                    self._output.add(os.read(descriptor, 2**16))
                else:
                    answer_chmod(descriptor, self._task.root)

    def _breach(self, tracer: Tracer, cpu: float) -> str | None:
        now = time.monotonic()
        if not any(map(proc.is_runnable, tracer.threads)):
            self._idle += max(min(now - self._last_tick, _LONGEST_GAP) - (cpu - self._cpu), 0.0)
        self._cpu, self._last_tick = cpu, now
        if cpu > self._limits.cpu:
            return "cpu"
        if self._idle > self._limits.idle:
            return "idle"
        if (
            sum(proc.private_memory(proc.living_thread(pid)) for pid in tracer.processes)
            > self._limits.memory
        ):
            return "memory"
        if now < self._next_disk_check:
            return None
        limit = disk_breach(self._task.root, tracer.processes, self._limits)
        # With many files a check is slow, and must leave the build some time.
        self._last_tick = time.monotonic()
        self._next_disk_check = self._last_tick + TICK + 3 * (self._last_tick - now)
        return limit


def _set_limits(limits: BuildLimits) -> None:
    kernel.limit_resources(OPEN_FILES, limits.largest_file)
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores these, and that is inherited
        signal.signal(number, signal.SIG_DFL)
    # Compilers start a job for each core that they see, and a large machine must not take them past a limit.
    cores = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, random.sample(cores, min(CORES, len(cores))))
    os.umask(0o022)
    os.setsid()
    proc.pass_on_niceness()


def main() -> None:
    fields = json.loads(sys.stdin.readline())
    task = BuildTask(**fields | {"limits": BuildLimits(**fields["limits"])})
    if task.lock is not None:
        os.set_inheritable(task.lock, False)
    try:
        outcome = _Supervisor(task).run()
    except OSError as error:
        outcome = BuildOutcome(
            trouble=f"its sandbox could not be set up ({error}). It needs ptrace to be allowed"
        )
    print(json.dumps(asdict(outcome)))


if __name__ == "__main__":
    main()
