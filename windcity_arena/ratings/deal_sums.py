"""What a rating fit needs to know of the games: for each deal at each table, how each pair of bots fared."""

from array import array
from collections.abc import Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

FORTIETHS = 40
"""A duel at n seats weighs 3 / (n + 1), at which a game between equals holds just the information that the
likelihood claims. In 40ths every weight and half weight is whole, so sums do not depend on their order."""

Seats = Sequence[tuple[int, int | None]]
"""One game: for each seat, the bot's number and its place, or None if it forfeited."""


class DealSums:
    """Deals with the same bots and the same sums are one *pattern*, which is kept once.

    So a long run takes 8 bytes for each deal: its pattern, and the cluster of deals that share its luck.
    """

    def __init__(self, bots: int, forfeits_tie: bool) -> None:
        self.bots = bots
        self._forfeits_tie = forfeits_tie
        self._numbers: dict[bytes, int] = {}
        self._rows = array("i")
        self._members = array("i")
        self._patterns = array("i")
        self._clusters = array("i")

    def add(self, games: Sequence[Seats], cluster: int) -> None:
        """Adds the rotations of one deal at one table."""
        table = sorted({bot for game in games for bot, _ in game})
        sums = self._sum_duels(table, games)
        key = array("i", [len(table), *table, *(number for row in sums.values() for number in row)]).tobytes()
        if key not in self._numbers:
            pattern = self._numbers[key] = len(self._numbers)
            first = len(self._members) // 2
            for (i, j), (weight, won) in sums.items():
                self._rows.extend((first + i, first + j, weight, won))
            for bot in table:
                self._members.extend((bot, pattern))
        self._patterns.append(self._numbers[key])
        self._clusters.append(cluster)

    def _sum_duels(self, table: list[int], games: Sequence[Seats]) -> dict[tuple[int, int], list[int]]:
        """For each pair at the table, the weight of its duels and how much of it the first won."""
        sums = {pair: [0, 0] for pair in combinations(range(len(table)), 2)}
        for game in games:
            last = len(game) + 1
            half = 3 * FORTIETHS // (2 * last)
            seats = sorted([(table.index(bot), place or last) for bot, place in game])
            for (i, place), (j, other) in combinations(seats, 2):
                if i != j and (self._forfeits_tie or place < last or other < last):
                    row = sums[i, j]
                    row[0] += 2 * half
                    row[1] += 2 * half if place < other else half if place == other else 0
        return sums

    def members(self) -> NDArray[np.intc]:
        """A member is one bot in one pattern. Two rows: the bot, and the pattern."""
        return np.array(self._members, dtype=np.intc).reshape(-1, 2).T

    def pairs(self) -> NDArray[np.intc]:
        """Four rows: the two members, the weight of their duels in 40ths, and what the first won of it."""
        return np.array(self._rows, dtype=np.intc).reshape(-1, 4).T

    def deals(self) -> tuple[NDArray[np.intc], NDArray[np.intc]]:
        """Each deal's pattern, and its cluster."""
        return np.frombuffer(self._patterns, dtype=np.intc), np.frombuffer(self._clusters, dtype=np.intc)
