"""Looking ahead in a small field, where a round without repeats can still force one in a later round.

Six bots that play five rounds can all meet once, but not after just any third round.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations

from windcity_arena.tournament.formats._seating.costs import Costs, Tables

MOST_BOTS = 40
_STEPS = 40_000
_CHOICES = 30
"""How many seatings that lead somewhere are compared."""


class _OutOfSteps(Exception):
    pass


class Foresight:
    """Backtracks over the pairs that have met least. A set of bots is the bits of an integer.

    `meetings` counts them for the seated bots, by rank, and then for any that sit this round out.
    """

    def __init__(self, costs: Costs, meetings: Sequence[Sequence[int]]) -> None:
        self._costs = costs
        self._steps = 0
        everyone = range(len(meetings))
        least = min(meetings[a][b] for a, b in combinations(everyone, 2))
        self._fresh = [sum(1 << b for b in everyone if b != a and meetings[a][b] == least) for a in everyone]
        self._aside = [list(everyone[costs.bots :])] if len(meetings) > costs.bots else []
        self._later_sizes = [*costs.sizes, *map(len, self._aside)]

    def correct(self, tables: Tables, rounds_after: int) -> Tables:
        """`tables`, unless they are shown to be a dead end and another seating is found that is not."""
        is_fresh = all(self._fresh[a] >> b & 1 for table in tables for a, b in combinations(table, 2))
        for rounds in range(min(rounds_after, self._room() - 1), -1, -1):
            self._steps = _STEPS
            try:
                if is_fresh and self._leads_on(self._fresh, tables + self._aside, rounds):
                    break
            except _OutOfSteps:
                break
            if choices := self._choices(rounds):
                return min(choices, key=self._costs.of_round)
        return tables

    def _room(self) -> int:
        """No more rounds than this can do without a repeat."""
        rivals = [fresh.bit_count() for fresh in self._fresh]
        needed = sum(size * (size - 1) for size in self._later_sizes)
        return min(sum(rivals) // needed, min(rivals) // (self._later_sizes[-1] - 1))

    def _choices(self, rounds: int) -> list[Tables]:
        choices = []
        with suppress(_OutOfSteps):
            for tables in self._seatings(self._fresh, (1 << self._costs.bots) - 1, list(self._costs.sizes)):
                self._steps -= self._costs.bots
                is_fair = self._costs.of_round(tables) < self._costs.barred
                if is_fair and self._leads_on(self._fresh, tables + self._aside, rounds):
                    choices.append(tables)
                    if len(choices) == _CHOICES:
                        break
        return choices

    def _leads_on(self, fresh: list[int], tables: Tables, rounds: int) -> bool:
        if not rounds:
            return True
        fresh = list(fresh)
        self._steps -= len(fresh)
        for table in tables:
            seated = sum(1 << bot for bot in table)
            for bot in table:
                fresh[bot] &= ~seated
        following = self._seatings(fresh, (1 << len(fresh)) - 1, self._later_sizes)
        return any(self._leads_on(fresh, next_round, rounds - 1) for next_round in following)

    def _seatings(self, fresh: list[int], waiting: int, sizes: list[int]) -> Iterator[Tables]:
        """Every way to seat `waiting` with fresh rivals, those that keep near ranks together first."""
        if not waiting:
            yield []
            return
        top = (waiting & -waiting).bit_length() - 1
        for size in dict.fromkeys(sizes):
            other_sizes = list(sizes)
            other_sizes.remove(size)
            for table in self._tables(fresh, [top], fresh[top] & waiting, size):
                for rest in self._seatings(fresh, waiting - sum(1 << bot for bot in table), other_sizes):
                    yield [table, *rest]

    def _tables(self, fresh: list[int], table: list[int], welcome: int, size: int) -> Iterator[list[int]]:
        self._steps -= 1
        if self._steps < 0:
            raise _OutOfSteps
        if len(table) == size:
            yield table
            return
        while len(table) + welcome.bit_count() >= size:
            bot = (welcome & -welcome).bit_length() - 1
            welcome ^= 1 << bot
            yield from self._tables(fresh, [*table, bot], welcome & fresh[bot], size)
