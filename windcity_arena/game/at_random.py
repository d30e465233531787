"""A compiled copy of the bot `random`, which makes a vector environment a fifth faster against it.

The bot itself keeps to the public API, as an example. tests/rl holds the two to the same games.
"""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from windcity_arena.game.events import INSURE, RENEW
from windcity_arena.game.position import Position


def _toss_for_houses(
    random: Callable[[], float], position: Position, options: Sequence[Any], money: int, prices: list[int]
) -> list[Any]:
    """Tosses a coin for each house, then drops houses at random until the rest is affordable."""
    if money < min(prices[0], prices[1]):
        return []
    cells = [cell for cell in options if random() < 0.5]
    costs = [prices[position.premium(position.board.numbers[cell])] for cell in cells]
    bill = 0
    for cost in costs:
        bill += cost
    while bill > money:
        dropped = int(random() * len(cells))
        cells.pop(dropped)
        bill -= costs.pop(dropped)
    return cells


class RandomSeat:
    """Gives the answers of `random` with this seed, and spares making a view for each."""

    def __init__(self, seed: int) -> None:
        self._random = Random(seed).random

    def answer(self, position: Position, options: tuple[Any, ...]) -> Any:
        if position.phase != INSURE and position.phase != RENEW:
            return options[int(self._random() * len(options))]
        prices = position.board.insurance if position.phase == INSURE else position.board.renewal
        return _toss_for_houses(self._random, position, options, position.money[position.asked], prices)
