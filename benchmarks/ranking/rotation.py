"""Each seat's advantage, and the games that rotation over a deal saves, in real games."""

import math
import random

import numpy as np

from benchmarks.bots.strength import play, points
from windcity_arena import Game
from windcity_arena.builtin import Greedy, RandomBot
from windcity_arena.game import bot_seed

SEATS = (2, 3, 4, 5)
SLIPS = 0.05
"""The share of its decisions that the careless bot makes at random."""


class Careless:
    """`greedy`, but it makes a share of its decisions at random."""

    def __init__(self, seed, seat, slips):
        self._greedy, self._random, self._slips = Greedy(), RandomBot(), slips
        self._greedy.rng = random.Random(bot_seed(seed, seat))
        self._random.rng = random.Random(f"{seed}/slips/{seat}")

    def __getattr__(self, kind):
        return getattr(self._random if self._random.rng.random() < self._slips else self._greedy, kind)


def points_by_seat(seed, slips):
    game = Game(len(slips), seed, "classic")
    play(game, [Careless(seed, seat, share) for seat, share in enumerate(slips)])
    return [points(game, seat) for seat in range(len(slips))]


def rotations(seed: str, seats: int) -> list[float]:
    """For each rotation of a deal, the points of a `greedy` less those of the careless bot after it."""
    differences = []
    for first in range(seats):
        second = (first + 1) % seats
        won = points_by_seat(seed, [SLIPS if seat == second else 0 for seat in range(seats)])
        differences.append(won[first] - won[second])
    return differences


def games_saved(deals: np.ndarray) -> float:
    """The share of games saved beside the same rotations on a fresh deal each, whose variances would add."""
    return float(1 - deals.sum(axis=1).var() / deals.var(axis=0).sum())


def rotation(size):
    games = size(1500, 30)
    for seats in size.rows(SEATS):
        won = np.array([points_by_seat(f"seats/{number}", [0] * seats) for number in range(games)])
        means = [f"{mean:.3f}" for mean in won.mean(axis=0)] + [""] * (max(SEATS) - seats)
        error = 1.96 * won.std(axis=0).max() / math.sqrt(games)
        yield {
            "Seats": seats,
            **{f"Seat {seat}": mean for seat, mean in enumerate(means)},
            "95% error": f"±{error:.3f}",
        }

    for seats in size.rows(SEATS):
        deals = np.array([rotations(f"rotation/{number}", seats) for number in range(games // seats)])
        rng, rows = random.Random(0), range(len(deals))
        resampled = sorted(games_saved(deals[rng.choices(rows, k=len(rows))]) for _ in range(1000))
        yield {
            "Seats": seats,
            "Deals": len(deals),
            "Mean difference": f"{deals.mean():.2f}",
            "Games saved": f"{games_saved(deals):.0%}",
            "95% interval": f"{resampled[25]:.0%} to {resampled[-26]:.0%}",
        }
