"""A mean with its interval, and the same on the Elo scale."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from windcity_arena.ratings import t_quantile


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def interval(self) -> tuple[float, float]:
        return self.low, self.high


def mean_difference(differences: Sequence[float], limit: float = 1.0) -> Estimate:
    """The mean with Student's 95% interval, cut to what is possible: from `-limit` to `limit`."""
    size = len(differences)
    mean = fmean(differences) if size else 0.0
    if size < 2:
        return Estimate(mean, -limit, limit)
    variance = math.fsum((value - mean) ** 2 for value in differences) / (size - 1)
    half = t_quantile(size - 1) * math.sqrt(variance / size)
    return Estimate(*(max(-limit, min(limit, value)) for value in (mean, mean - half, mean + half)))


def mean_over_deals(differences: Sequence[float]) -> Estimate:
    """The mean, with a 95% interval that also holds for a few deals.

    A few deals often agree by chance, and Student's interval then has no width. So the lower end is worked
    out as if one more deal had been lost outright, and the upper end as if one more had been won.
    """
    low, high = mean_difference([*differences, -1]).low, mean_difference([*differences, 1]).high
    mean = mean_difference(differences).value
    return Estimate(mean, min(low, mean), max(high, mean))


def in_elo(lead: Estimate) -> Estimate:
    """For a lead d, the share of games ahead less the share behind: 400 * log10((1 + d) / (1 - d))."""
    return Estimate(
        *(400 * math.log10((1 + d) / (1 - d)) if abs(d) < 1 else math.copysign(math.inf, d) for d in lead)
    )
