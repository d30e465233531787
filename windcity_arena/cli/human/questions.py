"""Each kind of decision as it is put to a person, from the seat's view alone."""

import re
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

from windcity_arena.base import quote
from windcity_arena.builtin.routes import Actions, Route, routes
from windcity_arena.cli.terminal.drawing import LETTERS, action_text, card_text, cell_text
from windcity_arena.game import Cell, Decision, View


class NotAnAnswer(Exception):
    """What was typed is no answer. The message says what would be one."""


class Choices(NamedTuple):
    """The options as a table, for a tall terminal, and as short lines, best first, for a small one."""

    titles: Sequence[str] = ()
    left: Sequence[str] = ()
    """The titles of the columns that hold text."""
    rows: Sequence[Sequence[str]] = ()
    lines: Sequence[str] = ()


class Preview(NamedTuple):
    """A path that the person asked to see."""

    route: list[Cell]
    lost: Sequence[Cell]
    words: str


class Question:
    how = ""
    """How to answer."""
    hint = ""
    """`how` in short."""
    marks: Mapping[Cell, str] = {}
    """What to point out on the board."""
    preview: Preview | None = None
    """Set by `read`."""

    def __init__(self, view: View, decision: Decision) -> None:
        self.view, self.kind, self.options = view, decision.kind, decision.options

    def sentences(self) -> list[str]:
        raise NotImplementedError

    def choices(self) -> Choices:
        return Choices()

    def read(self, text: str) -> Any:
        """The legal answer, or None if the text wants a `preview` or more `choices`. Raises `NotAnAnswer`."""
        raise NotImplementedError

    def typed(self, answer: Any) -> str:
        """An answer as a person would type it."""
        raise NotImplementedError

    def _numbers(self, text: str) -> list[int]:
        if not re.fullmatch(r"[0-9\s,;()\[\]]+", text) or re.search("[0-9]{9}", text):
            raise NotAnAnswer(f"{quote(text)} is not an answer. {self.how}")
        if not (numbers := re.findall("[0-9]+", text)):
            raise NotAnAnswer(self.how)
        return [int(number) for number in numbers]

    def _cells(self, text: str) -> list[Cell]:
        numbers = self._numbers(text)
        if len(numbers) % 2:
            raise NotAnAnswer(f"A cell is a column and a row. {self.how}")
        return [Cell(*pair) for pair in zip(numbers[::2], numbers[1::2], strict=True)]


def question_for(view: View, decision: Decision) -> Question:
    if decision.kind in ("plan", "order"):
        return MoveQuestion(view, decision)
    return (CoverQuestion if decision.kind in ("insure", "renew") else CellQuestion)(view, decision)


class CellQuestion(Question):
    """Where the stone starts, a house goes or a duplex is built."""

    def __init__(self, view: View, decision: Decision) -> None:
        super().__init__(view, decision)
        self.marks = dict.fromkeys(self.options, "+")
        self.how = f"Type a cell marked + as column,row, such as {cell_text(self.options[0])}."
        self.hint = self.how
        if self.kind == "place":
            self.hint += " `auto` places the rest."
            self.how += "\nType several to place them in turn, or `auto` to have the rest placed for you."
        self.later: list[Cell] = []
        """Further houses that were typed on the same line."""

    def sentences(self) -> list[str]:
        view = self.view
        if self.kind == "start":
            return ["Where does the stone start?"]
        if self.kind == "build":
            return ["Which house becomes a duplex? On the beach that adds no value."]
        setup = view.ruleset.setup(view.players)
        placed = sum(house.owner == view.seat for house in view.houses.values())
        return [
            f"Place house {placed + 1} of {setup.strips * setup.houses_per_strip}: "
            f"{setup.houses_per_strip} in each strip, with 1 to {setup.max_beach} on the beach."
        ]

    def read(self, text: str) -> Cell:
        if self.kind == "start" and len(self._numbers(text)) == 1:
            text += ",0"
        cell, *later = self._cells(text)
        if cell not in self.options or (later and self.kind != "place"):
            raise NotAnAnswer(f"You cannot choose {' '.join(map(cell_text, [cell, *later]))}. {self.how}")
        self.later = later
        return cell

    def typed(self, answer: Cell) -> str:
        return cell_text(answer)


