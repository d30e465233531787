"""Which cells a seat may choose from, and reading an answer as one of the options."""

from itertools import islice
from typing import Any, Final

from windcity_arena.game.board import Board
from windcity_arena.game.events import INSURE, PLACE, RENEW, START
from windcity_arena.game.position import INSURED, Position
from windcity_arena.game.values import IllegalMove
from windcity_arena.inputs.text import quote

MAX_ANSWER: Final = 1000
"""The most items that are read from an answer, which could be an endless generator."""


def open_cells(position: Position) -> tuple[int, ...]:
    """The options of a `start`, `place`, `renew`, `insure` or `build`."""
    if position.phase == INSURE:
        return position.houses_of(position.asked, 0)
    if position.phase == RENEW:
        return position.houses_of(position.asked, INSURED)
    if position.phase == PLACE:
        return _plots(position)
    if position.phase == START:
        return tuple([cell for cell in range(position.board.width) if position.squares[cell] == 0])
    return position.building_sites()


def _plots(position: Position) -> tuple[int, ...]:
    board, squares = position.board, position.squares
    in_strip = [0] * board.strips
    on_beach = 0
    for cell in position.homes[position.asked]:
        in_strip[(cell - board.beach) // board.strip_size] += 1
        if cell < board.inland:
            on_beach += 1
    plots: list[int] = []
    for strip in range(board.strips):
        if in_strip[strip] < board.houses_per_strip:
            first = board.beach + strip * board.strip_size
            beyond = first + board.strip_size
            if strip == 0 and on_beach == board.max_beach:
                first = board.inland
            elif strip == 0 and on_beach == 0 and in_strip[0] == board.houses_per_strip - 1:
                beyond = board.inland
            for cell in range(first, beyond):
                if squares[cell] == 0:
                    plots.append(cell)
    return tuple(plots)


def as_tuple(answer: Any) -> tuple[Any, ...]:
    """A list or a NumPy array as the tuple that it equals."""
    if isinstance(answer, tuple):
        return answer
    items = answer.tolist() if hasattr(type(answer), "tolist") else answer
    if not isinstance(items, list):
        raise IllegalMove(f"{quote(answer)} is not one of the options")
    return tuple(items)


def pick_cell(answer: Any, options: tuple[int, ...], board: Board) -> int:
    try:
        cell = board.numbers.get(as_tuple(answer), -1)
    except TypeError:  # it holds something that cannot be hashed
        cell = -1
    if cell not in options:
        raise IllegalMove(f"{quote(answer)} is not one of the options")
    return cell


def pick_cells(answer: Any, options: tuple[int, ...], board: Board) -> tuple[int, ...]:
    if answer is None:
        return ()
    if isinstance(answer, list):
        items = answer
    else:
        try:
            cursor = None if isinstance(answer, str | bytes) else iter(answer)
        except TypeError:
            cursor = None
        if cursor is None:
            raise IllegalMove(f"{quote(answer)} is not a list of cells")
        items = list(islice(cursor, MAX_ANSWER + 1))
    if len(items) > MAX_ANSWER:
        raise IllegalMove(f"the answer has more than {MAX_ANSWER} cells")
    cells: list[int] = []
    for item in items:
        if isinstance(item, int):
            raise IllegalMove(f"{quote(answer)} is not a list of cells; for one house, answer [cell]")
        cell = pick_cell(item, options, board)
        if cell not in cells:
            cells.append(cell)
    cells.sort()
    return tuple(cells)


def pick_order(answer: Any, options: tuple[tuple[int, ...], ...]) -> tuple[int, ...]:
    try:
        return options[options.index(as_tuple(answer))]
    except ValueError:
        raise IllegalMove(f"{quote(answer)} is not one of the options") from None


def pick_plan(answer: Any, options: tuple[tuple[int, ...], ...]) -> tuple[int, ...]:
    """Like an order, but its actions may come in any order, or as a set."""
    try:
        actions = sorted(answer if isinstance(answer, set | frozenset) else as_tuple(answer))
        return options[options.index(tuple(actions))]
    except (TypeError, ValueError):
        raise IllegalMove(f"{quote(answer)} is not one of the options") from None
