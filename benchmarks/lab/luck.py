"""How much variance the luck correction leaves, its bias, and the sequential test's errors with it.

"Variance left" is the share of the games that give the same precision. "Bias" is the mean of the corrected
difference less the raw one. For the error rates, a row's deals are shifted to a true difference of 0 or of
the margin, and the test runs on 400 resamples of them.
"""

import random
from contextlib import closing
from pathlib import Path
from statistics import fmean, pvariance, quantiles, stdev

from benchmarks.measuring import ROOT, Ratio, alternating, windcity
from windcity_arena import load_ruleset
from windcity_arena.base import Limits
from windcity_arena.execution import local_executor
from windcity_arena.game import parse_log
from windcity_arena.lab.contenders import contenders
from windcity_arena.lab.luck import LIMIT, LuckCorrection, game_luck, mean_luck
from windcity_arena.lab.table import lead, play_deals, with_distinct_names
from windcity_arena.ratings import SequentialTest
from windcity_arena.referee import Terms

SEARCH = {"bot": "search", "options": {"rollouts": 12}}
WEIGHTED = str(ROOT / "benchmarks/made_up/weighted.py")
TIMID = {"bot": WEIGHTED, "name": "timid", "options": {"care": 2, "thrift": 1.5, "north": 0.2}}
CAREFUL, SURVEYOR = (str(ROOT / "bots" / name) for name in ("careful.py", "surveyor"))
TABLES = [
    [SEARCH, "greedy"],
    [SEARCH, "greedy", "greedy", "greedy"],
    [CAREFUL, SURVEYOR],
    [CAREFUL, SURVEYOR, WEIGHTED, TIMID],
    [WEIGHTED, TIMID],
    ["expert", "search"],
]


def played(bots, games):
    """For each deal, the raw difference and the luck."""
    terms = Terms(load_ruleset(), Limits(), "none")
    with contenders(bots, terms, print) as offers, closing(local_executor("none", 1)) as executor:
        table = with_distinct_names([offer.entrant for offer in offers])
        pair = table[0].name, table[1].name
        tables = ((deal, table) for deal in range(1, games // len(table) + 1))
        for deal in play_deals(tables, "luck", terms, executor):
            lucks = [game_luck(parse_log(game.log, ""), *map(game.record.bots.index, pair)) for game in deal]
            yield lead(deal, *pair), mean_luck(lucks)


def error_rate(values, truth, wrong, rng, runs):
    shift, errors = truth - fmean(values), 0
    values = [max(-LIMIT, min(LIMIT, value + shift)) for value in values]
    for _ in range(runs):
        test = SequentialTest(limit=LIMIT)
        while test.verdict == "undecided":
            test.add(rng.choice(values))
        errors += test.verdict == wrong
    return errors / runs


def row(deals, runs):
    correction, rng = LuckCorrection(), random.Random(1)
    pairs = [(result, correction.correct(result, luck)) for result, luck in deals]
    raw, corrected = zip(*pairs, strict=True)

    def left(sample):
        before, after = map(pvariance, zip(*sample, strict=True))
        return after / before if before else 1.0

    low, *_, high = quantiles([left(rng.choices(pairs, k=len(pairs))) for _ in range(200)], n=20)
    bias = [after - before for before, after in pairs]
    errors = (
        error_rate(corrected, 0, "stronger", rng, runs),
        error_rate(corrected, 0.1, "not_stronger", rng, runs),
    )
    return {
        "Deals": len(pairs),
        "Difference": f"{fmean(raw):+.2f}",
        "Variance left (90% interval)": f"{left(pairs):.2f} ({low:.2f} to {high:.2f})",
        "Bias": f"{fmean(bias):+.3f} ± {stdev(bias) / len(bias) ** 0.5:.3f}",
        "Errors": f"{errors[0]:.1%}, {errors[1]:.1%}",
    }


def cost(size):
    for bots in size.rows([("greedy", "random"), (CAREFUL, SURVEYOR)]):
        command = "compare", *bots, "--games", size(200, 4), "--seed", "cost"
        runs = (
            lambda flags=flags, command=command: windcity(*command, *flags).cpu for flags in ([], ["--raw"])
        )
        corrected, raw = alternating(size(3, 1), *runs)
        names = " ".join(Path(bot).stem for bot in bots)
        yield Ratio(f"`compare {names}`, CPU time", corrected, "With `--raw`", raw, "s")


def luck(size):
    for bots in size.rows(TABLES):
        names = [Path(bot if isinstance(bot, str) else bot.get("name", bot["bot"])).stem for bot in bots]
        deals = played(bots, size(400, 12))
        yield {"Table": ", ".join(names)} | row(deals, size(400, 2))
