"""How long pairing takes, and how good the pairings are. Results are simulated, and times are CPU seconds."""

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


def pairing(size):
    for bots, seats in size.rows([(100, 4), (1_000, 2), (1_000, 3), (1_000, 4), (1_000, 5), (10_000, 4)]):
        seconds, repeats, gap = swiss(bots, seats, size(10, 3))
        yield {
            "Swiss bots": f"{bots:,}",
            "Seats": seats,
            f"Seconds to pair {size(10, 3)} rounds": f"{seconds:.1f}",
            "Repeats": repeats,
            "Gap in points at a table, as a share of a random seating's": f"{gap:.2f}",
        }

    for bots, seats, rounds in [(11, 2, 5), (32, 4, 4)]:
        runs = size(300, 2)
        repeats = sum(swiss(bots, seats, rounds, seed)[1] for seed in range(runs))
        yield {"Swiss bots": bots, "Seats": seats, "Rounds": rounds, "Tournaments": runs, "Repeats": repeats}

    for bots, seats in size.rows(
        [(20, 4), (50, 4), (100, 4), (1_000, 3), (1_000, 4), (1_000, 5), (10_000, 5)]
    ):
        started = time.process_time()
        tables = make("round-robin", bots, seats, tables="balanced").seats() // seats
        yield {
            "Balanced bots": f"{bots:,}",
            "Seats": seats,
            "Tables": f"{tables:,}",
            "Mean meetings of a pair": f"{tables * seats * (seats - 1) / (bots * (bots - 1)):.2f}",
            "Seconds to find": f"{time.process_time() - started:.1f}",
        }
