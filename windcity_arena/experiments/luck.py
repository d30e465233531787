"""Takes the luck of the cards out of a result, as AIVAT does in computer poker.

A draw's luck is value(the card drawn) - mean(value(each card that could have come)). Those cards are equally
likely, so the luck has mean zero whatever the value function is, and subtracting it favours no bot. With a
good value function it follows the result closely, so the variance falls. Which function is good depends on
how the bots play, so there are two: `expert`'s net, and the simple one in `plain_value`.

Anything that is settled before a draw may scale that draw's luck, and the mean stays zero. That is used
twice: to keep a game's luck within `MOST_LUCK`, and to weigh the two by how well they fitted earlier deals.
"""

from collections.abc import Iterator
from statistics import fmean

from windcity_arena.experiments.plain_value import plain_draw_values
from windcity_arena.game.replay import Replay
from windcity_arena.results.logs import Log

MOST_LUCK = 1.5
LIMIT = 1 + MOST_LUCK
"""No corrected difference is further from 0."""

_FIRST_WEIGHT = 0.45
_RIDGE = 0.5  # how much the first weights count, as a sum of squared luck: about two deals

Luck = tuple[float, float]
"""By `expert`'s value, and by the plain one."""
Leads = dict[int, float]
"""For each card that could come, one seat's value less another's."""


def draws(log: Log, first: int, second: int) -> Iterator[tuple[int, tuple[Leads, Leads]]]:
    """Each card drawn, with the leads by both value functions. They know no forfeits, so it ends at one."""
    from windcity_arena.builtin.valuation import draw_values

    table = Replay(log.ruleset, len(log.header.bots), log.header.stations)
    for line in map(log.event, range(len(log.lines))):
        if line["type"] == "fault":
            return
        if line["type"] == "draw":
            expert = draw_values(view := table.view(line["seat"]))
            one, other = (
                {card: points[first] - points[second] for card, points in values.items()}
                for values in (expert, plain_draw_values(view, expert))
            )
            yield line["card"], (one, other)
        table.record(line)


def game_luck(log: Log, first: int, second: int) -> Luck:
    """How many points the cards gave the seat `first`, less what they gave `second`."""
    expert = plain = 0.0
    for card, leads in draws(log, first, second):
        expert += bounded_luck(leads[0], expert)[card]
        plain += bounded_luck(leads[1], plain)[card]
    return expert, plain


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
        self._with_result = [_FIRST_WEIGHT * _RIDGE] * 2  # sums of products, as are the next two
        self._squares = [_RIDGE] * 2
        self._with_each_other = 0.0

    @property
    def weights(self) -> Luck:
        (p, q), (a, b), c = self._with_result, self._squares, self._with_each_other
        one, other = (p * b - q * c) / (a * b - c * c), (q * a - p * c) / (a * b - c * c)
        if min(one, other) < 0:  # then the better one alone
            one, other = (max(0.0, p / a), 0.0) if one > other else (0.0, max(0.0, q / b))
        total = max(1.0, one + other)
        return one / total, other / total

    def correct(self, result: float, luck: Luck) -> float:
        weights = self.weights
        corrected = result - weights[0] * luck[0] - weights[1] * luck[1]
        self._deals += 1
        self._mean += (result - self._mean) / self._deals
        self._with_each_other += luck[0] * luck[1]
        for index, part in enumerate(luck):
            self._with_result[index] += part * (result - self._mean)
            self._squares[index] += part * part
        return max(-LIMIT, min(LIMIT, corrected))  # only rounding can take it further
