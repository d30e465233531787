"""Tries a bot as a tournament would, and gathers what its author should know."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from windcity_arena.base import PARTS, Entrant, Fault, defaults, parts_won
from windcity_arena.building import EntryRunner, lone_file_name, unused_build_files
from windcity_arena.entries.cures import crash_with_cure
from windcity_arena.entries.loading import Offer, builtin_entrant
from windcity_arena.entries.source_hints import misspelt_methods, own_line
from windcity_arena.entries.steering import STEERED_BY, SteeredSeat
from windcity_arena.game import KINDS, parse_log, steps
from windcity_arena.referee import (
    GameRunner,
    Job,
    Outcome,
    Terms,
    Usage,
    new_game,
    referee,
)
from windcity_arena.sdk import BORROWS

DEALS = {"random": 5, "greedy": 10}
"""How many deals are played against each built-in bot at the smallest table."""
PATIENCE = 30
"""Seconds after which only the essential games are played: each table size and each kind of decision once."""
MOST_FAULTS = 5
START_UP = "start-up"
BORROWED = "builtin"
"""The `reason` of a fault that is the use of a built-in bot beyond `allow_builtin`."""
_STEERED_GAMES = 12
_CHANCES = 6  # games in which a lenient check lets a bot try to finish one
_ENOUGH = 3  # decisions of a kind that was steered to


Tick = Callable[[int, int], None]
"""Called after each game with the number played and the number planned."""


@dataclass(frozen=True)
class Trial:
    """One game of a check: the bot in `seat`, and a `rival` in every other.

    With a `goal`, some of the bot's answers are replaced so that it meets a decision of that kind.
    """

    size: int
    seat: int
    rival: str
    seed: str
    goal: str | None = None


@dataclass
class FaultFound:
    """A fault, as it first happened."""

    trial: Trial
    reason: str
    kind: str
    """The decision, or `start-up`."""
    turn: int
    detail: str
    line: tuple[str, int] | None
    printed: str
    log: bytes
    steered: bool
    games: int = 1


@dataclass
class Report:
    entrant: Entrant
    terms: Terms
    games: int = 0
    forfeits: int = 0
    sizes: set[int] = field(default_factory=set)
    decisions: Counter[str] = field(default_factory=Counter)
    faults: list[FaultFound] = field(default_factory=list)
    peak: Usage = field(default_factory=Usage)
    """The most that any one game used."""
    seconds: float = 0.0
    """The bot's CPU and idle time in all games together."""
    points: dict[tuple[str, int], list[float]] = field(default_factory=dict)
    """The bot's points in each game, by rival and table size."""
    repeatable: bool | None = None
    difference: str = ""
    misspelt: dict[str, str] = field(default_factory=dict)
    hurried: bool = False
    borrowed: str = ""
    """If the terms have no `allow_builtin`: a sentence on what it uses beyond the default one."""

    unused_build_files: tuple[str, ...] = ()
    """A sentence on each build file that the entry has and its build does not use."""

    @property
    def bar(self) -> FaultFound | None:
        """The fault that refuses it even where forfeits are tolerated: it borrows, or finishes no game."""
        borrowing = next((fault for fault in self.faults if fault.reason == BORROWED), None)
        return borrowing or (self.faults[0] if self.forfeits == self.games else None)


def check_bot(
    offer: Offer, terms: Terms, seed: str = "check", tick: Tick | None = None, lenient: bool = False
) -> Report:
    """Every command checks with these same games, so that they all give one verdict.

    Using a built-in bot beyond `terms.allow_builtin` is a fault. If the terms have no such rule, going beyond
    the default one is only noted. A `lenient` check does not give up at a timeout in the very first game.
    """
    entrant, misspelt = offer.entrant, misspelt_methods(offer)
    allowed = defaults.ALLOW_BUILTIN if terms.allow_builtin is None else terms.allow_builtin
    built = None
    with EntryRunner(terms.isolation) as runner:
        if entrant.command:
            with suppress(Fault):  # the first game will report it
                built = runner.program(entrant).folder  # now, so that it takes none of the games' time
        report = Report(entrant, terms, misspelt=misspelt)
        _Check(runner, report, allowed if entrant.has_files else None, seed, tick, lenient).run()
        if terms.allow_builtin is None and report.faults and report.faults[-1].reason == BORROWED:
            borrowed = report.faults[-1].detail.partition(". ")[0]
            report = Report(entrant, terms, misspelt=misspelt, borrowed=borrowed)
            _Check(runner, report, None, seed, tick, lenient).run()
    report.unused_build_files = tuple(unused_build_files(entrant))
    if built and built != entrant.source:
        _name_the_source(report, Path(built))
    return report


def _name_the_source(report: Report, built: Path) -> None:
    """A program names its files as they lie in the cache of builds. Its author knows them by the source."""
    source = Path(report.entrant.source)
    copy = str(built / lone_file_name(source) if source.is_file() else built)
    for fault in report.faults:
        fault.detail, fault.printed = (
            text.replace(copy, str(source)).replace(str(built), ".") for text in (fault.detail, fault.printed)
        )


