"""The Bradley-Terry fit behind the ratings: strengths in logits, and their covariance.

A game counts as a duel between each two of its seats. The duels of a game are not independent, nor are the
games of a unit (the rotations of one deal). That does not bias the fit, but it makes the likelihood's
curvature a poor guide to the error, so the covariance is a sandwich over units: see `_noise`.
"""

from array import array
from collections.abc import Sequence
from itertools import combinations, groupby

import numpy as np
from numpy.typing import NDArray

from windcity_arena.records.game_record import GameRecord

Floats = NDArray[np.float64]

Z_95 = 1.959964

# A normal prior keeps a perfect score finite and joins fields that never met. Its variance, in logits,
# starts wide, with the weight of a few bots, and may narrow towards the field's own.
_WIDEST_PRIOR = 4.0
_NARROWEST_PRIOR = 1.0
_WIDEST_PRIOR_BOTS = 4
_PRIOR_UPDATES = 3
# A duel at n seats weighs 3 / (n + 1), at which a game between equals holds just the information that the
# likelihood claims. In 40ths every weight and half weight is whole, so sums do not depend on their order.
_FORTIETHS = 40
# How many units' worth of trust goes to "games are independent" before the field's own scatter is seen,
_FIELD_PRIOR_UNITS = 4
# and to the field's scatter before a bot's own is seen.
_BOT_PRIOR_UNITS = 20


class _Duels:
    """The games, summed to one row for each pair of bots in each unit.

    A member is one bot in one unit. `a` and `b` are a row's bots, and `won` is the weight that `a` won.
    """

    def __init__(self, names: Sequence[str], games: Sequence[GameRecord]) -> None:
        index = {name: number for number, name in enumerate(names)}
        rows, members = array("i"), array("i")
        self.bots = len(names)
        self.units = 0
        for _, group in groupby(sorted(games, key=_unit), key=_unit):
            unit = list(group)
            table = sorted({bot for game in unit for bot in game.bots})
            first = len(members) // 2
            sums = _sum_duels(table, unit)
            for (i, j), (weight, won) in sums.items():
                rows.extend((first + i, first + j, weight, won))
            for bot in table:
                members.extend((index[bot], self.units))
            self.units += 1
        self.member_bot, self.member_unit = np.array(members).reshape(-1, 2).T
        columns = np.frombuffer(rows, dtype=np.intc).reshape(-1, 4).T
        self.member_a, self.member_b = columns[0].copy(), columns[1].copy()
        self.weight: Floats = columns[2] / _FORTIETHS
        self.won: Floats = columns[3] / _FORTIETHS
        self.a, self.b = self.member_bot[self.member_a], self.member_bot[self.member_b]
        self.unit = self.member_unit[self.member_a]

    def surprise_and_information(self, strengths: Floats) -> tuple[Floats, Floats]:
        """For each row, what `a` won beyond its due, and the curvature of the likelihood."""
        chance = 0.5 + 0.5 * np.tanh((strengths[self.a] - strengths[self.b]) / 2)
        return self.won - self.weight * chance, self.weight * chance * (1 - chance)

    def misfit(self, strengths: Floats, prior: float) -> float:
        lead = strengths[self.a] - strengths[self.b]
        loss = self.weight @ np.logaddexp(0, lead) - self.won @ lead
        return float(loss + strengths @ strengths / prior / 2)

    def by_bot(self, values: Floats, sign_for_b: int = 1) -> Floats:
        return _sums(self.a, values, self.bots) + sign_for_b * _sums(self.b, values, self.bots)

    def matrix(self, values: Floats, prior: float) -> Floats:
        """The prior's precision, plus a spring of the given stiffness between the bots of each row."""
        matrix = np.diag(self.by_bot(values) + 1 / prior)
        np.subtract.at(matrix, (self.a, self.b), values)
        np.subtract.at(matrix, (self.b, self.a), values)
        return matrix


def fit(names: Sequence[str], games: Sequence[GameRecord]) -> tuple[Floats, Floats]:
    """Strengths, whose mean is 0, and their covariance. Both go as `names` does."""
    duels = _Duels(names, games)
    if not duels.weight.any():
        return np.zeros(len(names)), np.eye(len(names)) * _WIDEST_PRIOR
    strengths, prior = np.zeros(len(names)), _WIDEST_PRIOR
    for update in range(_PRIOR_UPDATES + 1):
        strengths = _most_likely(duels, strengths, prior)
        surprise, information = duels.surprise_and_information(strengths)
        bread = np.asarray(np.linalg.inv(duels.matrix(information, prior)), dtype=np.float64)
        if update < _PRIOR_UPDATES:
            prior = _field_variance(strengths, bread)
    return strengths, bread @ duels.matrix(_noise(duels, surprise, information, bread), prior) @ bread


