"""The error rates and lengths of the test behind `compare`, at its defaults, on simulated deals."""

import random
from statistics import fmean, median

from windcity_arena.ratings import SequentialTest

# The chance of each difference in points that a deal can give.
PAIRS: dict[str, dict[float, float]] = {
    "Equal, two independent games a deal": {-1: 0.25, 0: 0.5, 1: 0.25},
    "Equal, one bot sweeps each deal": {-1: 0.5, 1: 0.5},
    "Identical and deterministic": {0: 1},
    "Equal, level on 98% of deals": {-1: 0.01, 0: 0.98, 1: 0.01},
    "Equal, small gains and rare routs": {-1: 0.1, 1 / 9: 0.9},
    "Half the margin": {-1: 0.475**2, 0: 2 * 0.475 * 0.525, 1: 0.525**2},
    "At the margin": {-1: 0.45**2, 0: 2 * 0.45 * 0.55, 1: 0.55**2},
    "At the margin, level on 90% of deals": {0: 0.9, 1: 0.1},
    "A 65% share": {-1: 0.35**2, 0: 2 * 0.35 * 0.65, 1: 0.65**2},
    "A 90% share": {-1: 0.01, 0: 0.18, 1: 0.81},
    "A 10% share": {-1: 0.81, 0: 0.18, 1: 0.01},
}


def run(rng: random.Random, chances: dict[float, float]) -> SequentialTest:
    test = SequentialTest()
    differences, weights = list(chances), list(chances.values())
    while test.verdict == "undecided":
        test.add(rng.choices(differences, weights)[0])
    return test


def error_rates(size):
    runs = size(1000, 2)
    for name, chances in PAIRS.items():
        rng = random.Random(name)
        truth = round(sum(value * chance for value, chance in chances.items()), 9) + 0.0
        tests = [run(rng, chances) for _ in range(runs)]
        stronger = fmean(test.verdict == "stronger" for test in tests)
        covered = fmean(low < truth < high for low, high in (test.interval for test in tests))
        deals = sorted(test.deals for test in tests)
        yield {
            "Pair": name,
            "True difference": f"{truth:.2f}",
            "`stronger`": f"{stronger:.1%}",
            "`not_stronger`": f"{1 - stronger:.1%}",
            "Covered": f"{covered:.1%}",
            "Median deals": f"{median(deals):.0f}",
            "95% within": deals[runs * 95 // 100],
        }
