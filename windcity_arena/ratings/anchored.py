"""A Bradley-Terry fit for thousands of players, on a scale where one of them, the anchor, has strength 0.

It works from totals for each pair, so neither the number of games nor their order matters. As in
`bradley_terry`, a game is a duel between each two seats, and a duel at n seats weighs 3 / (n + 1).

    P(a beats b) = logistic(s[a] - s[b]),    s[i] ~ Normal(mean, variance)

The prior's mean and variance are the field's own. A prior centred on the anchor would pull a strong field
down, the harder the more versions it has. Journals name this method, so a change needs a new name.
"""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from windcity_arena.ratings.duels import FORTIETHS, duel_weight, sum_duels
from windcity_arena.ratings.frontal import Factorisation, Floats, Indices

Places = tuple[tuple[int, ...], ...]
"""For each game of one deal, the place of each player at the table, or `FORFEIT`. Lower is better."""


class _Method(NamedTuple):
    forfeits_tie: bool
    """Whether two players that both forfeit have drawn a duel, or have had none."""
    anchor_has_error: bool
    """Whether the anchor gets the standard error that its own games give it, or 0."""


_METHODS = {
    "anchored-bradley-terry/1": _Method(True, False),
    "anchored-bradley-terry/2": _Method(False, True),
}

# The prior's variance, in logits, is estimated within these bounds, as if a few players had the usual one.
_VARIANCE_BOUNDS = (1.0, 16.0)
_USUAL_VARIANCE, _USUAL_PLAYERS = 4.0, 4
# Copies of one bot draw every deal, which says nothing of how much others scatter. Hence a floor.
_LEAST_DISPERSION = 0.8
_UNDISPERSED_DUELS = 20
_TOLERANCE = 1e-5


class PairTotals:
    """What all games say about each pair of players. Players are numbered from 0."""

    def __init__(self, method: str = "anchored-bradley-terry/1") -> None:
        self.method = _METHODS[method]
        self._row_of: dict[int, int] = {}
        self._rows = array("q")
        self._squares = array("d")
        self._deals = 0
        self.last_played: dict[int, int] = {}

    def add_deal(self, players: Sequence[int], places: Places) -> None:
        self._deals += 1
        rows = self._rows
        for player in players:
            self.last_played[player] = self._deals
        for i, j, weight, won in _duels(places, self.method.forfeits_tie):
            a, b = players[i], players[j]
            if a > b:
                a, b, won = b, a, weight - won
            row = self._row_of.setdefault(a << 32 | b, len(self._squares))
            if row == len(self._squares):
                rows.extend((a, b, 0, 0, 0))
                self._squares.append(0)
            rows[5 * row + 2] += weight
            rows[5 * row + 3] += won
            rows[5 * row + 4] += duel_weight(len(players))
            self._squares[row] += won * won / weight

    def among(self, players: Indices) -> "_Pairs":
        """The pairs within `players`, who are renumbered by their place in it."""
        a, b, *sums = np.array(self._rows, np.int64).reshape(-1, 5).T
        number = np.full(max([*self.last_played, *players]) + 1, -1, np.intp)
        number[players] = np.arange(len(players))
        a, b = number[a], number[b]
        kept = np.flatnonzero((a >= 0) & (b >= 0))
        kept = kept[np.argsort(np.minimum(a, b)[kept], kind="stable")]
        totals = (column[kept] / FORTIETHS for column in (*sums, np.array(self._squares)))
        return _Pairs(a[kept], b[kept], *totals)


@lru_cache(maxsize=4096)
def _duels(places: Places, forfeits_tie: bool) -> list[tuple[int, int, int, int]]:
    """For each two at the table that had a duel: their indices, the deal's weight, and what the first won."""
    sums = sum_duels(range(len(places[0])), [list(enumerate(game)) for game in places], forfeits_tie)
    return [(i, j, weight, won) for (i, j), (weight, won) in sums.items() if weight]


