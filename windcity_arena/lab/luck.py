"""Takes the luck of the cards out of a result, as AIVAT does in computer poker.

A draw's luck is value(the card drawn) - mean(value(each card that could have come)). Those cards are equally
likely, so the luck has mean zero whatever the value function is, and subtracting it favours no bot. With a
good value function it follows the result closely, so the variance falls. What a card is worth depends on how
its holder plays it, so there is a function for each kind of mover in `builtin.expert.forecasts`.

Anything that is settled before a draw may scale that draw's luck, and the mean stays zero. That is used
three times: to leave out draws that can hardly matter, to keep a game's luck within `MOST_LUCK`, and to weigh
the functions by how well they fitted earlier deals.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import takewhile
from statistics import fmean
from typing import Any

from windcity_arena.game import Cell, Log, Replay, Ruleset, View

MOST_LUCK = 1.5
LIMIT = 1 + MOST_LUCK
"""No corrected difference is further from 0."""

_DECIDED = 5  # a lead of this many plain houses is seldom lost
_FIRST_WEIGHTS = (0.2, 0.3, 0.15, 0.15)
_RIDGE = 0.5  # how much the first weights count, as a sum of squared luck: about two deals
_SWEEPS = 8

Luck = Sequence[float]
"""One figure for each value function."""
Leads = dict[int, float]
"""For each card that could come, one seat's value less another's."""


def draws(log: Log, first: int, second: int, every_draw: bool = False) -> Iterator[tuple[int, list[Leads]]]:
    """Each card drawn that may matter, with the leads by each value function. It stops at a forfeit."""
    from windcity_arena.builtin.valuation import draw_forecasts

    table = Replay(log.ruleset, len(log.header.bots), log.header.stations)
    lines = [log.event(index) for index in range(len(log.lines))]
    for index, line in enumerate(lines):
        if line["type"] == "fault":
            return
        if line["type"] == "draw" and (every_draw or _may_matter(table, log.ruleset, first, second)):
            view = table.view(line["seat"])
            leads = [
                {card: points[first] - points[second] for card, points in values.items()}
                for values in draw_forecasts(view, _insured_blindly(view, lines[index:])).values()
            ]
            yield line["card"], leads
        table.record(line)


def _may_matter(table: Replay, ruleset: Ruleset, first: int, second: int) -> bool:
    """Valuing a draw is slow, and gains little while the storm is far out at sea or one bot is far ahead."""
    scores, is_near = table.scores, table.stone // table.width >= ruleset.board.sea_rows - 1
    return is_near and abs(scores[first] - scores[second]) < _DECIDED * max(ruleset.house_value.plain, 1)


def _insured_blindly(before_draw: View, turn: Iterable[Mapping[str, Any]]) -> list[Cell]:
    """The houses that rivals insure in this turn, provided that their choice cannot depend on the card.

    Rivals see neither card nor plan. But they see the mover renew, and a renewal can give the card away.
    """
    if any(house.insured and house.owner == before_draw.mover for house in before_draw.houses.values()):
        return []
    lines = takewhile(lambda line: line["type"] != "move", turn)
    return [Cell(*cell) for line in lines if line["type"] == "insure" for cell in line["cells"]]


def game_luck(log: Log, first: int, second: int, every_draw: bool = False) -> Luck:
    """How many points the cards gave the seat `first`, less what they gave `second`."""
    luck = [0.0] * len(_FIRST_WEIGHTS)
    for card, leads in draws(log, first, second, every_draw):
        luck = [so_far + bounded_luck(each, so_far)[card] for so_far, each in zip(luck, leads, strict=True)]
    return luck


def mean_luck(games: Sequence[Luck]) -> Luck:
    return [fmean(part) for part in zip(*games, strict=True)]


def bounded_luck(leads: Leads, so_far: float) -> dict[int, float]:
    """Each card's luck. All are scaled alike, so that none would take the game's total past `MOST_LUCK`."""
    mean = fmean(leads.values())
    scale = 1.0
    for luck in (max(leads.values()) - mean, min(leads.values()) - mean):
        if luck and abs(so_far + luck) > MOST_LUCK:
            room = MOST_LUCK - so_far if luck > 0 else MOST_LUCK + so_far
            scale = min(scale, max(0.0, room) / abs(luck))
    return {card: scale * (lead - mean) for card, lead in leads.items()}


class LuckCorrection:
    """Gives result - weights . luck for one deal after another.

    The weights come from a ridge regression of result on luck over the earlier deals only. They are at least
    0 and add up to at most 1. They fall for bots that waste their luck or win regardless, where the full luck
    would add noise.
    """

    def __init__(self) -> None:
        self._deals = 0
        self._mean = 0.0
        self._weights = list(_FIRST_WEIGHTS)
        parts = range(len(self._weights))
        self._with_result = [weight * _RIDGE for weight in self._weights]  # sums of products, as is the next
        self._with_luck = [[_RIDGE * (one == other) for other in parts] for one in parts]

    def correct(self, result: float, luck: Luck) -> float:
        corrected = result - _dot(self._weights, luck) / max(1.0, math.fsum(self._weights))
        self._learn(result, luck)
        return max(-LIMIT, min(LIMIT, corrected))  # only rounding can take it further

    def _learn(self, result: float, luck: Luck) -> None:
        self._deals += 1
        self._mean += (result - self._mean) / self._deals
        for index, part in enumerate(luck):
            self._with_result[index] += part * (result - self._mean)
            for other, its_part in enumerate(luck):
                self._with_luck[index][other] += part * its_part
        weights = self._weights
        for _ in range(_SWEEPS):  # coordinate descent, from the weights of the deal before
            for index, row in enumerate(self._with_luck):
                step = (self._with_result[index] - _dot(row, weights)) / row[index]
                weights[index] = max(0.0, weights[index] + step)


def _dot(one: Sequence[float], other: Sequence[float]) -> float:
    return math.fsum(a * b for a, b in zip(one, other, strict=True))