class _Check:
    def __init__(
        self,
        runner: GameRunner,
        report: Report,
        allowed: tuple[str, ...] | None,
        seed: str,
        tick: Tick | None,
        lenient: bool,
    ) -> None:
        self._lenient = lenient
        self._runner = runner
        self._report = report
        self._entrant = replace(report.entrant, allow_builtin=allowed)
        self._ruleset = report.terms.ruleset
        self._sizes = report.terms.sizes
        self._seed = seed
        self._tick = tick
        self._deadline = time.monotonic() + PATIENCE
        self._given_up = False
        self._essential = [Trial(size, 0, "greedy", f"{seed}-{size}-1") for size in self._sizes]
        self._further = [trial for trial in self._rotations() if trial not in self._essential]

    def _rotations(self) -> Iterator[Trial]:
        smallest, *larger = self._sizes
        tables = [(size, "greedy", 1) for size in larger]
        for deal in range(1, max(DEALS.values()) + 1):
            tables += [(smallest, rival, deal) for rival in DEALS if deal <= DEALS[rival]]
        for size, rival, deal in tables:
            for seat in range(size):
                yield Trial(size, seat, rival, f"{self._seed}-{size}-{deal}")

    def run(self) -> None:
        logs = {trial: self._play(trial) for trial in self._essential}
        self._runner.close()  # a new launcher has its objects at other addresses, as another run's would
        for trial, log in logs.items():
            if log and (self._report.repeatable is None or (self._report.repeatable and self._has_time())):
                self._repeat(trial, log)
        for trial in self._further:
            if self._has_time() or self._has_another_chance():
                self._play(trial)
        sizes = self._sizes
        for goal in [kind for kind in STEERED_BY if not self._report.decisions[kind]]:
            for number in range(_STEERED_GAMES):
                if self._report.decisions[goal] < (_ENOUGH if self._has_time() else 1):
                    self._play(
                        Trial(sizes[number % len(sizes)], 0, "greedy", f"{self._seed}-{goal}-{number}", goal)
                    )

    def _has_time(self) -> bool:
        self._report.hurried = time.monotonic() > self._deadline
        return not self._report.hurried

    def _has_another_chance(self) -> bool:
        report = self._report
        is_hopeless = any(fault.reason == BORROWED or fault.kind == START_UP for fault in report.faults)
        return self._lenient and not is_hopeless and report.forfeits == report.games < _CHANCES

    def _play(self, trial: Trial, counts: bool = True) -> bytes | None:
        """The log, unless the bot had a fault."""
        if self._given_up and not self._has_another_chance():
            return None
        entrants = [builtin_entrant(trial.rival)] * trial.size
        entrants[trial.seat] = self._entrant
        job = Job(tuple(entrants), trial.seed, self._ruleset, self._report.terms.limits)
        game = new_game(job)
        # The rivals' clocks are off: a chance timeout of theirs would make two runs of one seed differ.
        rivals = [seat for seat in range(trial.size) if seat != trial.seat]
        with self._runner.seats(job, game, patient=rivals) as seats:
            seats[trial.seat] = seat = SteeredSeat(seats[trial.seat], trial.goal)
            outcome = referee(job, seats, game, lambda at: self._runner.require_files(entrants[at]))
        self._record(trial, seat, outcome)
        if counts and trial.goal is None:
            parts = parts_won(outcome.result.places, trial.seat, outcome.seats[trial.seat].fault)
            self._report.points.setdefault((trial.rival, trial.size), []).append(parts / PARTS)
        planned = 2 * len(self._essential) + len(self._further)
        if self._tick:
            self._tick(self._report.games, max(planned, self._report.games))
        return None if outcome.seats[trial.seat].fault else outcome.log

    def _record(self, trial: Trial, seat: SteeredSeat, outcome: Outcome) -> None:
        report, own = self._report, outcome.seats[trial.seat]
        report.games += 1
        report.sizes.add(trial.size)
        report.decisions += seat.asked
        for name in ("startup", "slowest", "bank_used", "idle", "memory"):
            setattr(report.peak, name, max(getattr(report.peak, name), getattr(own.usage, name)))
        report.seconds += own.usage.startup + own.usage.cpu + own.usage.idle
        if (fault := own.forfeit) is None:
            return
        report.forfeits += 1
        kind, detail = START_UP if fault.in_start_up else fault.decision, fault.detail.rstrip()
        line = own_line(report.entrant, detail, kind if kind in KINDS else "__init__")
        reason = BORROWED if detail.startswith(BORROWS) else fault.kind
        for earlier in report.faults:
            if (earlier.reason, earlier.kind, earlier.line) == (reason, kind, line):
                earlier.games += 1
                return
        if reason == "crash":
            detail = crash_with_cure(detail, own.printed, report.entrant)
        report.faults.append(
            FaultFound(trial, reason, kind, fault.turn, detail, line, own.printed, outcome.log, seat.replaced)
        )
        # Each further timeout would take the whole limit, and a bot that cannot start shows nothing more.
        hopeless = reason in ("timeout", "memory", BORROWED) or fault.in_start_up
        self._given_up = hopeless or len(report.faults) == MOST_FAULTS

    def _repeat(self, trial: Trial, first: bytes) -> None:
        second = self._play(trial, counts=False)
        if second is None:
            return
        self._report.repeatable = first == second
        runs = (steps(parse_log(log, trial.seed)) for log in (first, second))
        for one, other in zip(*runs, strict=False):
            if one.answer != other.answer:
                when = f"turn {one.game.turn}" if one.game.turn else "set-up"
                self._report.difference = (
                    f"with the seed {trial.seed} at {trial.size} seats, `{one.decision.kind}` in {when} "
                    f"was {one.answer} and then {other.answer}"
                )
                return
