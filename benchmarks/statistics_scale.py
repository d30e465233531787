"""The time that rating a large field takes.

Usage: python benchmarks/statistics_scale.py
"""

import random
import time

from simulation import Games, true_ratings

from windcity_arena.base import GameRecord, Slot
from windcity_arena.results import NEWEST_RATING, rate
from windcity_arena.tournament import Fixture


def ten_random_rounds(bots: int, seats: int, deals: int) -> tuple[list[str], list[GameRecord]]:
    rng = random.Random(0)
    truth = true_ratings(rng, bots, 150)
    play, games = Games(rng, truth).play, []
    for round_ in range(10):
        order = rng.sample(list(truth), bots)
        for first in range(0, bots, seats):
            table = order[first : first + seats]
            for deal, turn in ((deal, turn) for deal in range(deals) for turn in range(seats)):
                games.append(
                    play(Fixture(0, Slot(round_, first, deal, turn), (*table[turn:], *table[:turn]), ""))
                )
    return list(truth), games


def seconds_to_rate(bots: int, seats: int, deals: int, method: str = NEWEST_RATING) -> tuple[int, float]:
    names, games = ten_random_rounds(bots, seats, deals)
    start = time.process_time()
    rate(names, games, method)
    return len(games), time.process_time() - start


def main() -> None:
    print("| Bots | Seats | Games | CPU seconds |\n|--:|--:|--:|--:|")
    for bots, seats, deals in ((1000, 4, 1), (1000, 4, 10), (2000, 4, 1), (2000, 2, 5)):
        games, seconds = seconds_to_rate(bots, seats, deals)
        print(f"| {bots:,} | {seats} | {games:,} | {seconds:.1f} |", flush=True)


if __name__ == "__main__":
    main()
