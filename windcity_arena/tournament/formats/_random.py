"""Random numbers for the searches. It is our own, so that no release of Python can change a pairing."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


class PortableRandom:
    """A 64-bit linear congruential generator, of which only the high bits are used."""

    def __init__(self, seed: int) -> None:
        self._state = seed

    def below(self, bound: int) -> int:
        self._state = (self._state * 6364136223846793005 + 1442695040888963407) & 0xFFFFFFFFFFFFFFFF
        return self._state * bound >> 64

    def pick(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        order = list(items)
        for last in range(len(order) - 1, 0, -1):
            other = self.below(last + 1)
            order[last], order[other] = order[other], order[last]
        return order
