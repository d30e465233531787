"""One game, from start to end. `GameRunner` starts the seats, and `referee` asks them until it is over."""

import contextlib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, Self

from windcity_arena.base import ArenaError, Entrant, Fault, Limits, Program, shorten
from windcity_arena.game import Decision, Game, IllegalMove, encode_log
from windcity_arena.referee.entry_files import require_readable, require_source
from windcity_arena.referee.isolation import Isolation
from windcity_arena.referee.job import Job, Outcome, SeatReport
from windcity_arena.referee.processes.child import ChildSpec, NoChild
from windcity_arena.referee.processes.programs import command_spec, python_spec
from windcity_arena.referee.processes.runtimes import within_limits
from windcity_arena.referee.processes.seats import CommandSeat, ProcessSeat, PythonSeat
from windcity_arena.referee.processes.starting import Processes
from windcity_arena.referee.processes.watch import Watch
from windcity_arena.referee.seat import Seat

ATTEMPTS = 3


class GameRunner:
    """Use it from one thread, and close it. `echo(seat, text)` gets what bots print, as they print it."""

    def __init__(self, isolation: Isolation, echo: Callable[[int, str], None] | None = None) -> None:
        self.isolation = isolation
        self._echo = echo
        self._processes = Processes(isolation == "sandbox", echo)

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
            return referee(job, seats, game, lambda seat: self.require_files(job.entrants[seat]))

    def require_files(self, entrant: Entrant) -> None:
        """Called after a fault. It raises an `ArenaError` if the bot's files were not all there."""
        require_readable(entrant, confined=self.isolation == "sandbox")

    @contextlib.contextmanager
    def seats(
        self, job: Job, game: Game, taken: Mapping[int, Seat] | None = None, patient: Collection[int] = ()
    ) -> Iterator[list[Seat]]:
        """Starts the job's bots, except in the seats already `taken`. For `patient`, see `Watch.patient`."""
        self._processes.hide(job.hidden)
        seats = dict(taken or {})
        bots = {seat: entrant for seat, entrant in enumerate(job.entrants) if seat not in seats}
        for entrant in bots.values():
            require_source(entrant)
        apart = {seat: bot for seat, bot in bots.items() if self.isolation != "none" or bot.command}
        specs: dict[int, ChildSpec] = {}
        unbuilt: dict[int, Fault] = {}
        for seat, entrant in apart.items():
            try:
                specs[seat] = self._spec(entrant, job.limits)
            except Fault as fault:
                unbuilt[seat] = fault
        code = {seat: self._processes.precompiled(entrant, job.limits) for seat, entrant in apart.items()}
        with self._processes.start(specs, game) as children:
            started = dict(zip(specs, children, strict=True))
            table: list[Watch] = []
            starting: list[ProcessSeat] = []
            for seat, entrant in apart.items():
                child = started.get(seat) or NoChild()
                watch = Watch(child, job.limits, table, seat in patient, flushes=not entrant.command)
                if seat in unbuilt:
                    watch.fail(unbuilt[seat])
                if entrant.command:
                    starting.append(CommandSeat(watch, entrant, game, seat))
                else:
                    starting.append(PythonSeat(watch, entrant, game, seat, code[seat]))
            for seat, process in zip(apart, starting, strict=True):
                process.await_start()
                seats[seat] = process
                if process.watch.fault:
                    self.require_files(apart[seat])
            for seat in sorted(bots.keys() - apart.keys()):
                from windcity_arena.referee.inline import inline_seat

                seats[seat] = inline_seat(bots[seat], seat, job.seed, job.limits, echo=self._echo is not None)
            yield [seats[seat] for seat in sorted(seats)]

    def _spec(self, entrant: Entrant, limits: Limits) -> ChildSpec:
        spec = command_spec(entrant.name, self.program(entrant)) if entrant.command else python_spec(entrant)
        return within_limits(spec, entrant, limits)

    def hide(self, folder: str) -> None:
        """Hides it from `describe`, as `Job.hidden` does from a game."""
        self._processes.hide(folder)

    def describe(self, plugin: Entrant, limits: Limits) -> Any:
        """The bots that a child finds in a plugin, and the libraries that they load. May raise a `Fault`."""
        require_source(plugin)
        return self._processes.describe(plugin, limits)

    def close(self) -> None:
        self._processes.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def new_game(job: Job) -> Game:
    return Game(len(job.entrants), job.seed, job.ruleset)


def referee(
    job: Job,
    seats: Sequence[Seat],
    game: Game | None = None,
    before_forfeit: Callable[[int], None] | None = None,
) -> Outcome:
    """Plays the game to its end and closes the seats. Pass `new_game(job)` as `game` to look at it after.

    `before_forfeit(seat)` may raise an `ArenaError` if the fault was not the seat's own.
    """
    game = game or new_game(job)
    reports = [SeatReport(seat.usage) for seat in seats]
    try:
        while (decision := game.decision) is not None:
            seat = seats[decision.seat]
            try:
                answer = seat.ask(game, decision)
                try:
                    game.apply(answer)
                except IllegalMove as error:
                    raise illegal(decision, answer, error) from None
            except Fault as fault:
                seat.close()
                if before_forfeit:
                    before_forfeit(decision.seat)
                reports[decision.seat].forfeit = fault.record(decision.kind, game.turn)
                game.forfeit(fault.reason)
    finally:
        for seat, report in zip(seats, reports, strict=True):
            report.printed = seat.close()
            report.notes = tuple(seat.notes)
    result = game.result
    assert result is not None
    return Outcome(
        encode_log(game, [entrant.name for entrant in job.entrants], job.labels), result, game.turn, reports
    )


def illegal(decision: Decision, answer: object, error: IllegalMove) -> Fault:
    options = shorten(str([list(option) for option in decision.options]), 400)
    hint = " Does the method return its answer?" if answer is None else ""
    return Fault(
        "illegal", f"{error}.{hint}\nThe answer: {shorten(repr(answer), 400)}\nThe options: {options}"
    )
