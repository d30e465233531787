"""Views as arrays, and options as action numbers.

Trained weights depend on every position here, so the layout never changes.
"""

import math
from collections.abc import Sequence
from itertools import combinations, permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from windcity_arena.game import DIRECTIONS, KINDS, Card, Cell, View, load_ruleset

Observation = dict[str, NDArray[Any]]
"""`observation`, a vector of float32, and `action_mask`, a vector of int8."""

LIMIT = 100.0
"""Values are clipped to this size, so that the space has bounds under any ruleset."""
ORDERS = 6  # of three moves


class Encoding:
    """The layout of observations and actions for one ruleset and number of players."""

    kinds = KINDS
    marks = ("duplex", "insured", "premium", "station", "stone", "reach", "chosen")
    card_columns = ("north", "east", "buy", "price", "planned")
    outcome_columns = ("own_loss", "rival_loss", "earned", "price", "buys", "north", "ends")

    def __init__(self, players: int = 4, ruleset: Any = None) -> None:
        self.players = players
        self.ruleset = rules = load_ruleset(ruleset)
        self.rows, self.width = rules.rows(players), rules.board.width
        self.money_unit = max(rules.house_value.plain, rules.house_value.premium) or rules.start_money or 1
        numbers = range(1, max(len(card.actions) for card in rules.deck) + 1)
        self.plans = tuple(plan for length in (1, 2, 3) for plan in combinations(numbers, length))
        self.first_plan = self.rows * self.width
        self.first_order = self.first_plan + len(self.plans)
        self.done = self.first_order + ORDERS
        self.actions = self.done + 1
        self.shapes: dict[str, tuple[int, ...]] = {
            "board": (players + len(self.marks), self.rows, self.width),
            "decision": (len(KINDS),),
            "mover": (players,),
            "bankrupt": (players,),
            "money": (players,),
            "score": (players,),
            "turn": (1,),
            "bank": (1,),
            "card": (len(numbers), len(self.card_columns)),
            "outcomes": (len(self.plans) + ORDERS, len(self.outcome_columns)),
        }
        self.size = 0
        self._slices: dict[str, slice] = {}
        for name, shape in self.shapes.items():
            self._slices[name] = slice(self.size, self.size + math.prod(shape))
            self.size += math.prod(shape)
        self._plan_actions = {plan: self.first_plan + n for n, plan in enumerate(self.plans)}

    def split(self, vector: NDArray[Any]) -> dict[str, NDArray[Any]]:
        """The named parts of an `observation` vector, or of a batch of them."""
        batch = vector.shape[:-1]
        return {
            name: vector[..., where].reshape(batch + self.shapes[name])
            for name, where in self._slices.items()
        }

    def action(self, kind: str, option: Any) -> int:
        """The action that stands for an option of a decision of this kind."""
        if kind == "plan":
            return self._plan_actions[tuple(sorted(option))]
        if kind == "order":
            return self.first_order + list(permutations(sorted(option))).index(tuple(option))
        return int(option[1] * self.width + option[0])

    def observe(
        self, view: View, kind: str | None = None, options: Sequence[Any] = (), chosen: Sequence[Cell] = ()
    ) -> Observation:
        """`kind` and `options` are the step that the seat faces; `chosen` are the houses picked so far."""
        vector = np.zeros(self.size, np.float32)
        mask = np.zeros(self.actions, np.int8)
        parts = self.split(vector)
        self._draw_board(parts["board"], view, chosen)
        self._count(parts, view)
        self.show_card(parts["card"], view.card, view.plan or ())
        if kind is not None:
            parts["decision"][KINDS.index(kind)] = 1
            mask[self.done] = kind in ("renew", "insure")
            for option in options:
                action = self.action(kind, option)
                mask[action] = 1
                if kind in ("plan", "order"):
                    parts["outcomes"][action - self.first_plan] = self._outcome(view, kind, option)
        return {"observation": vector.clip(-LIMIT, LIMIT), "action_mask": mask}

    def _draw_board(self, board: NDArray[Any], view: View, chosen: Sequence[Cell]) -> None:
        duplex, insured, premium, station, stone, reach, picked = board[self.players :]
        for (column, row), house in view.houses.items():
            board[(house.owner - view.seat) % self.players, row, column] = 1
            duplex[row, column] = house.duplex
            insured[row, column] = house.insured
            premium[row, column] = house.premium
        for plane, cells in ((station, view.stations), (reach, view.reach), (picked, chosen)):
            for column, row in cells:
                plane[row, column] = 1
        if view.stone is not None and view.stone.row < self.rows:
            stone[view.stone.row, view.stone.column] = 1

    def _count(self, parts: dict[str, NDArray[Any]], view: View) -> None:
        money = view.all_money
        scores = list(money)
        for house in view.houses.values():
            scores[house.owner] += self.ruleset.house_value.of(house)
        for seat, score in enumerate(scores):
            place = (seat - view.seat) % self.players
            parts["mover"][place] = seat == view.mover
            parts["bankrupt"][place] = seat in view.bankrupt
            parts["money"][place] = money[seat] / self.money_unit
            parts["score"][place] = score / self.money_unit
        setup = self.ruleset.setup(self.players)
        parts["turn"][0] = view.turn / self.ruleset.max_turns
        parts["bank"][0] = view.bank / (self.players * setup.strips * setup.houses_per_strip)

    def show_card(self, table: NDArray[Any], card: Card | None, plan: Sequence[int]) -> None:
        """Fills the `card` part of an observation."""
        for number, action in enumerate(card.actions if card else (), 1):
            east, north = DIRECTIONS.get(action.do, (0, 0))
            table[number - 1] = (
                north * action.steps / self.rows,
                east * action.steps / self.width,
                action.do == "buy",
                action.price / self.money_unit,
                number in plan,
            )

    def _outcome(self, view: View, kind: str, option: tuple[int, ...]) -> tuple[float, ...]:
        """What an order would do; for a plan, the mean over its legal orders."""
        card, stone, houses = view.card, view.stone, view.houses
        assert card is not None
        assert stone is not None
        plan = view.plan or option
        orders = view.orders(plan) if kind == "plan" else (option,)
        own_loss = rival_loss = earned = north = ends = 0
        for order in orders:
            preview = view.preview(order)
            for cell in preview.lost:
                value = self.ruleset.house_value.of(houses[cell])
                if houses[cell].owner == view.seat:
                    own_loss += value
                else:
                    rival_loss += value
            earned += preview.bonus + len(preview.stations) * self.ruleset.station_value
            if preview.path:
                north += preview.path[-1].row - stone.row
                ends += preview.path[-1].row == self.rows
        unit = self.money_unit * len(orders)
        return (
            own_loss / unit,
            rival_loss / unit,
            earned / unit,
            card.price(plan) / self.money_unit,
            len(orders[0]) < len(plan),
            north / len(orders) / self.rows,
            ends / len(orders),
        )
