"""The time and memory that rating takes, for 1,000 bots at 10,000 and 100,000 games.

Usage: python benchmarks/statistics_scale.py
"""

import random
import time
import tracemalloc

from statistics_coverage import play_deal

from windcity_arena.records.game_record import GameRecord
from windcity_arena.results.rating import rate


def ten_random_rounds(seats: int, deals: int) -> tuple[dict[str, float], list[GameRecord]]:
    rng = random.Random(0)
    truth = {f"bot{number}": rng.gauss(1500, 150) for number in range(1000)}
    games: list[GameRecord] = []
    for round_ in range(10):
        order = rng.sample(list(truth), len(truth))
        for first in range(0, len(order), seats):
            for deal in range(deals):
                games += play_deal(rng, truth, order[first : first + seats], (round_, first, deal), "game")
    return truth, games


def main() -> None:
    print("| Seats | Games | Seconds | Extra MB |")
    print("|---" * 4 + "|")
    for seats, deals in ((4, 1), (4, 10), (2, 10), (5, 10)):
        truth, games = ten_random_rounds(seats, deals)
        start = time.process_time()
        rate(list(truth), games)
        seconds = time.process_time() - start
        # Tracing slows the run, so memory is measured apart from time.
        tracemalloc.start()
        rate(list(truth), games)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        print(f"| {seats} | {len(games):,} | {seconds:.1f} | {peak / 1e6:.0f} |", flush=True)


if __name__ == "__main__":
    main()
