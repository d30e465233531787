"""Seats forked from a launcher: the fast way, and the only one with a sandbox. Linux only."""

import contextlib
import json
import os
import select
import signal
import socket
import subprocess
import threading
from collections import Counter, OrderedDict, deque
from collections.abc import Sequence

from windcity_arena.base import ArenaError
from windcity_arena.game import Game, Ruleset
from windcity_arena.referee.processes.child import Child, ChildSpec
from windcity_arena.referee.processes.launcher import FORK, PING, REAP, STATUS, WARM
from windcity_arena.referee.processes.preload import LIGHT
from windcity_arena.referee.processes.programs import command_line, environment
from windcity_arena.sandbox import (
    Capture,
    Rulesets,
    cpu_seconds,
    is_runnable,
    pass_on_niceness,
    peak_memory,
    scheduler_times,
    seccomp_program,
    threads_of,
)

_CHUNK = 2**16
# The kernel forgets how long a thread waited for a core once it ends. So a child with threads is assumed to
# have been busy for this many times its CPU time.
_THREADED_BUSY_FACTOR = 8
_LONGEST_LOAD = 300  # seconds
_GAMES_BEFORE_WARMING = 2
_KEPT = 8  # launchers: more than a table has seats. One that holds torch takes about 150 MB.


class Launchers:
    """A referee has a launcher for each set of preloaded libraries, so that a bot carries only its own."""

    def __init__(self, confined: bool, hidden: str) -> None:
        self._hidden = hidden
        self._confined = confined
        self._open: OrderedDict[tuple[str, ...], Launcher] = OrderedDict()
        self._rulesets = Rulesets()

    def start(
        self, specs: Sequence[ChildSpec], printed: Sequence[Capture], game: Game | None, children: list[Child]
    ) -> None:
        """Adds each child to `children` at once, so that the caller can close it after an error."""
        needed = Counter(spec.preload for spec in specs)
        for preload in needed:
            launcher = self._launcher(preload)
            if game:
                launcher.warm(game.ruleset, game.players)
        forked = []
        for spec, capture in zip(specs, printed, strict=True):
            forked.append(self._open[spec.preload].take())
            children.append(forked[-1])
            forked[-1].instruct(spec, capture, *self._confinement(spec))
        for child in forked:
            child.await_confinement()
        if game:
            for preload, count in needed.items():
                self._open[preload].fork_spares(count)

    def _launcher(self, preload: tuple[str, ...]) -> "Launcher":
        if preload not in self._open:
            if len(self._open) == _KEPT:
                self._open.popitem(last=False)[1].close()
            self._open[preload] = Launcher(preload, self._confined, self._hidden)
        self._open.move_to_end(preload)
        return self._open[preload]

    def _confinement(self, spec: ChildSpec) -> tuple[int | None, bytes]:
        """The Landlock ruleset and the seccomp program."""
        if not self._confined:
            return None, b""
        own = [*([spec.own] if spec.own else []), *spec.readable]
        program = spec.command[0] if spec.command else None
        return self._rulesets.get(own, program), seccomp_program(program is not None)

    def close(self) -> None:
        while self._open:
            self._open.popitem()[1].close()
        self._rulesets.close()


class Launcher:
    """The referee's end of one launcher process."""

    def __init__(self, libraries: tuple[str, ...], confined: bool, hidden: str) -> None:
        self._hidden = hidden
        self._spares: deque[ForkedChild] = deque()
        self._games: Counter[tuple[Ruleset, int]] = Counter()
        light = tuple(library for library in libraries if library in LIGHT)
        if light != libraries:
            self._start(libraries, confined, quiet=True)
            if self._has_loaded():
                return
            self.close()  # each bot will import the libraries itself, and report any error
        self._start(light, confined, quiet=False)

    def _start(self, libraries: tuple[str, ...], confined: bool, quiet: bool) -> None:
        self._socket, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs:
            self._process = subprocess.Popen(
                command_line("launcher", theirs.fileno(), libraries, confined, self._hidden),
                pass_fds=[theirs.fileno()],
                env=environment() | {"LD_BIND_NOW": "1"},  # saves each child looking up C functions
                cwd="/",
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL if quiet else None,
                start_new_session=True,  # Ctrl-C must not reach a bot, where it would look like a crash
            )
        pass_on_niceness(self._process.pid)

    def _has_loaded(self) -> bool:
        try:
            self._socket.send(PING)
            waiting = select.poll()
            waiting.register(self._socket, select.POLLIN)
            return bool(waiting.poll(_LONGEST_LOAD * 1000)) and self._socket.recv(1) == PING
        except ConnectionError:
            return False
        except BaseException:
            self._process.kill()
            self.close()
            raise

    def warm(self, ruleset: Ruleset, players: int) -> None:
        """Call it before each game. Warming up costs as much as a few games, so a lone game skips it."""
        self._games[ruleset, players] += 1
        if self._games[ruleset, players] == _GAMES_BEFORE_WARMING:
            self.request(WARM + b"%d" % players + ruleset.json.encode())

    def fork_spares(self, count: int) -> None:
        """Has children forked ahead of time. They are all alike until each gets its `ChildSpec`."""
        while len(self._spares) < count:
            self._spares.append(ForkedChild(self))

    def take(self) -> "ForkedChild":
        self.fork_spares(1)
        return self._spares.popleft()

    def request(self, message: bytes, descriptors: list[int] | None = None) -> None:
        try:
            if descriptors:
                socket.send_fds(self._socket, [message], descriptors)
            else:
                self._socket.send(message)
        except ConnectionError:
            raise self.failure() from None

    def status(self, pid: int) -> int | None:
        self.request(STATUS + b"%d" % pid)
        try:
            status: int | None = json.loads(self._socket.recv(32))
            return status
        except (ConnectionError, ValueError):
            raise self.failure() from None

    def failure(self) -> ArenaError:
        return ArenaError("The process that starts bots has died.")

    def close(self) -> None:
        self._socket.close()
        while self._spares:
            self._spares.pop().close()
        try:
            self._process.wait(10)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()


