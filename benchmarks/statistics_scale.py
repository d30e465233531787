"""The time and memory that rating takes, for 1,000 bots at 10,000 and 100,000 games.

Usage: python benchmarks/statistics_scale.py
"""

import random
import time
import tracemalloc

from statistics_coverage import Scenario, play_tournament

from windcity_arena.results.ratings import rate


def main() -> None:
    print("| Seats | Games | Seconds | Extra MB |")
    print("|---" * 4 + "|")
    for seats, deals in ((4, 1), (4, 10), (2, 10), (5, 10)):
        truth, games = play_tournament(random.Random(0), Scenario(1000, seats, deals, rounds=10))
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
