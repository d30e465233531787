"""A mean with its interval, and the same on the Elo scale."""

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean
from typing import NamedTuple

_Z = NormalDist().inv_cdf(0.975)
_SMALL_T = (12.7062, 4.3027, 3.1824, 2.7764)


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def interval(self) -> tuple[float, float]:
        return self.low, self.high


def mean_difference(differences: Sequence[float]) -> Estimate:
    """The mean with Student's 95% interval, which is cut to what is possible: -1 to 1."""
    size = len(differences)
    mean = fmean(differences) if size else 0.0
    if size < 2:
        return Estimate(mean, -1.0, 1.0)
    variance = math.fsum((value - mean) ** 2 for value in differences) / (size - 1)
    half = t_quantile(size - 1) * math.sqrt(variance / size)
    return Estimate(*(max(-1.0, min(1.0, value)) for value in (mean, mean - half, mean + half)))


def t_quantile(freedom: int) -> float:
    """The 97.5% point of Student's t, to 0.001: from a table, and then by Fisher's series in 1 / freedom."""
    if freedom <= len(_SMALL_T):
        return _SMALL_T[freedom - 1]
    z = _Z
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return math.fsum(term / freedom**power for power, term in enumerate(terms))


def in_elo(lead: Estimate) -> Estimate:
    """For a lead d, the share of games ahead less the share behind: 400 * log10((1 + d) / (1 - d))."""
    return Estimate(
        *(400 * math.log10((1 + d) / (1 - d)) if abs(d) < 1 else math.copysign(math.inf, d) for d in lead)
    )
