"""A benchmark's marks: each entrant's mean points against the reference bots."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple, TypedDict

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


class Share(NamedTuple):
    """A bot's mean points a game, from 0 to 1, with the 95% interval."""

    points: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.points:.3f} ({self.low:.2f} to {self.high:.2f})"


def mark(bot: str, reference: str, games: Iterable[GameRecord]) -> Mark:
    """From the games of the two."""
    played = list(games)
    points, low, high = share_of(bot, played)
    return Mark(bot=bot, reference=reference, games=len(played), points=points, low=low, high=high)


def share_of(bot: str, games: Iterable[GameRecord]) -> Share:
    """Deals are independent, where the games of one deal are not, even against different references."""
    won: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    for game in games:
        won[game.slot.round, game.slot.deal].append(game.parts(game.bots.index(bot)))
    points = sum(map(sum, won.values())) / (PARTS * sum(map(len, won.values())))
    low, high = _interval(Counter(sum(deal) / (PARTS * len(deal)) for deal in won.values()))
    low, high = math.floor(min(low, points) * 1e4) / 1e4, math.ceil(max(high, points) * 1e4) / 1e4
    return Share(round(points, 4), low, high)


def _interval(deals: Counter[float]) -> tuple[float, float]:
    """Student's t after adding one lost and one won deal, so that a clean sweep still leaves some doubt."""
    padded = sorted((deals + Counter([0.0, 1.0])).items())
    size = deals.total() + 2
    mean = math.fsum(value * count for value, count in padded) / size
    variance = math.fsum((value - mean) ** 2 * count for value, count in padded) / (size - 1)
    half_width = Z_95 * student_factor(size - 1) * math.sqrt(variance / size)
    return max(mean - half_width, 0.0), min(mean + half_width, 1.0)
