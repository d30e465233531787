"""Seat advantage, and the games that rotation over a deal saves, measured on real games.

Usage: python benchmarks/statistics_seats.py [GAMES_PER_ROW]
"""

import math
import random
import sys
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from windcity_arena import Game
from windcity_arena.base import GameRecord, Slot
from windcity_arena.builtin.greedy import Greedy
from windcity_arena.builtin.random_bot import RandomBot
from windcity_arena.game import bot_seed

SEATS = (2, 3, 4, 5)
SLIPS = 0.05
"""The share of its decisions that the careless bot makes at random."""


def play(seed: str, slips: Sequence[float]) -> list[float]:
    """Each seat's points. All are `greedy`, but make their share of decisions at random."""
    game = Game(players=len(slips), seed=seed)
    bots = [(Greedy(), RandomBot()) for _ in slips]
    for seat, (careful, careless) in enumerate(bots):
        careful.rng = random.Random(bot_seed(seed, seat))
        careless.rng = random.Random(f"{seed}/slips/{seat}")
    while (decision := game.decision) is not None:
        careful, careless = bots[decision.seat]
        bot = careless if careless.rng.random() < slips[decision.seat] else careful
        game.apply(getattr(bot, decision.kind)(game.view(decision.seat), decision.options) or ())
    result, seats = game.result, len(slips)
    record = GameRecord(Slot(1, 1, 1, 1), ("",) * seats, result.scores, result.places, (None,) * seats, "", 0)
    return [record.points(seat) for seat in range(seats)]


def seat_advantage(games: int) -> None:
    print("| Seats | Seat 0 | Seat 1 | Seat 2 | Seat 3 | Seat 4 | 95% error |")
    print("|---" * 7 + "|")
    for seats in SEATS:
        points = np.array([play(f"seats/{number}", [0] * seats) for number in range(games)])
        cells = [f"{mean:.3f}" for mean in points.mean(axis=0)] + [""] * (5 - seats)
        error = 1.96 * points.std(axis=0).max() / math.sqrt(games)
        print(f"| {seats} | {' | '.join(cells)} | ±{error:.3f} |", flush=True)


def rotations(seed: str, seats: int) -> list[float]:
    """For each rotation of a deal, the points of a `greedy` less those of the careless bot after it."""
    differences = []
    for first in range(seats):
        second = (first + 1) % seats
        points = play(seed, [SLIPS if seat == second else 0 for seat in range(seats)])
        differences.append(points[first] - points[second])
    return differences


def games_saved(deals: np.ndarray) -> float:
    """The share of games saved beside the same rotations on a fresh deal each, whose variances would add."""
    return float(1 - deals.sum(axis=1).var() / deals.var(axis=0).sum())


def bootstrap(statistic: Callable[[Any], float], rows: np.ndarray) -> tuple[float, float]:
    rng = random.Random(0)
    values = sorted(statistic(rows[rng.choices(range(len(rows)), k=len(rows))]) for _ in range(1000))
    return values[25], values[-26]


def rotation_savings(games: int) -> None:
    print("| Seats | Deals | Mean difference | Games saved | 95% interval |")
    print("|---" * 5 + "|")
    for seats in SEATS:
        deals = np.array([rotations(f"rotation/{number}", seats) for number in range(games // seats)])
        low, high = bootstrap(games_saved, deals)
        print(
            f"| {seats} | {len(deals)} | {deals.mean():.2f} | {games_saved(deals):.0%} "
            f"| {low:.0%} to {high:.0%} |",
            flush=True,
        )


def main() -> None:
    games = int(sys.argv[1]) if len(sys.argv) > 1 else 1500
    seat_advantage(games)
    print()
    rotation_savings(games)


if __name__ == "__main__":
    main()