class CoverQuestion(Question):
    """Which houses to insure, or to keep insured."""

    def __init__(self, view: View, decision: Decision) -> None:
        super().__init__(view, decision)
        prices = view.ruleset.insurance if self.kind == "insure" else view.ruleset.renewal
        self._prices = {cell: prices.of(view.houses[cell]) for cell in self.options}
        self.marks = dict.fromkeys(set(view.reach) & set(self.options), "!")
        self.how = f"Type houses as column,row, such as {cell_text(self.options[0])}; or `all`, or `none`."
        self.hint = self.how

    def sentences(self) -> list[str]:
        view = self.view
        if view.card and view.plan:
            actions = ", ".join(action_text(view.card.action(number)) for number in view.plan)
            return [
                f"Your plan is {actions}, and will cost {view.card.price(view.plan)}.",
                "Which houses stay insured? You pay the bank, and the others lapse.",
            ]
        return [f"{LETTERS[view.mover]} has a secret plan. Which houses do you insure? You pay that seat."]

    def choices(self) -> Choices:
        worth, houses = self.view.ruleset.house_value, self.view.houses
        rows = [
            [cell_text(cell), str(worth.of(houses[cell])), str(price), "! in reach" * (cell in self.marks)]
            for cell, price in self._prices.items()
        ]
        lines = [
            f"{cell:<5} ${price}, worth {value} {danger}".rstrip()
            for cell, value, price, danger in sorted(rows, key=lambda row: not row[3])
        ]
        return Choices(["House", "Worth", "Price", ""], ["House", ""], rows, lines)

    def read(self, text: str) -> list[Cell]:
        if text in ("none", "no", "n", "-"):
            return []
        chosen = list(self.options if text == "all" else dict.fromkeys(self._cells(text)))
        for cell in chosen:
            if cell not in self._prices:
                raise NotAnAnswer(f"{cell_text(cell)} is not in the list. {self.how}")
        if (cost := sum(self._prices[cell] for cell in chosen)) > self.view.money:
            raise NotAnAnswer(f"That costs {cost}, and you have {self.view.money}. Choose fewer.")
        return chosen

    def typed(self, answer: Sequence[Cell]) -> str:
        return " ".join(map(cell_text, answer)) or "none"


class MoveQuestion(Question):
    """Which actions to plan, or in which order to make the plan's moves."""

    def __init__(self, view: View, decision: Decision) -> None:
        super().__init__(view, decision)
        assert view.card is not None
        self._card = view.card
        self._routes = routes(view, self.options if view.plan is None else [view.plan], Random(0))
        example = self.typed(self.options[-1])
        self.how = f"Type the actions' numbers, such as {example}. `show {example}` draws that path."
        self.hint = f"Type numbers, or `show {example}`."
        self._every_order = self.kind == "order"
        if self.kind == "plan":
            self.how += "\nEach plan is listed in its best order; `all` lists every order."

    def sentences(self) -> list[str]:
        if self.kind == "plan":
            return [card_text(self._card), "Which 1 to 3 actions do you plan? Their order comes later."]
        return [card_text(self._card), "In which order do you make your moves?"]

    def choices(self) -> Choices:
        best = {route.plan: route for route in reversed(self._routes)}
        listed = [route for route in self._routes if self._every_order or best[route.plan] is route]
        rows = [
            [self.typed(plan), str(self._card.price(plan)), self.typed(order) or "-", self._outcome(route)]
            for route in sorted(listed, key=lambda route: (len(route.plan), route.plan, route.order))
            for plan, order in [(route.plan, route.order)]
        ]
        lines = []
        for route in listed:
            actions = (*route.order, *(number for number in route.plan if number not in route.order))
            lines.append(f"{self.typed(actions):<5} ${self._card.price(route.plan)} {self._outcome(route)}")
        return Choices(["Plan", "Price", "Order", "The stone"], ["Plan", "Order", "The stone"], rows, lines)

    def _outcome(self, route: Route) -> str:
        view, move = self.view, route.move
        end = move.path[-1] if move.path else None
        parts = [
            "stays" if end is None else "ENDS THE GAME" if end.row == view.rows else f"to {cell_text(end)}"
        ]
        if move.lost:
            owners = [(view.houses[cell].owner, cell_text(cell)) for cell in move.lost]
            lost = [f"{'YOUR' if owner == view.seat else LETTERS[owner]} {at}" for owner, at in owners]
            parts.append(f"destroys {', '.join(lost)}")
        if earned := move.bonus + len(move.stations) * view.ruleset.station_value:
            parts.append(f"earns {earned}")
        if len(route.order) < len(route.plan):
            parts.append("buy")
        if (short := self._card.price(route.plan) - earned - view.money) > 0:
            parts.append(
                f"{short} SHORT: BANKRUPT" + (" unless rivals insure" if self.kind == "plan" else "")
            )
        return "; ".join(parts)

    def read(self, text: str) -> Actions | None:
        self.preview = None
        if text == "all":
            self._every_order = True
            return None
        showing = text.startswith("show")
        # A card has at most 8 actions, so `13` can only mean 1 and 3.
        numbers = self._numbers(text.removeprefix("show"))
        actions = tuple(int(digit) for number in numbers for digit in str(number))
        planned = [route for route in self._routes if route.plan == tuple(sorted(actions))]
        ordered = [
            route
            for route in (planned if self.kind == "plan" else self._routes)
            if route.order == tuple(n for n in actions if n in route.order or n not in route.plan)
        ]
        found = ordered or (planned if self.kind == "plan" and not showing else [])
        if not found:
            what = "order" if planned else self.kind
            raise NotAnAnswer(f"{quote(self.typed(actions))} is not a legal {what} here. {self.how}")
        route = found[0]
        if not showing:
            return route.plan if self.kind == "plan" else route.order
        assert self.view.stone is not None
        words = f"If no insurance changes: {self._outcome(route)}."
        self.preview = Preview([self.view.stone, *route.move.path], route.move.lost, words)
        return None

    def typed(self, answer: Actions) -> str:
        return " ".join(map(str, answer))
