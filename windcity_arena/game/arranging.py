"""Sets up a position in mid-game, for tests and puzzles."""

from collections.abc import Iterable, Sequence
from typing import Any

from windcity_arena.game.board import DUPLEX, HOUSE, INSURED, Board, board_for
from windcity_arena.game.chance import deal_lap
from windcity_arena.game.events import DRAW
from windcity_arena.game.game import Game, resume
from windcity_arena.game.position import opening
from windcity_arena.game.ruleset_reader import load_ruleset

_MARKS = {"insured": INSURED, "duplex": DUPLEX}


def arrange(
    *,
    stone: Sequence[int],
    houses: Iterable[Sequence[Any]] = (),
    stations: Iterable[Sequence[int]] = (),
    money: Sequence[int] | None = None,
    bank: int = 0,
    card: int | None = None,
    mover: int = 0,
    players: int = 2,
    ruleset: Any = None,
    seed: str = "arranged",
) -> Game:
    """A game in which `mover` has just drawn `card`.

    A house is `(column, row, owner)`, followed by any of `"insured"` and `"duplex"`. `money` goes by seat.
    """
    board = board_for(load_ruleset(ruleset), players)
    position = opening(board, tuple(_cell(board, cell, "a station") for cell in stations))
    for column, row, owner, *marks in houses:
        cell = _cell(board, (column, row), "a house")
        if cell < board.beach or position.squares[cell]:
            raise ValueError(f"a house needs a free land cell, and {(column, row)} is none")
        if owner not in range(players) or not set(marks) <= set(_MARKS):
            raise ValueError(f"the house at {(column, row)} needs a seat, then any of {list(_MARKS)}")
        position.squares[cell] = HOUSE + owner + sum(_MARKS[mark] for mark in set(marks))
        position.homes[owner] = tuple(sorted((*position.homes[owner], cell)))
    if money is not None:
        if len(money) != players or min(money) < 0:
            raise ValueError(f"money needs an amount of 0 or more for each of the {players} seats")
        position.money = list(money)
    if mover not in range(players):
        raise ValueError(f"the seats are 0 to {players - 1}, so the mover cannot be {mover}")
    if card is not None and card not in board.cards:
        raise ValueError(f"the ruleset has no card {card}")
    position.stone = _cell(board, stone, "the stone")
    position.bank = bank
    position.mover = position.asked = mover
    position.phase = DRAW
    return resume(position, seed, 0, tuple(sorted(deal_lap(seed, 0, board), key=lambda id_: id_ != card)))


def _cell(board: Board, cell: Sequence[int], what: str) -> int:
    number = board.numbers.get(tuple(cell), board.outside)
    if number >= board.outside:
        raise ValueError(f"{what} at {tuple(cell)} is off the board of {board.width} by {board.rows}")
    return number
