"""What each seat is worth in one tournament."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from math import sqrt
from operator import attrgetter

from windcity_arena.base import PARTS, GameRecord
from windcity_arena.ratings import t_quantile

MIN_DEALS = 5


@dataclass
class SeatShare:
    """Mean points a game. The games of one deal are not independent, so a deal is one observation."""

    deals: int = 0
    total: float = 0.0
    squares: float = 0.0

    def add(self, points: float) -> None:
        self.deals += 1
        self.total += points
        self.squares += points * points

    @property
    def mean(self) -> float:
        return self.total / self.deals

    @property
    def margin(self) -> float | None:
        """Half the 95% interval, if there are enough deals for one."""
        if self.deals < MIN_DEALS:
            return None
        freedom = self.deals - 1
        return t_quantile(freedom) * sqrt(
            max(0.0, self.squares - self.total * self.mean) / freedom / self.deals
        )


def seat_advantage(games: Iterable[GameRecord], same_deals: bool = False) -> list[list[SeatShare]]:
    """For each table size that was played, smallest first, a share for each seat.

    With `same_deals` the tables of a round share their luck, so they make one observation of each deal.
    """
    sizes: dict[int, list[SeatShare]] = {}
    together = attrgetter("slot.round" if same_deals else "slot.unit")
    for _, group in groupby(games, together):
        # By table size, a row for each deal: the number of its games, and then each seat's parts.
        sums: dict[int, array[int]] = {}
        for game in group:
            size = len(game.bots)
            rows, start = sums.setdefault(size, array("i")), (game.slot.deal - 1) * (size + 1) * same_deals
            rows.extend([0] * (start + size + 1 - len(rows)))
            rows[start] += 1
            for seat in range(size):
                rows[start + 1 + seat] += game.parts(seat)
        for size, rows in sums.items():
            shares = sizes.get(size) or sizes.setdefault(size, [SeatShare() for _ in range(size)])
            for start in range(0, len(rows), size + 1):
                for seat, share in enumerate(shares if rows[start] else ()):
                    share.add(rows[start + 1 + seat] / PARTS / rows[start])
    return [sizes[size] for size in sorted(sizes)]
