"""A bot that plays by a value net. NumPy and the weights are loaded only when one is made."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any

from windcity_arena import Cell, View
from windcity_arena.builtin.greedy import Greedy
from windcity_arena.game import position_of

Actions = tuple[int, ...]


class Expert(Greedy):
    """Judges its moves with a net trained by self-play, and insures against the cards that may come."""

    def __init__(self) -> None:
        import_module(f"{__name__}.decisions")  # now, on the start-up clock, and not in the first decision

    def start(self, view: View, options: Sequence[Cell]) -> Any:
        return self._best("start", view, options) if _knows_board(view) else super().start(view, options)

    def place(self, view: View, options: Sequence[Cell]) -> Any:
        return self._best("place", view, options) if _knows_board(view) else super().place(view, options)

    def plan(self, view: View, options: Sequence[Actions]) -> Any:
        return self._best("plan", view, options)

    def renew(self, view: View, options: Sequence[Cell]) -> Any:
        return self._best("renew", view, options)

    def insure(self, view: View, options: Sequence[Cell]) -> Any:
        return self._best("insure", view, options)

    def order(self, view: View, options: Sequence[Actions]) -> Any:
        return self._best("order", view, options)

    def build(self, view: View, options: Sequence[Cell]) -> Any:
        return self._best("build", view, options)

    def _best(self, kind: str, view: View, options: Sequence[Any]) -> Any:
        from windcity_arena.builtin.expert.decisions import option_values
        from windcity_arena.builtin.expert.net import Company

        values = option_values(view, kind, options, self.rng, company=Company(favourite=view.seat))
        return max(values, key=values.__getitem__)


def _knows_board(view: View) -> bool:
    """The net has learned the good plots by heart. On another board, `greedy`'s rules choose better ones."""
    from windcity_arena.builtin.expert.net import knows_board

    return knows_board(position_of(view).board)
