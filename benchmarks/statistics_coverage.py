"""How often the ratings' 95% intervals hold the truth, in tournaments simulated from known strengths.

Usage: python benchmarks/statistics_coverage.py [INTERVALS_PER_ROW]
"""

import math
import random
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

from windcity_arena.records.game_record import GameRecord, Slot
from windcity_arena.results.rating import rate
from windcity_arena.results.tally import Tallies
from windcity_arena.tournament.formats.base import Field
from windcity_arena.tournament.formats.swiss import Swiss


@dataclass(frozen=True)
class Scenario:
    bots: int
    seats: int
    deals: int
    luck: str = "game"
    """What a deal's luck sticks to in all its rotations: the `seat`, the `bot`, or nothing (`game`)."""
    rounds: int = 0
    """Swiss rounds, or 0 for a round-robin."""
    spread: float = 150
    """The standard deviation of the true ratings."""


SCENARIOS = [
    *(Scenario(6, seats, 10, luck) for seats in (2, 4) for luck in ("game", "seat", "bot")),
    Scenario(6, 3, 10, "seat"),
    Scenario(6, 5, 10, "seat"),
    Scenario(6, 2, 10, spread=0),
    Scenario(6, 4, 10, spread=400),
    Scenario(2, 2, 1),
    Scenario(2, 2, 5),
    Scenario(2, 2, 5, "bot"),
    Scenario(4, 4, 1),
    Scenario(4, 4, 5),
    Scenario(4, 4, 5, "bot"),
    *(Scenario(32, seats, deals, rounds=5) for seats in (2, 4) for deals in (1, 10)),
    *(Scenario(32, 4, deals, rounds=5, spread=50) for deals in (1, 10)),
    Scenario(32, 4, 1, rounds=5, spread=400),
]


def play_deal(
    rng: random.Random, truth: dict[str, float], table: list[str], unit: tuple[int, int, int], luck: str
) -> Iterator[GameRecord]:
    """Gumbel luck makes every pair's odds exactly Elo's. Half of it sticks for the whole deal."""

    def draw() -> float:
        return -400 * math.log10(-math.log(rng.random()))

    seats = len(table)
    stuck = [draw() if luck != "game" and rng.random() < 0.5 else None for _ in table]
    for rotation in range(seats):
        bots = tuple(table[rotation:] + table[:rotation])
        lucks = stuck[rotation:] + stuck[:rotation] if luck == "bot" else stuck
        form = [truth[bot] + (draw() if own is None else own) for bot, own in zip(bots, lucks, strict=True)]
        places = tuple(1 + sum(other > own for other in form) for own in form)
        yield GameRecord(Slot(*unit, rotation + 1), bots, (0,) * seats, places, (None,) * seats, "", 0)


def play_tournament(rng: random.Random, scenario: Scenario) -> tuple[dict[str, float], list[GameRecord]]:
    """True ratings with a mean of 1500, and games."""
    drawn = [rng.gauss(0, scenario.spread) for _ in range(scenario.bots)]
    shift = 1500 - fmean(drawn)
    truth = {f"bot{number}": elo + shift for number, elo in enumerate(drawn)}
    rounds = scenario.rounds or 1
    swiss = Swiss(Field(tuple(truth), tuple(truth), scenario.seats, scenario.deals, {"rounds": rounds}))
    tallies = Tallies.of(truth)
    games = []
    for round_ in range(1, rounds + 1):
        tables = (
            swiss.pair(round_, tallies).tables if scenario.rounds else combinations(truth, scenario.seats)
        )
        for number, table in enumerate(tables, 1):
            match = [
                game
                for deal in range(1, scenario.deals + 1)
                for game in play_deal(rng, truth, list(table), (round_, number, deal), scenario.luck)
            ]
            tallies.add_match(table, match)
            games += match
    return truth, games


def measure(scenario: Scenario, intervals: int) -> tuple[float, float, float]:
    """The share of intervals that cover, their mean half-width, and the share of pairs told apart."""
    rng = random.Random(repr(scenario))
    covered, reach, apart = [], [], []
    while len(covered) < intervals:
        truth, games = play_tournament(rng, scenario)
        ratings = rate(list(truth), games)
        for bot, rating in ratings.by_bot.items():
            covered.append(rating.low <= truth[bot] <= rating.high)
            reach.append((rating.high - rating.low) / 2)
        apart += [ratings.gap(a, b) > 1 for a, b in combinations(truth, 2)]
    return fmean(covered), fmean(reach), fmean(apart)


def main() -> None:
    intervals = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    print("| Format | Bots | Seats | Deals | Spread | Luck sticks to | Covered | Half-width | Told apart |")
    print("|---" * 9 + "|")
    for s in SCENARIOS:
        covered, reach, apart = measure(s, intervals)
        name = f"Swiss, {s.rounds} rounds" if s.rounds else "round-robin"
        luck = "nothing" if s.luck == "game" else s.luck
        print(
            f"| {name} | {s.bots} | {s.seats} | {s.deals} | {s.spread} | {luck} "
            f"| {covered:.1%} | {reach:.0f} | {apart:.1%} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
