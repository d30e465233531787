"""Steps through the lines of a log that has been refereed, and shows the position after each."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from windcity_arena.game.board import board_for
from windcity_arena.game.events import DRAW, INSURE, MOVE, PLAN, RENEW, SETTLE, TYPES, Event
from windcity_arena.game.game import View, view_of
from windcity_arena.game.position import blow, opening
from windcity_arena.game.ruleset import Ruleset

_KINDS = {name: kind for kind, name in enumerate(TYPES)}


class Replay:
    """A logged game as a spectator sees it. It trusts its lines, and does not check them against the rules.

    A cell is numbered `row * width + column`. A square is a sum of the flags in `game.board`.
    """

    def __init__(self, ruleset: Ruleset, players: int, stations: Iterable[Sequence[int]]) -> None:
        self._board = board_for(ruleset, players)
        self.width = self._board.width
        self.rows = self._board.rows
        self._position = opening(self._board, self.numbers(stations))

    def numbers(self, cells: Iterable[Sequence[int]]) -> tuple[int, ...]:
        """A line's `[column, row]` pairs as cell numbers."""
        width = self.width
        return tuple([row * width + column for column, row in cells])

    def record(self, line: Mapping[str, Any]) -> None:
        """Applies the log's next line. A `fault` and the `result` change nothing."""
        kind = _KINDS.get(line["type"])
        if kind is None:
            return
        event = Event(kind, line["seat"])
        if kind == DRAW:
            event.card = line["card"]
        elif kind == PLAN:
            event.actions = tuple(line["actions"])
        elif kind == INSURE or kind == RENEW:
            event.cells = self.numbers(line["cells"])
        elif kind == MOVE:
            event = blow(self._position, self._board.cards[line["card"]], tuple(line["order"]))
            event.actions = tuple(line["actions"])
        elif kind == SETTLE:
            event.earned, event.owed, event.bankrupt = line["earned"], line["owed"], line["bankrupt"]
        else:
            event.cells = self.numbers([line["cell"]])
        self._position.record(event)

    def legs(self, move: Mapping[str, Any]) -> list[int]:
        """For a `move` line not yet recorded: the cells that each of its moves covers; 0 if it is dropped."""
        card, order = self._board.cards[move["card"]], tuple(move["order"])
        ends = [len(blow(self._position, card, order[:count]).cells) for count in range(1, len(order))]
        ends = [0, *ends, len(move["path"])]
        return [ends[leg + 1] - ends[leg] for leg in range(len(order))]

    def view(self, seat: int) -> View:
        """What `seat` may know now. It does not change as more lines are recorded."""
        return view_of(self._position, seat, float("inf"))

    def reach(self, stone: int) -> list[bool]:
        """For each cell, whether some card could carry the stone into it from cell `stone`."""
        return self._board.reach(stone).copy()

    def square(self, cell: int) -> int:
        return self._position.squares[cell]

    def houses(self, seat: int) -> tuple[int, ...]:
        """The cells of a seat's houses, ascending."""
        return self._position.homes[seat]

    def premium(self, cell: int) -> bool:
        """Whether the house on this cell is a beach house or a duplex."""
        return self._position.premium(cell) == 1

    @property
    def turn(self) -> int:
        return self._position.turn

    @property
    def mover(self) -> int:
        return self._position.mover

    @property
    def stone(self) -> int:
        return self._position.stone

    @property
    def bank(self) -> int:
        return self._position.bank

    @property
    def money(self) -> list[int]:
        return self._position.money.copy()

    @property
    def scores(self) -> list[int]:
        return [self._position.score(seat) for seat in range(self._board.players)]

    @property
    def ruined(self) -> list[int]:
        """By seat, the turn in which it went bankrupt, else 0."""
        return self._position.ruined.copy()
