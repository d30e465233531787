"""How often halving and a round-robin name the truly best of 32 bots, whose ratings are spread by 150 Elo.

Halving runs on the real format. A round-robin's result is only each bot's sum of points, so its games are
drawn all at once with NumPy, at the real format's tables. Every row sees the same fields.
"""

import math
import random

import numpy as np

from benchmarks.made_up.tournaments import Games, true_ratings, walk
from windcity_arena.tournament.formats._balanced import balanced

BOTS, SPREAD = 32, 150
BUDGETS = {2: 2_500, 4: 1_250}


def halving(truth: dict[str, float], seats: int, budget: int, rng: random.Random) -> tuple[str, int]:
    config = {"format": "halving", "games": budget, "table_size": seats}
    schedule = walk(config, list(truth), Games(rng, truth).play, str(rng.random()))
    return next(iter(schedule.stages[0][0].ranks())), schedule.total


def round_robin(truth: dict[str, float], seats: int, budget: int, rng: random.Random) -> tuple[str, int]:
    """With the fewest whole deals that make at least `budget` games."""
    tables = np.array(list(balanced(BOTS, seats).tables()))
    games = np.repeat(tables, seats * math.ceil(budget / tables.size), axis=0)
    luck = np.random.default_rng(rng.getrandbits(64)).gumbel(size=games.shape) * 400 / math.log(10)
    beaten = (np.array(list(truth.values()))[games] + luck).argsort().argsort()
    return list(truth)[np.bincount(games.ravel(), beaten.ravel()).argmax()], len(games)


def winners(size):
    runs = size(300, 2)
    for seats, budget in BUDGETS.items():
        rows = [("halving", halving, budget)] + [("round-robin", round_robin, budget * n) for n in (1, 5, 8)]
        for name, play, games in rows:
            right = 0
            repeats = 1 if play is halving else 5  # they cost little, and steady the figure
            for run in range(runs):
                rng = random.Random(run)
                truth = true_ratings(rng, BOTS, SPREAD)
                for _ in range(repeats):
                    winner, played = play(truth, seats, games, rng)
                    right += winner == max(truth, key=truth.__getitem__)
            share = right / runs / repeats
            error = 1.96 * math.sqrt(share * (1 - share) / runs)
            yield {
                "Seats": seats,
                "Format": name,
                "Games": f"{played:,}",
                "Names the best": f"{share:.1%} ± {error:.1%}",
            }
