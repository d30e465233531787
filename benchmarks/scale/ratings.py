"""The CPU time of rating a large field."""

import random
import time

from benchmarks.made_up.tournaments import Games, true_ratings
from windcity_arena.base import GameRecord, Slot
from windcity_arena.results import rate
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


def ratings(size):
    for bots, seats, deals in size.rows([(1000, 4, 1), (1000, 4, 10), (2000, 4, 1), (2000, 2, 5)]):
        names, games = ten_random_rounds(4 * size(bots // 4, 10), seats, deals)
        start = time.process_time()
        rate(names, games)
        seconds = time.process_time() - start
        yield {
            "Bots": f"{len(names):,}",
            "Seats": seats,
            "Games": f"{len(games):,}",
            "CPU seconds": f"{seconds:.1f}",
        }
