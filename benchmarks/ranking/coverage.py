"""How often the ratings' 95% intervals hold the truth, in tournaments simulated from known strengths."""

import random
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

from benchmarks.made_up.tournaments import simulate, true_ratings
from windcity_arena import Results
from windcity_arena.results import rate


@dataclass(frozen=True)
class Scenario:
    bots: int
    seats: int
    deals: int
    luck: str = "game"
    """What a deal's luck sticks to wherever it is played: the `seat`, the `bot`, or nothing (`game`)."""
    format: str = "round-robin"
    spread: float = 150
    """The standard deviation of the true ratings."""
    same_deals: bool = False


OWN_DEALS = [
    *(Scenario(6, seats, 10, luck) for seats in (2, 4) for luck in ("game", "seat", "bot")),
    Scenario(6, 5, 10, "seat"),
    Scenario(6, 2, 10, spread=0),
    Scenario(6, 4, 10, spread=400),
    Scenario(2, 2, 1),
    Scenario(2, 2, 5, "bot"),
    Scenario(4, 4, 5),
    *(Scenario(32, seats, deals, format="swiss") for seats in (2, 4) for deals in (1, 10)),
    Scenario(32, 4, 10, format="swiss", spread=50),
    Scenario(32, 4, 1, format="swiss", spread=400),
]
SAME_DEALS = [
    *(Scenario(6, seats, 10, luck, same_deals=True) for seats in (2, 4) for luck in ("game", "seat", "bot")),
    *(Scenario(12, 2, deals, luck, same_deals=True) for deals in (1, 3) for luck in ("game", "bot")),
    *(Scenario(20, 2, 10, luck, "gauntlet", same_deals=True) for luck in ("seat", "bot")),
    *(Scenario(32, seats, 10, "bot", "swiss", same_deals=True) for seats in (2, 4)),
]


def play_tournament(rng: random.Random, scenario: Scenario) -> tuple[dict[str, float], Results]:
    truth = true_ratings(rng, scenario.bots, scenario.spread)
    config = {"format": scenario.format, "table_size": scenario.seats, "deals": scenario.deals}
    return truth, simulate(rng, config | {"same_deals": scenario.same_deals}, truth, scenario.luck)


def measure(scenario: Scenario, intervals: int) -> tuple[float, float, float, float]:
    """The share of intervals that cover, their mean half-width, and the share of pairs told apart.

    Last, the share that would cover if every table's deals were taken to be independent.
    """
    rng = random.Random(repr(scenario))
    covered, half_widths, apart, naive = [], [], [], []
    while len(covered) < intervals:
        truth, results = play_tournament(rng, scenario)
        unshared = rate(list(truth), results.games) if scenario.same_deals else results.ratings
        for bot, rating in results.ratings.by_bot.items():
            covered.append(rating.low <= truth[bot] <= rating.high)
            half_widths.append((rating.high - rating.low) / 2)
            naive.append(unshared.by_bot[bot].low <= truth[bot] <= unshared.by_bot[bot].high)
        apart += [results.ratings.gap(a, b) > 1 for a, b in combinations(truth, 2)]
    return fmean(covered), fmean(half_widths), fmean(apart), fmean(naive)


def coverage(size):
    for scenario in size.rows(OWN_DEALS) + size.rows(SAME_DEALS):
        covered, half_width, apart, naive = measure(scenario, size(600, 12))
        yield {
            "Format": scenario.format,
            "Bots": scenario.bots,
            "Seats": scenario.seats,
            "Deals": scenario.deals,
            "Spread": scenario.spread,
            "Luck sticks to": "nothing" if scenario.luck == "game" else scenario.luck,
            "Covered": f"{covered:.1%}",
            "Half-width": f"{half_width:.0f}",
        } | (
            {"Covered if taken as independent": f"{naive:.1%}"}
            if scenario.same_deals
            else {"Told apart": f"{apart:.1%}"}
        )