@dataclass(frozen=True)
class _Pairs:
    """Sums over each pair's deals, sorted by the lower of `a` and `b`. `squares` sums won^2 / weight."""

    a: Indices
    b: Indices
    weight: Floats
    won: Floats
    duel_weight: Floats
    squares: Floats

    def expected_share(self, strengths: Floats) -> Floats:
        return 0.5 + 0.5 * np.tanh((strengths[self.a] - strengths[self.b]) / 2)

    def by_player(self, values: Floats, size: int, sign_for_b: int = 1) -> Floats:
        sums = np.bincount(self.a, values, size) + sign_for_b * np.bincount(self.b, values, size)
        return np.asarray(sums, np.float64)

    def negative_log_posterior(self, strengths: Floats, variance: float) -> float:
        lead = strengths[self.a] - strengths[self.b]
        loss = self.weight @ np.logaddexp(0, lead) - self.won @ lead
        return float(loss + len(strengths) * strengths.var() / variance / 2)

    def dispersion(self, strengths: Floats) -> float:
        """How much deals scatter about the fit, as a multiple of what independent games would (Pearson's)."""
        p = self.expected_share(strengths)
        seen = float((self.squares - 2 * p * self.won + p * p * self.weight).sum())
        # Each strength that was fitted takes away the scatter of about one duel between equals.
        expected = max(float(self.duel_weight @ (p * (1 - p))) - len(strengths) / 4, 0)
        return max((seen + _UNDISPERSED_DUELS / 4) / (expected + _UNDISPERSED_DUELS / 4), _LEAST_DISPERSION)


def fit_anchored(
    totals: PairTotals, anchor: int, without: Sequence[int] = (), start: dict[int, float] | None = None
) -> dict[int, tuple[float, float]]:
    """The strength and standard error, in logits, of the anchor and of each player who has played.

    The players in `without` and their duels are left out. `start` only saves time.
    """
    others = totals.last_played.keys() - {anchor, *without}
    players = [*sorted(others, key=lambda player: (totals.last_played[player], player)), anchor]
    pairs = totals.among(np.array(players, np.intp))
    strengths = np.array([(start or {}).get(player, 0.0) for player in players])
    strengths, hessian, anchor_precision = _most_likely(pairs, strengths - strengths[-1])
    variances = hessian.inverse_diagonal()
    variances[-1] = 1 / anchor_precision if totals.method.anchor_has_error else 0
    errors = np.sqrt(variances * pairs.dispersion(strengths))
    return dict(zip(players, zip(strengths.tolist(), errors.tolist(), strict=True), strict=True))


def _most_likely(pairs: _Pairs, strengths: Floats) -> tuple[Floats, Factorisation, float]:
    """Newton's method, estimating the prior's variance anew at each step. The anchor comes last.

    Gives the strengths, the Hessian, and 1 / variance of the anchor's strength if its rivals' were known.
    """
    size, variance = len(strengths), _USUAL_VARIANCE
    for _ in range(200):
        p = pairs.expected_share(strengths)
        curvature = pairs.weight * p * (1 - p)
        information = pairs.by_player(curvature, size)
        deviations = strengths - strengths.mean()
        previous, variance = variance, _prior_variance(deviations, information, variance)
        hessian = _hessian(pairs, curvature, information, variance)
        gradient = pairs.by_player(pairs.won - pairs.weight * p, size, -1) - deviations / variance
        gradient[-1] = 0  # the last unknown is the prior's mean, which is always at its best
        step = hessian.solve(gradient)
        step[-1] = 0
        # A short step is safe, and what it gains can be lost in rounding.
        if np.abs(step).max() > 0.1:
            before = pairs.negative_log_posterior(strengths, variance)
            while (
                np.abs(step).max() > 0.1 and pairs.negative_log_posterior(strengths + step, variance) > before
            ):
                step /= 2
        strengths = strengths + step
        if np.abs(step).max() < _TOLERANCE and abs(variance - previous) < _TOLERANCE:
            break
    return strengths, hessian, float(information[-1]) + 1 / variance


def _prior_variance(deviations: Floats, information: Floats, variance: float) -> float:
    """The mean of deviation^2 + its uncertainty, which itself depends a little on the answer."""
    for _ in range(4):
        squares = float(deviations @ deviations + (1 / (information + 1 / variance)).sum())
        variance = (squares + _USUAL_PLAYERS * _USUAL_VARIANCE) / (len(deviations) + _USUAL_PLAYERS)
        variance = min(max(variance, _VARIANCE_BOUNDS[0]), _VARIANCE_BOUNDS[1])
    return variance


def _hessian(pairs: _Pairs, curvature: Floats, information: Floats, variance: float) -> Factorisation:
    """The anchor is no unknown, so its place, the last, is taken by the prior's mean."""
    last = len(information) - 1
    diagonal = information + 1 / variance
    diagonal[last] = len(information) / variance
    rows, columns = np.minimum(pairs.a, pairs.b), np.maximum(pairs.a, pairs.b)
    free = columns != last
    everyone = np.arange(last)
    at = np.searchsorted(rows[free], everyone)
    return Factorisation(
        diagonal,
        np.insert(rows[free], at, everyone),
        np.insert(columns[free], at, last),
        np.insert(-curvature[free], at, -1 / variance),
    )
