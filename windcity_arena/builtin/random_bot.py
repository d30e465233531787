"""The baseline that every other bot should beat."""

from collections.abc import Sequence
from typing import TypeVar

from windcity_arena import Bot, Cell, View
from windcity_arena.game.at_random import toss_for_houses
from windcity_arena.game.feed import position_of

Option = TypeVar("Option")


class RandomBot(Bot):
    """Picks at random, and insures a random set of houses that it can afford."""

    def _any(self, view: View, options: Sequence[Option]) -> Option:
        # Of a generator's methods, Python promises only of `random` that it gives the same in every version.
        return options[int(self.rng.random() * len(options))]

    start = place = plan = order = build = _any

    def renew(self, view: View, options: Sequence[Cell]) -> list[Cell]:
        position = position_of(view)
        return toss_for_houses(self.rng.random, position, options, view.money, position.board.renewal)

    def insure(self, view: View, options: Sequence[Cell]) -> list[Cell]:
        position = position_of(view)
        return toss_for_houses(self.rng.random, position, options, view.money, position.board.insurance)
