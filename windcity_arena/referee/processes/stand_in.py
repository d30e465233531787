"""The bot with which a launcher warms up. It is loaded as a file, and does what most bots do."""

from collections.abc import Sequence

from windcity_arena.game import Cell, View
from windcity_arena.sdk import Bot


class StandIn(Bot):
    def insure(self, view: View, options: Sequence[Cell]) -> list[Cell]:
        return [cell for cell in options if view.houses[cell].premium and view.money > self.rng.random()]
