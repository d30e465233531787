"""A `GameRunner` seats bots under one kind of isolation, and keeps what makes the next game cheap."""

import contextlib
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial
from types import TracebackType
from typing import TYPE_CHECKING, Any, Self

import msgspec

from windcity_arena.game.game import Game
from windcity_arena.inputs.errors import ArenaError
from windcity_arena.records.entrant import Entrant
from windcity_arena.records.fault import Fault
from windcity_arena.records.limits import Limits
from windcity_arena.records.program import Program
from windcity_arena.referee.isolation import Isolation, forks
from windcity_arena.referee.job import Job, Outcome
from windcity_arena.referee.play import new_game, referee
from windcity_arena.referee.processes.capture import Capture
from windcity_arena.referee.processes.child import Child, ChildSpec, NoChild
from windcity_arena.referee.processes.seats import CommandSeat, ProcessSeat, PythonSeat, as_path
from windcity_arena.referee.processes.specs import command_spec, python_spec
from windcity_arena.referee.processes.watch import Watch
from windcity_arena.referee.seat import Seat

if TYPE_CHECKING:
    from windcity_arena.referee.processes.forked import Launcher
    from windcity_arena.referee.sandbox.rules import Rulesets

ATTEMPTS = 3


class GameRunner:
    """Use it from one thread, and close it. `echo(seat, text)` gets what bots print, as they print it."""

    def __init__(self, isolation: Isolation, echo: Callable[[int, str], None] | None = None) -> None:
        self.isolation = isolation
        self._echo = echo
        self._launchers: dict[tuple[str, ...], Launcher] = {}
        self._rulesets: Rulesets | None = None

    def play(self, job: Job) -> Outcome:
        """Plays a game. If the arena fails, that is nobody's fault, and the game starts again."""
        for _ in range(ATTEMPTS - 1):
            with contextlib.suppress(ArenaError):
                return self._play(job)
        return self._play(job)

    def program(self, entrant: Entrant) -> Program:
        """What runs for a command bot. It is asked before each game, so an override that builds must cache.

        A `Fault` from here, such as a failed build, forfeits the game as a fault in start-up.
        """
        return Program(entrant.source, entrant.command)

    def _play(self, job: Job) -> Outcome:
        game = new_game(job)
        with self.seats(job, game) as seats:
            return referee(job, seats, game)

    @contextlib.contextmanager
    def seats(
        self, job: Job, game: Game, taken: Mapping[int, Seat] | None = None, patient: Collection[int] = ()
    ) -> Iterator[list[Seat]]:
        """The job's bots, started and by seat, but for the seats already `taken`. See `Watch.patient`."""
        seats = dict(taken or {})
        bots = {seat: entrant for seat, entrant in enumerate(job.entrants) if seat not in seats}
        apart = {seat: bot for seat, bot in bots.items() if self.isolation != "none" or bot.command}
        specs: dict[int, ChildSpec] = {}
        unbuilt: dict[int, Fault] = {}
        for seat, entrant in apart.items():
            try:
                specs[seat] = self._spec(entrant)
            except Fault as fault:
                unbuilt[seat] = fault
        with self._children(specs, game) as children:
            started = dict(zip(specs, children, strict=True))
            table: list[Watch] = []
            starting: list[ProcessSeat] = []
            for seat, entrant in apart.items():
                watch = Watch(started.get(seat) or NoChild(), job.limits, table, seat in patient)
                if seat in unbuilt:
                    watch.fail(unbuilt[seat])
                starting.append((CommandSeat if entrant.command else PythonSeat)(watch, entrant, game, seat))
            for seat, process in zip(apart, starting, strict=True):
                process.await_start()
                seats[seat] = process
            for seat in sorted(bots.keys() - apart.keys()):
                from windcity_arena.referee.inline import InlineSeat

                seats[seat] = InlineSeat(
                    bots[seat], seat, job.seed, job.limits, None if self._echo else Capture()
                )
            yield [seats[seat] for seat in sorted(seats)]

    def _spec(self, entrant: Entrant) -> ChildSpec:
        return command_spec(entrant.name, self.program(entrant)) if entrant.command else python_spec(entrant)

    def describe(self, plugin: Entrant, limits: Limits) -> Any:
        """What a child finds in a plugin, as `sdk.describe` puts it, or the `Fault` of loading it."""
        with self._children({-1: self._spec(plugin)}, None) as [child]:
            watch = Watch(child, limits, [])
            hello = {"type": "describe", "kind": plugin.kind, "source": as_path(plugin.source), "seed": 0}
            child.send(msgspec.json.encode(hello) + b"\n")
            return watch.reply().answer

    @contextlib.contextmanager
    def _children(self, specs: Mapping[int, ChildSpec], game: Game | None) -> Iterator[list[Child]]:
        children: list[Child] = []
        try:
            try:
                wanted = list(specs.values())
                printed = [
                    Capture(partial(self._echo, seat) if self._echo and game else None) for seat in specs
                ]
                if forks():
                    self._fork(wanted, printed, game, children)
                else:
                    from windcity_arena.referee.processes.fresh import FreshChild

                    for spec, capture in zip(wanted, printed, strict=True):
                        children.append(FreshChild(spec, capture))
            except OSError as error:
                raise ArenaError(f"A bot's process could not be started: {error}.") from error
            yield children
        except ArenaError:
            self.close()  # so that the next attempt has new launchers
            raise
        finally:
            for child in children:
                child.close()

    def _fork(
        self,
        wanted: Sequence[ChildSpec],
        printed: Sequence[Capture],
        game: Game | None,
        children: list[Child],
    ) -> None:
        from windcity_arena.referee.processes.forked import Launcher

        needed = Counter(spec.preload for spec in wanted)
        for preload in needed:
            if preload not in self._launchers:
                self._launchers[preload] = Launcher(preload)
            if game:
                self._launchers[preload].warm(game.ruleset, game.players)
        forked = []
        for spec, capture in zip(wanted, printed, strict=True):
            forked.append(self._launchers[spec.preload].take())
            children.append(forked[-1])
            forked[-1].instruct(spec, capture, *self._confinement(spec))
        for child in forked:
            child.await_confinement()
        if game:
            for preload, count in needed.items():
                self._launchers[preload].stock(count)

    def _confinement(self, spec: ChildSpec) -> tuple[int | None, bytes]:
        if self.isolation != "sandbox":
            return None, b""
        from windcity_arena.referee.sandbox.rules import Rulesets
        from windcity_arena.referee.sandbox.syscalls import seccomp_program

        self._rulesets = self._rulesets or Rulesets()
        return self._rulesets.get(spec), seccomp_program(bool(spec.command))

    def close(self) -> None:
        while self._launchers:
            self._launchers.popitem()[1].close()
        if self._rulesets:
            self._rulesets.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()
