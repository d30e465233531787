"""Even designs for any field: stand the bots in a circle and turn a few base tables all the way round.

Every bot then plays equally often, and two bots meet as often as their distance occurs in the base
tables. So the search is over as many distances as there are bots, not over all pairs.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from windcity_arena.tournament.formats._random import PortableRandom

_STEPS = 4_000
"""The most steps of the search for each number of matches that is tried."""
_WORK = 8_000_000
"""A cap on steps times bots. A step in a large circle is slow, and a run cannot start until this ends."""


@dataclass(frozen=True)
class Circle:
    bots: int
    matches: int
    bases: tuple[tuple[tuple[int, ...], int], ...]
    """Each base table, and after how many turns round the circle it repeats."""

    def tables(self) -> Iterator[tuple[int, ...]]:
        for base, turns in self.bases:
            for turn in range(turns):
                yield tuple((bot + turn) % self.bots for bot in base)


def find_circle(bots: int, size: int, matches: int) -> Circle:
    """The first design found with `matches` or more, in which pairs' meetings differ by at most one."""
    rng = PortableRandom(bots * size)
    bases: list[list[int]] = []
    tried = 0
    while True:
        while (symmetric := _symmetric_bases(bots, size, matches % size)) is None:
            matches += 1
        least = matches * (size - 1) // (bots - 1)
        # In some small circles no design is that even; widening the band ends the search for certain.
        search = _Search(bots, size, 1 if tried > 12 else least, least + 1 + tried // 12, rng)
        for base, turns in symmetric:
            search.add_symmetric(base, turns)
        search.fill(bases, matches // size)
        if search.improve(bases):
            return Circle(bots, matches, (*((tuple(base), bots) for base in bases), *symmetric))
        matches += max(1, search.faults // (3 * size), matches // 100)
        tried += 1


def _symmetric_bases(bots: int, size: int, matches: int) -> list[tuple[tuple[int, ...], int]] | None:
    """Base tables that repeat before a full turn, so that each bot gets only `matches` from them."""
    if matches == 0:
        return []
    if matches == 1 and bots % size == 0:
        return [(tuple(range(0, bots, bots // size)), bots // size)]
    if matches == 2 and size == 4 and bots % 2 == 0:
        return [((0, 1, bots // 2, bots // 2 + 1), bots // 2)]
    return None


class _Search:
    """Moves one seat at a time until every distance occurs from `least` to `most` times.

    Sets of distances are bits of an integer, so that all places for a seat are weighed at once.
    """

    def __init__(self, bots: int, size: int, least: int, most: int, rng: PortableRandom) -> None:
        self._bots, self._size, self._least, self._most, self._rng = bots, size, least, most, rng
        self._everywhere = (1 << bots) - 1
        self._times = [0] * bots
        self._wanted = self._allowed = self._everywhere - 1
        self.faults = least * (bots - 1)

    def add_symmetric(self, base: tuple[int, ...], turns: int) -> None:
        distances = sorted((b - a) % self._bots for a, b in combinations(base, 2))
        both_ways = sorted([*distances, *(self._bots - distance for distance in distances)])
        for distance in both_ways[:: self._bots // turns]:
            self._count(distance, 1)

    def fill(self, bases: list[list[int]], wanted: int) -> None:
        for base in bases:
            for seat, bot in enumerate(base):
                self._meet(bot, base[:seat], 1)
        while len(bases) < wanted:
            base = [0]
            while len(base) < self._size:
                self._join(base, self._best_place(base, 0))
            bases.append(base)

    def improve(self, bases: list[list[int]]) -> bool:
        for _ in range(min(_STEPS, _WORK // self._bots) if bases else 0):
            if not self.faults:
                break
            base = self._rng.pick(bases)
            before = self.faults
            old = base.pop(self._rng.below(self._size))
            self._meet(old, base, -1)
            self._join(base, self._best_place(base, 1 << old))
            # A small step uphill now and then gets the search out of a dead end.
            if self.faults > before and (self.faults > before + 2 or self._rng.below(2 + len(bases) ** 2)):
                self._meet(base.pop(), base, -1)
                self._join(base, old)
        return not self.faults

    def _best_place(self, base: list[int], barred: int) -> int:
        at_least = [self._everywhere & ~barred & ~sum(1 << bot for bot in base)]
        for distances in (self._wanted, self._allowed):
            for bot in base:
                good = distances << bot | distances >> (self._bots - bot)
                if better := at_least[-1] & good:
                    at_least.append(better)
                    top = len(at_least) - 2
                else:
                    top = len(at_least) - 1
                for merits in range(top, 0, -1):
                    at_least[merits] |= at_least[merits - 1] & good
        start = self._rng.below(self._bots)
        onward = at_least[-1] >> start << start or at_least[-1]
        return (onward & -onward).bit_length() - 1

    def _join(self, base: list[int], bot: int) -> None:
        self._meet(bot, base, 1)
        base.append(bot)

    def _meet(self, bot: int, others: list[int], change: int) -> None:
        for other in others:
            self._count((bot - other) % self._bots, change)
            self._count((other - bot) % self._bots, change)

    def _count(self, distance: int, change: int) -> None:
        lower = self._times[distance] - (change < 0)
        self._times[distance] += change
        if lower < self._least:
            self.faults -= change
        elif lower >= self._most:
            self.faults += change
        if lower == self._least - 1:
            self._wanted ^= 1 << distance
        elif lower == self._most - 1:
            self._allowed ^= 1 << distance
