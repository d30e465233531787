"""Plays two bots against each other, deal by deal, until a sequential test has its answer."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from windcity_arena.execution.executors import Executor
from windcity_arena.game.ruleset import Ruleset
from windcity_arena.ratings.sequential import SequentialTest
from windcity_arena.records.entrant import Entrant
from windcity_arena.records.game_record import PARTS, parts_won
from windcity_arena.records.limits import Limits
from windcity_arena.referee.job import Job, Outcome
from windcity_arena.tournament.schedule import game_seed, rotations


@dataclass
class Comparison:
    test: SequentialTest
    games: int = 0
    forfeits: Counter[int] = field(default_factory=Counter)
    """By index in the table; the two bots are 0 and 1."""
    first_fault: dict[int, str] = field(default_factory=dict)


def compare(
    table: Sequence[Entrant],
    comparison: Comparison,
    seed: str,
    max_games: int,
    ruleset: Ruleset,
    limits: Limits,
    executor: Executor,
) -> Iterator[None]:
    """Updates `comparison`, and yields, after each deal. Deals count in order, whichever finishes first."""
    size = len(table)

    def jobs() -> Iterator[tuple[tuple[int, list[int]], Job]]:
        for deal in range(1, max_games // size + 1):
            dealt = game_seed(seed, 1, 1, deal)
            for seats in rotations(size, dealt):
                yield (deal, seats), Job(tuple(table[index] for index in seats), dealt, ruleset, limits)

    finished: dict[int, list[tuple[list[int], Outcome]]] = {}
    for (deal, seats), outcome in executor.play(jobs()):
        finished.setdefault(deal, []).append((seats, outcome))
        while len(finished.get(comparison.test.deals + 1, ())) == size:
            _count_deal(comparison, finished.pop(comparison.test.deals + 1))
            yield
            if comparison.test.verdict != "undecided":
                return


def _count_deal(comparison: Comparison, games: list[tuple[list[int], Outcome]]) -> None:
    lead = 0
    for seats, outcome in games:
        for seat, sign in ((seats.index(0), 1), (seats.index(1), -1)):
            lead += sign * parts_won(outcome.result.places, seat, outcome.seats[seat].fault)
        for index, report in zip(seats, outcome.seats, strict=True):
            if report.fault:
                comparison.forfeits[index] += 1
                comparison.first_fault.setdefault(index, report.detail)
    comparison.games += len(games)
    comparison.test.add(float(Fraction(lead, PARTS * len(games))))