def _field_variance(strengths: Floats, doubt: Floats) -> float:
    """The prior that suits this field. Under a wider one, a Swiss turns early luck into skill."""
    squares = float(strengths @ strengths + doubt.trace()) + _WIDEST_PRIOR_BOTS * _WIDEST_PRIOR
    return min(max(squares / (len(strengths) + _WIDEST_PRIOR_BOTS), _NARROWEST_PRIOR), _WIDEST_PRIOR)


def _unit(game: GameRecord) -> tuple[int, int, int]:
    return game.slot.unit


def _sum_duels(table: list[str], games: list[GameRecord]) -> dict[tuple[int, int], list[int]]:
    """For each pair at the table, the weight of its duels and how much of it the first won."""
    sums = {pair: [0, 0] for pair in combinations(range(len(table)), 2)}
    for game in games:
        half = 3 * _FORTIETHS // (2 * (len(game.bots) + 1))
        last = len(game.bots) + 1
        seats = sorted(
            (table.index(bot), last if fault else place)
            for bot, place, fault in zip(game.bots, game.places, game.faults, strict=True)
        )
        for (i, place), (j, other) in combinations(seats, 2):
            if i != j:
                row = sums[i, j]
                row[0] += 2 * half
                row[1] += 2 * half if place < other else half if place == other else 0
    return sums


def _sums(groups: NDArray[np.intc], values: Floats, size: int) -> Floats:
    return np.asarray(np.bincount(groups, values, size), dtype=np.float64)


def _most_likely(duels: _Duels, strengths: Floats, prior: float) -> Floats:
    """Newton's method. The misfit is strictly convex, so shortening a step that overshoots is enough."""
    for _ in range(100):
        surprise, information = duels.surprise_and_information(strengths)
        slope = duels.by_bot(surprise, sign_for_b=-1) - strengths / prior
        step = np.linalg.solve(duels.matrix(information, prior), slope)
        misfit = duels.misfit(strengths, prior)
        # Short steps are safe, and what they gain can be lost in the rounding of the misfit.
        while np.abs(step).max() > 0.1 and duels.misfit(strengths + step, prior) > misfit:
            step /= 2
        strengths = strengths + step
        if np.abs(step).max() < 1e-8:
            break
    return strengths - float(strengths.mean())


def _noise(duels: _Duels, surprise: Floats, information: Floats, bread: Floats) -> Floats:
    """The filling of the sandwich, row by row: how much whole units scatter about the fit.

    The scatter that was seen is right in the long run, but is zero when a few units agree. So it is blended
    with the model's, scaled to the whole field's, by how many telling units the bots have had. A unit whose
    outcome was never in doubt tells nothing about scatter, and counts for that much less.
    """
    members = len(duels.member_bot)
    member_surprise = _sums(duels.member_a, surprise, members) - _sums(duels.member_b, surprise, members)
    rivals = np.maximum(np.bincount(duels.member_unit) - 1, 1)

    # The fit bends towards each unit, which hides this share of the unit's scatter.
    doubt = bread[duels.a, duels.a] + bread[duels.b, duels.b] - 2 * bread[duels.a, duels.b]
    hidden = (_sums(duels.unit, information * doubt, duels.units) / rivals)[duels.unit]

    # One degree of freedom, between equals, holds this much information.
    even = duels.weight.sum() / 4 / rivals.sum()
    freedom = information @ (1 - hidden) / even + _FIELD_PRIOR_UNITS
    scale = (member_surprise @ member_surprise / 2 / even + _FIELD_PRIOR_UNITS) / freedom

    telling = np.bincount(duels.member_bot, minlength=duels.bots) * duels.by_bot(information)
    telling /= np.maximum(duels.by_bot(duels.weight) / 4, 1e-9)
    fewest = np.full(duels.units, np.inf)
    np.minimum.at(fewest, duels.member_unit, telling[duels.member_bot])
    trust = (fewest / (fewest + _BOT_PRIOR_UNITS))[duels.unit]

    # A unit's surprises sum to zero, so their outer product is a set of springs too.
    seen = -member_surprise[duels.member_a] * member_surprise[duels.member_b]
    seen += hidden * scale * information
    # Bots that have always drawn level may yet differ on a rare deal, so a few units' doubt always stays.
    unseen = (_FIELD_PRIOR_UNITS / (fewest + _FIELD_PRIOR_UNITS))[duels.unit]
    own = (1 - unseen) * seen + unseen * max(scale, 1) * information
    noise: Floats = trust * own + (1 - trust) * scale * information
    return noise * _student(float(freedom)) ** 2


def _student(freedom: float) -> float:
    """How much wider Student's 95% interval is than the normal one. Within 1% from 4 degrees of freedom."""
    square = Z_95**2
    return 1 + (square + 1) / (4 * freedom) + (5 * square**2 + 16 * square + 3) / (96 * freedom**2)
