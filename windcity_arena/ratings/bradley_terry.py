"""The Bradley-Terry fit behind the ratings: strengths s in logits, and their covariance.

A game counts as a duel between each two of its seats, which a wins with p = logistic(s[a] - s[b]). The duels
of a game are not independent, nor are the games of a deal. That does not bias the fit, but it makes the
likelihood's curvature H a poor guide to the error. So the covariance is the sandwich estimate H⁻¹ M H⁻¹,
where M is the variance of the likelihood's gradient, measured over whole deals.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from windcity_arena.ratings.deal_sums import DealSums
from windcity_arena.ratings.duels import FORTIETHS
from windcity_arena.ratings.frontal import Floats
from windcity_arena.ratings.student import student_factor

# A normal prior keeps a perfect score finite and joins fields that never met. Its variance, in logits,
# starts wide, with the weight of a few bots, and may narrow towards the field's own.
_WIDEST_PRIOR = 4.0
_NARROWEST_PRIOR = 1.0
_WIDEST_PRIOR_BOTS = 4
_PRIOR_UPDATES = 3
# A variance that was measured on few deals is shrunk towards a broader one, which counts as this many deals:
_FIELD_PRIOR_DEALS = 4  # the field's, towards that of independent games
_BOT_PRIOR_DEALS = 20  # a bot's, towards the field's
# Where tables share their deals, a bot's results on one deal are taken to be correlated this much until
# the data say otherwise.
_PRIOR_CORRELATION = 0.3
_NUMBERS_AT_ONCE = 2**16


class _Duels:
    """One row for each pair of bots in each pattern of `DealSums`. `count` is how many deals it stands for.

    `a` and `b` are a row's bots; `weight` and `won` are those of one such deal.
    """

    def __init__(self, sums: DealSums) -> None:
        self.bots = sums.bots
        members, pairs, self.deal_pattern, self.deal_cluster = sums.arrays()
        self.pattern_count = np.bincount(self.deal_pattern).astype(np.float64)
        self.patterns = len(self.pattern_count)
        self.member_bot, self.member_pattern = members
        self.member_a, self.member_b, weight, won = pairs
        self.weight: Floats = weight / FORTIETHS
        self.won: Floats = won / FORTIETHS
        self.a, self.b = self.member_bot[self.member_a], self.member_bot[self.member_b]
        self.pattern = self.member_pattern[self.member_a]
        self.count: Floats = self.pattern_count[self.pattern]

    def residuals_and_curvature(self, strengths: Floats) -> tuple[Floats, Floats]:
        """For each row: won - weight * p, and weight * p * (1 - p)."""
        chance = 0.5 + 0.5 * np.tanh((strengths[self.a] - strengths[self.b]) / 2)
        return self.won - self.weight * chance, self.weight * chance * (1 - chance)

    def negative_log_posterior(self, strengths: Floats, prior: float) -> float:
        lead = strengths[self.a] - strengths[self.b]
        loss = self.count @ (self.weight * np.logaddexp(0, lead) - self.won * lead)
        return float(loss + strengths @ strengths / prior / 2)

    def by_bot(self, values: Floats, sign_for_b: int = 1) -> Floats:
        """Sums the rows' values over all of each bot's deals."""
        totals = values * self.count
        return _sums(self.a, totals, self.bots) + sign_for_b * _sums(self.b, totals, self.bots)

    def by_member(self, residuals: Floats) -> Floats:
        members = len(self.member_bot)
        return _sums(self.member_a, residuals, members) - _sums(self.member_b, residuals, members)

    def laplacian(self, values: Floats, diagonal: float = 0.0) -> Floats:
        """The sum over rows of count * value * (e_a - e_b)(e_a - e_b)ᵀ, plus `diagonal` * I."""
        matrix = np.diag(self.by_bot(values) + diagonal)
        np.subtract.at(matrix, (self.a, self.b), values * self.count)
        np.subtract.at(matrix, (self.b, self.a), values * self.count)
        return matrix


def fit(sums: DealSums) -> tuple[Floats, Floats]:
    """Strengths, whose mean is 0, and their covariance."""
    duels = _Duels(sums)
    if not duels.weight.any():
        return np.zeros(sums.bots), np.eye(sums.bots) * _WIDEST_PRIOR
    strengths, prior = np.zeros(sums.bots), _WIDEST_PRIOR
    for update in range(_PRIOR_UPDATES + 1):
        strengths = _posterior_mode(duels, strengths, prior)
        residuals, curvature = duels.residuals_and_curvature(strengths)
        inverse = np.asarray(np.linalg.inv(duels.laplacian(curvature, 1 / prior)), dtype=np.float64)
        better = _field_variance(strengths, inverse)
        if update == _PRIOR_UPDATES or better == prior:
            break
        prior = better
    variances = _gradient_variances(duels, residuals, curvature, inverse)
    middle = duels.laplacian(variances)
    if np.bincount(duels.deal_cluster).max() > 1:
        middle = _with_shared_deals(duels, residuals, middle)
    middle[np.diag_indices(sums.bots)] += 1 / prior
    return strengths, inverse @ middle @ inverse


def _field_variance(strengths: Floats, covariance: Floats) -> float:
    """The prior that suits this field (empirical Bayes). Under a wider one, a Swiss turns luck into skill."""
    squares = float(strengths @ strengths + covariance.trace()) + _WIDEST_PRIOR_BOTS * _WIDEST_PRIOR
    return min(max(squares / (len(strengths) + _WIDEST_PRIOR_BOTS), _NARROWEST_PRIOR), _WIDEST_PRIOR)


def _sums(groups: NDArray[np.intc], values: Floats, size: int) -> Floats:
    return np.asarray(np.bincount(groups, values, size), dtype=np.float64)


def _posterior_mode(duels: _Duels, strengths: Floats, prior: float) -> Floats:
    """Newton's method. The objective is strictly convex, so halving a step that overshoots is enough."""
    for _ in range(100):
        residuals, curvature = duels.residuals_and_curvature(strengths)
        gradient = duels.by_bot(residuals, sign_for_b=-1) - strengths / prior
        step = _newton_step(duels, curvature, prior, gradient)
        before = duels.negative_log_posterior(strengths, prior)
        # Short steps are safe, and what they gain can be lost in the rounding of the objective.
        while np.abs(step).max() > 0.1 and duels.negative_log_posterior(strengths + step, prior) > before:
            step /= 2
        strengths = strengths + step
        if np.abs(step).max() < 1e-8:
            break
    return strengths - float(strengths.mean())


