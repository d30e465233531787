"""How long pairing takes, and how good the pairings are: `python benchmarks/pairing.py`."""

import random
import time
from itertools import combinations, count

from windcity_arena.base import GameRecord, Slot
from windcity_arena.results import Tallies
from windcity_arena.tournament import Field
from windcity_arena.tournament.formats import windcity_formats


def make(name, bots, size, **settings):
    names = tuple(str(number) for number in range(bots))
    return windcity_formats()[name](Field(names, names, size, 1, settings))


def gaps(tables, tallies):
    points = {bot: float(tally.points) for bot, tally in tallies.items()}
    return sum(abs(points[a] - points[b]) for table in tables for a, b in combinations(table, 2))


def play_match(table, slot, skill, rng, tallies):
    games = []
    for _ in table:
        scores = tuple(round(rng.gauss(skill[bot], 10)) for bot in table)
        places = tuple(1 + sum(other > own for other in scores) for own in scores)
        games.append(GameRecord(slot, table, scores, places, (None,) * len(table), "simulated", 1))
    tallies.add_match(table, games)


def swiss(bots, size, rounds, seed=0):
    """Seconds spent pairing, repeated meetings, and gaps in points as a share of a random seating's."""
    rng = random.Random(seed)
    format_ = make("swiss", bots, size, rounds=rounds)
    tallies = Tallies.of(format_.field.bots)
    skill = {bot: rng.gauss(50, 5) for bot in tallies}
    seconds = ours = at_random = 0
    for number in count(1):
        started = time.process_time()
        if (round_ := format_.pair(number, tallies)) is None:
            break
        seconds += time.process_time() - started
        shuffled = iter(rng.sample(list(tallies), bots))
        ours += gaps(round_.tables, tallies)
        at_random += gaps([[next(shuffled) for _ in table] for table in round_.tables], tallies)
        for place, table in enumerate(round_.tables, 1):
            play_match(table, Slot(number, place, 1, 1), skill, rng, tallies)
        for bot in round_.byes:
            tallies.add_bye(bot, number)
    repeats = sum(times - 1 for tally in tallies.values() for times in tally.met.values()) // 2
    return seconds, repeats, ours / at_random


def main():
    print("| Swiss bots | Seats | Seconds for 10 rounds | Repeats | Gap in points / random seating's |")
    for bots, size in [(100, 4), (1_000, 2), (1_000, 3), (1_000, 4), (1_000, 5), (10_000, 4)]:
        seconds, repeats, gap = swiss(bots, size, 10)
        print(f"| {bots:,} | {size} | {seconds:.1f} | {repeats} | {gap:.2f} |", flush=True)

    print()
    for bots, size, rounds in [(11, 2, 5), (32, 4, 4)]:
        repeats = sum(swiss(bots, size, rounds, seed)[1] for seed in range(300))
        print(f"{bots} bots, {size} seats, {rounds} rounds: {repeats} repeats in 300 tournaments", flush=True)

    print("\n| Balanced bots | Seats | Tables | Mean meetings of a pair | Seconds to find |")
    for bots, size in [(20, 4), (50, 4), (100, 4), (1_000, 3), (1_000, 4), (1_000, 5), (10_000, 5)]:
        started = time.process_time()
        tables = make("round-robin", bots, size, tables="balanced").seats() // size
        seconds = time.process_time() - started
        excess = tables * size * (size - 1) / (bots * (bots - 1))
        print(f"| {bots:,} | {size} | {tables:,} | {excess:.2f} | {seconds:.1f} |", flush=True)


if __name__ == "__main__":
    main()
