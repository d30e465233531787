"""A benchmark's marks: each entrant's mean points against each reference bot."""

import math
from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from typing import TypedDict

from windcity_arena.base import PARTS, GameRecord
from windcity_arena.ratings import Z_95, student_factor


class Mark(TypedDict):
    """A row of `marks.csv`. `points` runs from 0 to 1, and `low` to `high` is its 95% interval."""

    bot: str
    reference: str
    games: int
    points: float
    low: float
    high: float


def mark(bot: str, reference: str, games: Iterable[GameRecord]) -> Mark:
    """From the games of the two. Deals are independent, where the games of one deal are not."""
    deals: Counter[float] = Counter()
    played = parts = 0
    for _, deal in groupby(games, key=lambda game: game.slot.unit):
        won = [game.parts(game.bots.index(bot)) for game in deal]
        deals[sum(won) / (PARTS * len(won))] += 1
        played, parts = played + len(won), parts + sum(won)
    points = parts / (PARTS * played)
    low, high = _interval(deals)
    low, high = math.floor(min(low, points) * 1e4) / 1e4, math.ceil(max(high, points) * 1e4) / 1e4
    return Mark(bot=bot, reference=reference, games=played, points=round(points, 4), low=low, high=high)


def _interval(deals: Counter[float]) -> tuple[float, float]:
    """Student's t after adding one lost and one won deal, so that a clean sweep still leaves some doubt."""
    padded = sorted((deals + Counter([0.0, 1.0])).items())
    size = deals.total() + 2
    mean = math.fsum(value * count for value, count in padded) / size
    variance = math.fsum((value - mean) ** 2 * count for value, count in padded) / (size - 1)
    half_width = Z_95 * student_factor(size - 1) * math.sqrt(variance / size)
    return max(mean - half_width, 0.0), min(mean + half_width, 1.0)
