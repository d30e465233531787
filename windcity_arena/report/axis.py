"""The scale on which ratings are drawn."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Axis:
    low: float
    high: float

    def at(self, rating: float) -> float:
        """From 0 at the low end to 1 at the high end."""
        return (rating - self.low) / ((self.high - self.low) or 1)

    def ticks(self) -> list[int]:
        """Round numbers to label, none so near an end that its label would be cut."""
        span = self.high - self.low
        step = next((step for step in (10, 25, 50, 100, 200, 500, 1000) if span <= 6 * step), 5000)
        ticks = range(int(self.low // step) * step, int(self.high) + 1, step)
        return [tick for tick in ticks if self.low + span / 20 <= tick <= self.high - span / 20]
