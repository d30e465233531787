"""The range in which one option is searched."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from windcity_arena.base import InputError, composed, quote

Number = int | float
MAX_OPTIONS = 100
_LARGEST = 1e15
_NUMBER = r"\s*([+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)\s*"
_RANGE = re.compile(f"{_NUMBER}:{_NUMBER}")


@dataclass(frozen=True)
class Range:
    """The search sees an option as a position from 0 to 1. Two whole bounds make it a whole number."""

    name: str
    low: Number
    high: Number

    @property
    def whole(self) -> bool:
        return isinstance(self.low, int) and isinstance(self.high, int)

    def value(self, position: float, dither: float = 0.5) -> Number:
        """The option's value at `position`. A random `dither`, from 0 to 1, rounds a whole one up or down."""
        span = self.high - self.low
        exact = self.low + span * max(0.0, min(1.0, position))
        if self.whole:
            return math.floor(exact + dither)
        rounded = round(exact, 3 - math.floor(math.log10(span)))  # to a thousandth of the range, or finer
        return float(max(self.low, min(self.high, rounded)))

    def position(self, value: object) -> float:
        """Where a value lies; the middle if it is no number."""
        if not isinstance(value, int | float):
            return 0.5
        return (max(self.low, min(self.high, value)) - self.low) / (self.high - self.low)


def parse_ranges(typed: Iterable[str]) -> dict[str, tuple[Number, Number]]:
    """Reads `NAME=LOW:HIGH`s."""
    bounds: dict[str, tuple[Number, Number]] = {}
    for text in typed:
        name, _, rest = composed(text).replace("\N{MINUS SIGN}", "-").partition("=")
        match = _RANGE.fullmatch(rest) if len(rest) < 100 else None
        if not match or not name.strip():
            raise InputError(
                f"--option: {quote(text)} is not NAME=LOW:HIGH. "
                "Write depth=1:6 for whole numbers, or greed=0.0:2.5 with decimal points."
            )
        if name.strip() in bounds:
            raise InputError(f"--option: {quote(name.strip())} is given twice. Keep one range.")
        low, high = (int(each) if each.lstrip("+-").isdigit() else float(each) for each in match.groups())
        bounds[name.strip()] = low, high
    return bounds


def checked_ranges(bounds: Mapping[str, Sequence[Number]]) -> list[Range]:
    if not 1 <= len(bounds) <= MAX_OPTIONS:
        raise InputError(f"--option: give 1 to {MAX_OPTIONS} options to tune, such as --option depth=1:6.")
    for name, pair in bounds.items():
        numbers = isinstance(pair, tuple | list) and all(type(each) in (int, float) for each in pair)
        if not (numbers and len(pair) == 2 and -_LARGEST <= pair[0] < pair[1] <= _LARGEST):
            raise InputError(
                f"--option: the range of {quote(name)} is {quote(pair)}. "
                f"Give two numbers within {_LARGEST:.0e} of 0, the lower one first."
            )
    return [Range(name, *bounds[name]) for name in sorted(bounds)]
