"""Tournaments on the real schedule, formats and ratings, whose games are drawn from known strengths."""

import math
import random
from pathlib import Path
from statistics import fmean
from typing import Any

from windcity_arena import Results
from windcity_arena.base import Entrant, GameRecord, Node
from windcity_arena.tournament import Fixture, Schedule, make_plan, parse_config, results_of


def true_ratings(rng: random.Random, bots: int, spread: float) -> dict[str, float]:
    """Normally distributed, with a mean of just 1500."""
    drawn = [rng.gauss(0, spread) for _ in range(bots)]
    shift = 1500 - fmean(drawn)
    return {f"bot{number}": elo + shift for number, elo in enumerate(drawn)}


class Games:
    """A seat's form is its rating plus Gumbel luck, which makes every pair's odds exactly Elo's.

    With `luck` as `seat` or `bot`, half of the seats or bots keep one draw of luck wherever a deal is played.
    """

    def __init__(self, rng: random.Random, truth: dict[str, float], luck: str = "game") -> None:
        self._rng = rng
        self._truth = truth
        self._luck = luck
        self._kept: dict[tuple[str, object], float | None] = {}

    def _draw(self) -> float:
        return -400 * math.log10(-math.log(self._rng.random()))

    def _form(self, seed: str, seat: int, bot: str) -> float:
        if self._luck == "game":
            return self._truth[bot] + self._draw()
        key = seed, seat if self._luck == "seat" else bot
        if key not in self._kept:
            self._kept[key] = self._draw() if self._rng.random() < 0.5 else None
        kept = self._kept[key]
        return self._truth[bot] + (self._draw() if kept is None else kept)

    def play(self, fixture: Fixture) -> GameRecord:
        forms = [self._form(fixture.seed, seat, bot) for seat, bot in enumerate(fixture.bots)]
        places = tuple([1 + sum([other > own for other in forms]) for own in forms])
        seats = len(forms)
        return GameRecord(fixture.slot, fixture.bots, (0,) * seats, places, (None,) * seats, "north", 1)


def walk(config: dict[str, Any], bots: list[str], play: Any, seed: str) -> Schedule:
    """`play(fixture)` gives each game's record."""
    entrants = [Entrant(bot, "builtin", "windcity_arena.builtin", "random") for bot in bots]
    parsed = parse_config(Node({"isolation": "none"} | config, "the simulation"), with_bots=False)
    schedule = Schedule(make_plan(parsed, seed, lambda warning: None, entrants=entrants).draft, seed)
    schedule.walk(lambda fixtures, record: [record(play(fixture)) for fixture in fixtures])
    return schedule


def simulate(
    rng: random.Random, config: dict[str, Any], truth: dict[str, float], luck: str = "game"
) -> Results:
    schedule = walk(config, list(truth), Games(rng, truth, luck).play, str(rng.random()))
    return results_of(schedule, Path(), schedule.manifest)
