"""Simultaneous perturbation (SPSA): climbing a noisy slope in all options at once.

A trial moves every option a little up or down at random, and plays that setting against its mirror image on
one deal. With d the direction (+1 or -1 for each option) and y the first setting's lead, y * d points uphill
on average. A step is x += gain * mean(y * d) over its trials, and the choice is the mean of x over the later
half of the steps, which averages the noise out (Polyak and Ruppert).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from windcity_arena.game import digest
from windcity_arena.lab.tuning.ranges import Number, Range

# Each pair holds the value at the first step and at the last, as a share of an option's range.
_GAIN = (1.2, 0.5)
_PERTURBATION = (0.25, 0.12)

Options = dict[str, Number]


@dataclass(frozen=True)
class Trial:
    number: int
    """From 1. It is also the number of the deal."""
    direction: list[int]
    plus: Options
    minus: Options


class Spsa:
    """Call `trials`, play them, and pass their leads to `advance`, until it is `finished`."""

    def __init__(self, ranges: Sequence[Range], start: Sequence[float], trials: int, seed: str) -> None:
        self.ranges = ranges
        self.path = [list(start)]
        """The positions before the first step, and after each."""
        self.done = 0
        self.total = trials
        self._seed = seed
        # This depends only on the number of trials, so that the number of workers changes no result.
        self._trials_a_step = math.ceil(math.sqrt(trials) / 1.5)

    @property
    def finished(self) -> bool:
        return self.done >= self.total

    def trials(self) -> list[Trial]:
        """Those of the next step."""
        last = min(self.total, self.done + self._trials_a_step)
        return [self._trial(number) for number in range(self.done + 1, last + 1)]

    def _trial(self, number: int) -> Trial:
        trial, size = Trial(number, [], {}, {}), self._scheduled(_PERTURBATION)
        for option, position in zip(self.ranges, self.path[-1], strict=True):
            chance = digest(self._seed, "trial", number, option.name)
            sign, dither = 1 if chance[0] & 1 else -1, (chance[1] + 0.5) / 256
            # Whole numbers must be a whole step apart, or the two settings would be the same.
            shift = sign * (max(size, 0.5 / (option.high - option.low)) if option.whole else size)
            trial.direction.append(sign)
            trial.plus[option.name] = option.value(position + shift, dither)
            trial.minus[option.name] = option.value(position - shift, dither)
        return trial

    def advance(self, leads: Sequence[float]) -> None:
        """Takes, for each of `trials`, the points a game of its `plus` less those of its `minus`."""
        pairs = list(zip(self.trials(), leads, strict=True))
        gain = self._scheduled(_GAIN) / self._trials_a_step
        moved = [
            position + gain * math.fsum(lead * trial.direction[index] for trial, lead in pairs)
            for index, position in enumerate(self.path[-1])
        ]
        self.path.append([max(0.0, min(1.0, position)) for position in moved])
        self.done += len(pairs)

    def choice(self) -> Options:
        later = self.path[len(self.path) // 2 :]
        return {
            option.name: option.value(fmean(point[index] for point in later))
            for index, option in enumerate(self.ranges)
        }

    def _scheduled(self, ends: tuple[float, float]) -> float:
        return ends[0] + (ends[1] - ends[0]) * self.done / self.total
