"""What each seat is worth in one tournament."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from math import sqrt

from windcity_arena.records.game_record import PARTS, GameRecord

MIN_DEALS = 5


@dataclass
class SeatShare:
    """Mean points a game. The games of one deal are not independent, so a deal is one observation."""

    deals: int = 0
    total: float = 0.0
    squares: float = 0.0

    @property
    def mean(self) -> float:
        return self.total / self.deals

    @property
    def margin(self) -> float | None:
        """Half the 95% interval, if there are enough deals for one."""
        if self.deals < MIN_DEALS:
            return None
        freedom = self.deals - 1
        student = 1.96 + 2.37 / freedom + 3.5 / freedom**2  # within 0.3% of the t quantile
        return student * sqrt(max(0.0, self.squares - self.total * self.mean) / freedom / self.deals)


def seat_advantage(games: Iterable[GameRecord]) -> list[list[SeatShare]]:
    """For each table size that was played, smallest first, a share for each seat."""
    sizes: dict[int, list[SeatShare]] = {}
    for _, group in groupby(games, key=lambda game: game.slot.unit):
        deal = list(group)
        size = len(deal[0].bots)
        if size not in sizes:
            sizes[size] = [SeatShare() for _ in range(size)]
        for seat, share in enumerate(sizes[size]):
            points = sum(game.parts(seat) for game in deal) / PARTS / len(deal)
            share.deals += 1
            share.total += points
            share.squares += points * points
    return [sizes[size] for size in sorted(sizes)]
