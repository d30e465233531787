"""What a rating fit needs to know of the games: for each deal at each table, how each pair of bots fared."""

from array import array
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from windcity_arena.ratings.duels import Seats, sum_duels


class DealArrays(NamedTuple):
    members: NDArray[np.intc]
    """A member is one bot in one pattern. Two rows: the bot, and the pattern."""
    pairs: NDArray[np.intc]
    """Four rows: the two members, the weight of their duels in 40ths, and what the first won of it."""
    patterns: NDArray[np.intc]
    """By deal, as `clusters` is."""
    clusters: NDArray[np.intc]


class DealSums:
    """Deals with the same bots and the same sums are one *pattern*, which is kept once.

    So a long run takes 8 bytes for each deal: its pattern, and the cluster of deals that share its luck.
    """

    def __init__(self, bots: int, forfeits_tie: bool) -> None:
        self.bots = bots
        self._forfeits_tie = forfeits_tie
        self._numbers: dict[bytes, int] = {}
        self._patterns = array("i")
        self._clusters = array("i")

    def add(self, games: Sequence[Seats], cluster: int) -> None:
        """Adds the rotations of one deal at one table."""
        table = sorted({bot for game in games for bot, _ in game})
        sums = sum_duels(table, games, self._forfeits_tie)
        key = array("i", [len(table), *table, *(number for row in sums.values() for number in row)]).tobytes()
        self._patterns.append(self._numbers.setdefault(key, len(self._numbers)))
        self._clusters.append(cluster)

    def arrays(self) -> DealArrays:
        """The patterns are sorted, so that not even rounding depends on the order in which deals came."""
        members, pairs = array("i"), array("i")
        renumbered = np.zeros(len(self._numbers), dtype=np.intc)
        for pattern, key in enumerate(sorted(self._numbers)):
            renumbered[self._numbers[key]] = pattern
            size, *numbers = array("i", key)
            first, sums = len(members) // 2, numbers[size:]
            for (i, j), weight, won in zip(combinations(range(size), 2), sums[::2], sums[1::2], strict=True):
                pairs.extend((first + i, first + j, weight, won))
            for bot in numbers[:size]:
                members.extend((bot, pattern))
        return DealArrays(
            np.array(members, dtype=np.intc).reshape(-1, 2).T,
            np.array(pairs, dtype=np.intc).reshape(-1, 4).T,
            renumbered[np.array(self._patterns, dtype=np.intc)],
            np.array(self._clusters, dtype=np.intc),
        )
