"""The sequential test behind `compare`: is the first bot stronger than the second?

The evidence against "the true difference is at most m" is the wealth of a gambler who starts with 1 and bets
on every deal that the difference will be above m. If the claim is true the bets are at best fair, so the
chance that the wealth ever reaches 1 / alpha is at most alpha (Ville's inequality). That needs only
that each deal's difference has the same mean given the deals before it, and lies within a known limit L. No
variance is estimated, so bots that always or nearly always draw level are no special case.

A bet of the share s of the wealth on a difference d multiplies it by 1 + s * ((L + d) / (L + m) - 1).
"""

import math
from collections import Counter
from typing import Literal

from windcity_arena.base import InputError

Verdict = Literal["stronger", "not_stronger", "undecided"]

DEFAULT_MARGIN = 0.1

_ABOVE, _BELOW = 1, -1


class SequentialTest:
    """Takes one difference in points for each deal, and may be looked at after every one.

    It says `stronger` with a chance of at most `alpha` if the true difference is 0 or less, and
    `not_stronger` with a chance of at most `beta` if it is `margin` or more. A difference lies from `-limit`
    to `limit`: 1 for plain points, and more once they are corrected for luck. Without `stops` it gives no
    verdict, and only keeps the interval.
    """

    def __init__(
        self,
        margin: float = DEFAULT_MARGIN,
        alpha: float = 0.05,
        beta: float = 0.05,
        limit: float = 1,
        stops: bool = True,
    ) -> None:
        if not 0 < margin < 1:
            raise InputError(f"The margin is {margin}. Give a number above 0 and below 1, such as 0.1.")
        for name, chance in (("alpha", alpha), ("beta", beta)):
            if not 0 < chance < 0.5:
                raise InputError(
                    f"The error rate {name} is {chance}. Give a number above 0 and below 0.5, such as 0.05."
                )
        self.margin = margin
        self.alpha = alpha
        self.beta = beta
        self._limit = limit
        self._stops = stops
        self._seen: Counter[float] = Counter()
        self._verdict: Verdict = "undecided"
        self._progress = 0.0
        # The wealth is split between purses that each stake a fixed share. Bold ones settle a lopsided or a
        # noiseless pair quickly; the most timid suits the noisiest pair that is half a margin apart.
        self._stakes = [0.9]
        while self._stakes[-1] * 0.6 >= margin * limit:
            self._stakes.append(self._stakes[-1] * 0.6)
        # The log of each purse, for the two claims that decide the verdict.
        self._purses = {claim: [0.0] * len(self._stakes) for claim in ((0.0, _ABOVE), (margin, _BELOW))}

    def add(self, difference: float) -> None:
        """Count one deal. Deals after the verdict are ignored, so the figures stay those that decided it."""
        if not abs(difference) <= self._limit:
            raise ValueError(f"a difference lies from -{self._limit} to {self._limit}, not at {difference}")
        if self._verdict != "undecided":
            return
        self._seen[difference] += 1
        if not self._stops:
            return
        for (claim, side), purses in self._purses.items():
            gain = self._gain(difference, claim, side)
            purses[:] = [old + math.log1p(s * gain) for old, s in zip(purses, self._stakes, strict=True)]
        stronger, not_stronger = (self._scaled(purses, side) for (_, side), purses in self._purses.items())
        self._progress = min(1.0, max(0.0, stronger, not_stronger))
        if stronger >= 1:
            self._verdict = "stronger"
        elif not_stronger >= 1:
            self._verdict = "not_stronger"

    @property
    def deals(self) -> int:
        return self._seen.total()

    @property
    def mean(self) -> float:
        """The mean difference. Stopping on a verdict tends to exaggerate it; the interval allows for that."""
        return math.fsum(value * count for value, count in self._seen.items()) / (self.deals or 1)

    @property
    def verdict(self) -> Verdict:
        return self._verdict

    @property
    def progress(self) -> float:
        """How near the evidence is to a verdict, from 0 to 1. It can fall as well as rise."""
        return self._progress

    @property
    def confidence(self) -> float:
        """The least chance that `interval` holds the true difference after every deal at once."""
        return 1 - self.alpha - self.beta

    @property
    def interval(self) -> tuple[float, float]:
        """The differences that are not ruled out, valid whenever and for whatever reason the test stops.

        It comes from the same bets as the verdict: it lies above 0 just when that is `stronger`, and ends
        below the margin when that is `not_stronger`.
        """
        return self._bound(_ABOVE), self._bound(_BELOW)

    def _bound(self, side: int) -> float:
        ruled_out, possible = float(-side), max(-1.0, min(1.0, self.mean))
        while abs(possible - ruled_out) > 1e-12:
            middle = (ruled_out + possible) / 2
            if self._evidence(middle, side) >= 1:
                ruled_out = middle
            else:
                possible = middle
        return ruled_out

    def _evidence(self, claim: float, side: int) -> float:
        """The log of the wealth from betting on one side of `claim`, scaled so that 1 rules the claim out."""
        gains = [(self._gain(value, claim, side), count) for value, count in self._seen.items()]
        purses = [
            math.fsum(count * math.log1p(stake * gain) for gain, count in gains) for stake in self._stakes
        ]
        return self._scaled(purses, side)

    def _gain(self, difference: float, claim: float, side: int) -> float:
        """What a stake of 1 wins or loses. It is never below -1, and its mean is 0 if the claim is exact."""
        return (self._limit + side * difference) / (self._limit + side * claim) - 1

    def _scaled(self, purses: list[float], side: int) -> float:
        richest = max(purses)
        wealth = richest + math.log(math.fsum(math.exp(purse - richest) for purse in purses) / len(purses))
        return wealth / -math.log(self.alpha if side == _ABOVE else self.beta)
