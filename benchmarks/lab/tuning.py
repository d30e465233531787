"""How much `tune` recovers of what badly set options lose, compared with other searches on as many games."""

import math
import random
from statistics import fmean

from benchmarks.measuring import ROOT, installed
from windcity_arena.lab import compare_bots, tune_bot
from windcity_arena.lab.tuning.ranges import Range
from windcity_arena.lab.tuning.spsa import Spsa

BOT = str(ROOT / "benchmarks/made_up/weighted.py")
RANGES = {"attack": (-3.0, 2.0), "care": (-3.0, 2.0), "thrift": (0.0, 12.0), "north": (-4.0, 2.0)}
BAD = {"attack": -0.5, "care": -0.5, "thrift": 6.0, "north": -1.0}  # the middle of each range
TERMS = {"ruleset": "contest", "isolation": "none", "workers": 1, "corrected": False}

# What a setting loses, in log-odds of a win, for its distance from the best in each option.
LOSSES = {
    "Bowl": lambda gaps: 5 * sum(gap**2 for gap in gaps),
    "Uneven bowl": lambda gaps: sum(
        weight * gap**2 for weight, gap in zip((16, 6, 2, 0.5), gaps, strict=True)
    ),
    "Cliff on one side": lambda gaps: sum((12 if gap > 0 else 2) * gap**2 for gap in gaps),
    "Narrow peak": lambda gaps: sum(0.5 - 0.5 * math.exp(-((gap / 0.25) ** 2)) for gap in gaps),
}


def simulated(size):
    searches = {"SPSA": spsa, "Random search": random_search} | (
        {"CMA-ES": cma} if installed("cmaes") else {}
    )
    for name, loss in LOSSES.items():
        cells = {"Strength": name}
        for title, search in searches.items():
            left = before = 0.0
            for run in range(size(10, 1)):
                rng = random.Random(f"{name}/{run}")
                best = [rng.uniform(0.1, 0.9) for _ in range(4)]

                def lost(point, best=best, loss=loss):
                    return loss([at - top for at, top in zip(point, best, strict=True)])

                def lead(one, other, lost=lost, rng=rng):
                    chance = 1 / (1 + math.exp(lost(one) - lost(other)))
                    return sum(rng.random() < chance for _ in range(2)) - 1

                left += lost(search(lead, 1600, rng))
                before += lost([0.5] * 4)
            cells[title] = f"{1 - left / before:.0%}"
        yield cells


def spsa(lead, deals, rng):
    search = Spsa([Range(name, 0.0, 1.0) for name in "abcd"], [0.5] * 4, deals, str(rng.random()))
    while not search.finished:
        search.advance([lead(trial.plus.values(), trial.minus.values()) for trial in search.trials()])
    return search.choice().values()


def random_search(lead, deals, rng):
    """As many settings as deals for each, all against the defaults."""
    points = [[rng.random() for _ in range(4)] for _ in range(math.isqrt(deals))]
    return max(points, key=lambda point: sum(lead(point, [0.5] * 4) for _ in range(len(points))))


def cma(lead, deals, rng, population=40):
    """Each setting plays one deal against the mean. Ties are broken at random."""
    import numpy as np
    from cmaes import CMA

    search = CMA(
        np.full(4, 0.5), 0.25, np.array([[0, 1]] * 4), seed=rng.randrange(2**31), population_size=population
    )
    means = []
    for _ in range(deals // population):
        points = [search.ask() for _ in range(population)]
        search.tell([(point, rng.random() / 9 - lead(point, search.mean)) for point in points])
        means.append(search.mean.copy())
    return np.mean(means[len(means) // 2 :], axis=0)


def real(size):
    budget = size(1000, 40)

    def bot(options):
        return {"bot": BOT, "options": options}

    def lead(one, other, games, seed):
        return compare_bots(bot(one), bot(other), games=games, seed=seed, **TERMS)

    def behind_sound(options, seed):
        return -lead(options, {}, size(400, 8), f"judge/{seed}").difference

    def random_choice(seed):
        rng, tried = random.Random(seed), math.isqrt(budget * 4 // 5 // 2)
        settings = [{name: rng.uniform(*bounds) for name, bounds in RANGES.items()} for _ in range(tried)]
        return max(settings, key=lambda options: lead(options, BAD, 2 * tried, seed).difference)

    loss = behind_sound(BAD, "bad")
    yield f"The badly set bot is {loss:.2f} points a game behind the sound one."
    for name, choose in {
        "`tune`": lambda seed: tune_bot(bot(BAD), RANGES, games=budget, seed=seed, **TERMS).options,
        "Random search": random_choice,
    }.items():
        left = [behind_sound(choose(f"run {run}"), run) for run in range(size(1, 1))]
        yield {
            "Search": name,
            "Points a game behind, in each run": ", ".join(f"{points:.2f}" for points in left),
            "Recovered": f"{1 - fmean(left) / loss:.0%}",
        }