class ForkedChild(Child):
    def __init__(self, launcher: Launcher) -> None:
        self._launcher = launcher
        self._pid = 0
        self._unsent = b""
        self._open = True
        self._threaded = False
        self._control, control = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        questions, self._questions = os.pipe()
        self._replies, replies = os.pipe()
        self._output, output = os.pipe()
        theirs = [control.detach(), questions, replies, output]
        try:
            launcher.request(FORK, theirs)
        except BaseException:
            self.close()
            raise
        finally:
            for descriptor in theirs:
                os.close(descriptor)
        os.set_blocking(self._questions, False)
        os.set_blocking(self._output, False)
        self._poll = select.poll()
        self._poll.register(self._replies, select.POLLIN)
        self._poll.register(self._output, select.POLLIN)

    def instruct(self, spec: ChildSpec, printed: Capture, ruleset: int | None, program: bytes) -> None:
        self.printed = printed
        self._confined = bool(program)
        command = (
            json.dumps([spec.working_folder, spec.command, spec.environment]).encode()
            if spec.command
            else b""
        )
        try:
            message = b"%d\n%b\n%b" % (spec.stack, command, program)
            socket.send_fds(self._control, [message], [] if ruleset is None else [ruleset])
        except ConnectionError:
            raise self._launcher.failure() from None

    def await_confinement(self) -> None:
        try:
            reply = self._control.recv(1000)
        except ConnectionError:
            reply = b""
        if not reply.isdigit():
            raise ArenaError(f"A bot's process could not be started: {reply.decode() or 'it ended at once'}.")
        self._pid = int(reply)

    def send(self, data: bytes) -> None:
        data = self._unsent + data
        try:
            self._unsent = data[os.write(self._questions, data) :]
        except BlockingIOError:
            self._unsent = data
        except BrokenPipeError:
            self._unsent = b""  # it has died, which `receive` will see

    def receive(self, timeout: float) -> bytes | None:
        if self._unsent:
            self.send(b"")
            timeout = min(timeout, 0.001)
        data = None
        for descriptor, events in self._poll.poll(timeout * 1000):
            if descriptor == self._replies:
                data = os.read(descriptor, _CHUNK)
            elif events & select.POLLIN:
                self.drain()
            else:
                self._poll.unregister(descriptor)
        return data

    def drain(self) -> None:
        with contextlib.suppress(BlockingIOError):
            if data := os.read(self._output, _CHUNK):
                self.printed.add(data)

    def cpu(self) -> float:
        seconds = cpu_seconds(self._pid)
        if seconds is None:  # only the launcher's death reaps a child that we have not closed
            raise self._launcher.failure()
        return seconds

    def memory(self) -> int:
        return peak_memory(self._pid)

    def is_asleep(self) -> bool:
        return not any(map(is_runnable, self._threads()))

    def busy_seconds(self) -> float:
        referee = scheduler_times(threading.get_native_id())
        if referee is None:
            return super().busy_seconds()
        waited = sum(times[1] for times in map(scheduler_times, self._threads()) if times)
        return sum(referee) + waited + self.cpu() * (_THREADED_BUSY_FACTOR if self._threaded else 1)

    def _threads(self) -> list[int]:
        threads = threads_of(self._pid)
        self._threaded |= len(threads) > 1
        return threads

    def status(self) -> int | None:
        status = self._launcher.status(self._pid)
        if status == -signal.SIGKILL and self._confined:
            raise ArenaError("A bot's process was killed from outside. If memory ran out, use fewer workers.")
        return status

    def close(self) -> None:
        if not self._open:
            return
        self._open = False
        if self._pid:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self._pid, signal.SIGKILL)
            self.drain()
            with contextlib.suppress(ArenaError, OSError):
                self._launcher.request(REAP + b"%d" % self._pid)
        self._control.close()
        for descriptor in (self._questions, self._replies, self._output):
            os.close(descriptor)
