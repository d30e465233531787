"""The baseline that every other bot should beat."""

from collections.abc import Sequence
from typing import TypeVar

from windcity_arena import Bot, Cell, View

Option = TypeVar("Option")


class RandomBot(Bot):
    """Picks at random, and insures a random set of houses that it can afford."""

    def _any(self, view: View, options: Sequence[Option]) -> Option:
        # Of a generator's methods, Python promises only of `random` that it gives the same in every version.
        return options[int(self.rng.random() * len(options))]

    start = place = plan = order = build = _any

    def renew(self, view: View, options: Sequence[Cell]) -> list[Cell]:
        prices = view.ruleset.renewal
        return self._some(view, options, prices.plain, prices.premium)

    def insure(self, view: View, options: Sequence[Cell]) -> list[Cell]:
        prices = view.ruleset.insurance
        return self._some(view, options, prices.plain, prices.premium)

    def _some(self, view: View, options: Sequence[Cell], plain: int, premium: int) -> list[Cell]:
        """Tosses a coin for each house, then drops houses at random until the rest is affordable."""
        random, money = self.rng.random, view.money
        if money < min(plain, premium):
            return []
        cells = [cell for cell in options if random() < 0.5]
        if len(cells) * max(plain, premium) > money:
            houses = view.houses
            prices = [premium if houses[cell].premium else plain for cell in cells]
            bill = sum(prices)
            while bill > money:
                dropped = int(random() * len(cells))
                del cells[dropped]
                bill -= prices.pop(dropped)
        return cells