def _newton_step(duels: _Duels, curvature: Floats, prior: float, gradient: Floats) -> Floats:
    """Solves H x = gradient: directly in a small field, else by preconditioned conjugate gradients."""
    hessian = duels.laplacian(curvature, 1 / prior)
    if duels.bots > 200:
        step, left, diagonal = np.zeros(duels.bots), gradient.copy(), hessian.diagonal()
        direction = left / diagonal
        size = start = float(left @ direction)
        for _ in range(duels.bots // 10):  # beyond that, the direct solution costs less
            if size <= start * 1e-6:
                return step
            pushed = hessian @ direction
            length = size / float(direction @ pushed)
            step, left = step + length * direction, left - length * pushed
            size, previous = float(left @ (left / diagonal)), size
            direction = left / diagonal + size / previous * direction
    return np.asarray(np.linalg.solve(hessian, gradient), dtype=np.float64)


def _gradient_variances(duels: _Duels, residuals: Floats, curvature: Floats, inverse: Floats) -> Floats:
    """M, row by row.

    The measured variance is right in the long run, but is zero when a few deals agree. So it is blended with
    the model's, scaled to the whole field's, according to how many informative deals the bots have had.
    A deal whose outcome was never in doubt says nothing about variance, and counts for less.
    """
    member_residuals, member_count = duels.by_member(residuals), duels.pattern_count[duels.member_pattern]
    rivals = np.maximum(np.bincount(duels.member_pattern) - 1, 1)

    # The fit bends towards each deal, which hides this share of the deal's variance: its leverage.
    spread = inverse[duels.a, duels.a] + inverse[duels.b, duels.b] - 2 * inverse[duels.a, duels.b]
    leverage = (_sums(duels.pattern, curvature * spread, duels.patterns) / rivals)[duels.pattern]

    # One degree of freedom, between equals, has this much curvature.
    unit = duels.count @ duels.weight / 4 / (rivals @ duels.pattern_count)
    freedom = duels.count @ (curvature * (1 - leverage)) / unit + _FIELD_PRIOR_DEALS
    scale = (member_count @ member_residuals**2 / 2 / unit + _FIELD_PRIOR_DEALS) / freedom

    informative = _sums(duels.member_bot, member_count, duels.bots) * duels.by_bot(curvature)
    informative /= np.maximum(duels.by_bot(duels.weight) / 4, 1e-9)
    fewest = np.full(duels.patterns, np.inf)
    np.minimum.at(fewest, duels.member_pattern, informative[duels.member_bot])
    trust = (fewest / (fewest + _BOT_PRIOR_DEALS))[duels.pattern]

    # A deal's residuals sum to zero, so their outer product is a Laplacian too.
    measured = -member_residuals[duels.member_a] * member_residuals[duels.member_b]
    measured += leverage * scale * curvature
    # Bots that have always drawn level may yet differ on a rare deal, so a few deals' doubt always stays.
    unseen = (_FIELD_PRIOR_DEALS / (fewest + _FIELD_PRIOR_DEALS))[duels.pattern]
    own = (1 - unseen) * measured + unseen * max(scale, 1) * curvature
    variances: Floats = trust * own + (1 - trust) * scale * curvature
    return variances * student_factor(float(freedom)) ** 2


def _with_shared_deals(duels: _Duels, residuals: Floats, independent: Floats) -> Floats:
    """M where several tables play one deal, so that the cluster of those is the independent unit.

    The cluster-robust estimate Σ g gᵀ, over the clusters' gradients g, is right in the long run but noisy for
    few clusters. It is blended with `independent`, the M of unshared deals, times the field's design effect:
    the ratio of Σ |g|² over clusters to the same sum over single tables.
    """
    member_residuals = duels.by_member(residuals)
    clustered, clusters, appearances = np.zeros_like(independent), 0, 0
    for gradients, seated in _cluster_gradients(duels, member_residuals):
        clustered += gradients.T @ gradients
        clusters, appearances = clusters + len(gradients), appearances + seated
    member_count = duels.pattern_count[duels.member_pattern]
    expected = 1 + _PRIOR_CORRELATION * (member_count.sum() / appearances - 1)
    if clusters == 1:
        return np.asarray(independent * expected, dtype=np.float64)
    clustered *= clusters / (clusters - 1)  # the fit makes the gradients sum to zero
    measured = clustered.trace() / max(float(member_count @ member_residuals**2), 1e-12)
    freedom = (clusters - 1) * (duels.bots - 1)
    effect = (freedom * measured + _FIELD_PRIOR_DEALS * expected) / (freedom + _FIELD_PRIOR_DEALS)
    trust = (clusters - 1) / (clusters - 1 + _BOT_PRIOR_DEALS)
    blend = trust * clustered + (1 - trust) * max(effect, 1) * independent
    return np.asarray(blend * student_factor((clusters - 1) / trust**2) ** 2, dtype=np.float64)


def _cluster_gradients(duels: _Duels, member_residuals: Floats) -> Iterator[tuple[Floats, int]]:
    """A few clusters at a time: a row of residuals by bot for each, and how many bots played in them."""
    seat = np.arange(len(duels.member_bot)) - np.searchsorted(duels.member_pattern, duels.member_pattern)
    bots = np.full((duels.patterns, seat.max() + 1), duels.bots)  # a spare column takes the empty seats
    values = np.zeros(bots.shape)
    bots[duels.member_pattern, seat], values[duels.member_pattern, seat] = duels.member_bot, member_residuals
    width, clusters = duels.bots + 1, int(duels.deal_cluster.max()) + 1
    at_once = max(64, _NUMBERS_AT_ONCE // width)
    for first in range(0, clusters, at_once):
        chosen = (duels.deal_cluster >= first) & (duels.deal_cluster < first + at_once)
        patterns, size = duels.deal_pattern[chosen], min(at_once, clusters - first) * width
        cells = ((duels.deal_cluster[chosen] - first)[:, None] * width + bots[patterns]).ravel()
        seated = np.count_nonzero(np.bincount(cells, minlength=size).reshape(-1, width)[:, :-1])
        yield _sums(cells, values[patterns].ravel(), size).reshape(-1, width)[:, :-1], int(seated)
