"""One decision as a series of discrete steps. The environment and the adapter both play through this."""

import operator
from collections.abc import Sequence
from typing import Any

from windcity_arena.base import quote
from windcity_arena.game import Cell, IllegalMove, View
from windcity_arena.rl.encoding import Encoding, Observation


class Steps:
    """`renew` and `insure` take a step for each house, until `done` or until no house is affordable.

    Every other decision takes one step. `answer` is for the engine, once `finished` is true.
    """

    def __init__(self, encoding: Encoding, view: View, kind: str, options: Sequence[Any]) -> None:
        self._encoding = encoding
        self._view = view
        self._kind = kind
        self._offers = {encoding.action(kind, option): option for option in options}
        self._prices = {"renew": view.ruleset.renewal, "insure": view.ruleset.insurance}.get(kind)
        self._money = view.money
        self._chosen: list[Cell] = []
        self.answer: Any = self._chosen
        self._keep_affordable()

    @property
    def finished(self) -> bool:
        return not self._offers

    def observe(self) -> Observation:
        return self._encoding.observe(self._view, self._kind, list(self._offers.values()), self._chosen)

    def take(self, action: Any) -> None:
        """An action that the mask does not allow raises `IllegalMove` and changes nothing."""
        try:
            number = operator.index(action)
        except TypeError:
            raise IllegalMove(f"an action is a whole number, not {quote(action)}") from None
        if self._prices is not None and number == self._encoding.done:
            self._offers = {}
        elif number not in self._offers:
            raise IllegalMove(f"the action mask of this `{self._kind}` does not allow {quote(number)}")
        elif self._prices is None:
            self.answer = self._offers[number]
            self._offers = {}
        else:
            cell = self._offers.pop(number)
            self._chosen.append(cell)
            self._money -= self._prices.of(self._view.houses[cell])
            self._keep_affordable()

    def _keep_affordable(self) -> None:
        if self._prices is not None:
            self._offers = {
                action: cell
                for action, cell in self._offers.items()
                if self._prices.of(self._view.houses[cell]) <= self._money
            }
