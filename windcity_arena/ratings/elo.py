"""Ratings on the Elo scale that say how sure they are. docs/doubter/ranking.md explains the method.

Results folders name the method and `verify` recomputes it. So a change to any constant or step, here or in
`bradley_terry` and `chance_best`, needs a new name, and the old method has to stay.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from windcity_arena.ratings.chance_best import chances_of_being_best
from windcity_arena.ratings.frontal import Floats
from windcity_arena.ratings.student import Z_95

_FIELD_MEAN = 1500
_ELO_PER_LOGIT = 400 / math.log(10)


@dataclass(frozen=True)
class Rating:
    """Whole Elo points with a 95% interval, and the chance of being the best, to two decimals."""

    rating: float
    low: float
    high: float
    chance_best: float


class Ratings:
    """Every bot's `Rating`, and how clearly any two differ."""

    def __init__(
        self, names: Sequence[str], strengths: Floats, covariance: Floats, prune: bool = False
    ) -> None:
        """For `prune`, see `chances_of_being_best`."""
        self._index = {name: index for index, name in enumerate(names)}
        self._strengths = strengths
        self._covariance = covariance
        self.by_bot: dict[str, Rating] = {}
        if not names:
            return
        chances = chances_of_being_best(strengths, covariance, prune)
        # Only differences are measured, so the doubt about where the whole field lies is taken out.
        variances = covariance.diagonal() - 2 * covariance.mean(axis=0) + covariance.mean()
        for name, strength, variance, chance in zip(names, strengths, variances, chances, strict=True):
            elo = _FIELD_MEAN + _ELO_PER_LOGIT * float(strength)
            half_width = _ELO_PER_LOGIT * Z_95 * math.sqrt(max(variance, 0))
            # The ends are rounded outwards, so that no interval is rounded away.
            low, high = math.floor(elo - half_width), math.ceil(elo + half_width)
            self.by_bot[name] = Rating(float(round(elo)), float(low), float(high), round(chance, 2))

    def gap(self, a: str, b: str) -> float:
        """Two bots' difference in half-widths of its 95% interval: above 1, they can be told apart."""
        i, j = sorted((self._index[a], self._index[b]))
        if i == j:
            return 0.0
        variance = self._covariance[i, i] + self._covariance[j, j] - 2 * self._covariance[i, j]
        return float(abs(self._strengths[i] - self._strengths[j]) / (Z_95 * math.sqrt(variance)))
