"""Which cells a seat may choose from, and reading an answer as one of the options."""

from itertools import islice
from typing import Any, Final

from windcity_arena.base import quote
from windcity_arena.game.board import INSURED, Board
from windcity_arena.game.events import INSURE, PLACE, RENEW, START
from windcity_arena.game.position import Position, inserted
from windcity_arena.game.values import IllegalMove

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


def closed_stretches(position: Position) -> list[int]:
    """The ranges of cells in which the seat may place no more houses, as a flat list of starts and stops."""
    board, homes = position.board, position.homes[position.asked]
    closed: list[int] = []
    counted = 0
    for strip in range(board.strips):
        start = board.beach + strip * board.strip_size
        stop = start + board.strip_size
        in_strip = on_beach = 0
        while counted < len(homes) and homes[counted] < stop:
            if homes[counted] < board.inland:
                on_beach += 1
            in_strip += 1
            counted += 1
        if in_strip < board.houses_per_strip:
            if strip == 0 and on_beach == board.max_beach:
                stop = board.inland
            elif strip == 0 and on_beach == 0 and in_strip == board.houses_per_strip - 1:
                start = board.inland
            else:
                continue
        closed.append(start)
        closed.append(stop)
    return closed


def _plots(position: Position) -> tuple[int, ...]:
    board, squares = position.board, position.squares
    edges = [board.beach, *closed_stretches(position), board.outside]
    plots: list[int] = []
    for edge in range(0, len(edges), 2):
        for cell in range(edges[edge], edges[edge + 1]):
            if squares[cell] == 0:
                plots.append(cell)
    return tuple(plots)


class FreeLand:
    """The free land cells during set-up. Keeping the list is much quicker than making it for every house."""

    def __init__(self, position: Position) -> None:
        board, squares = position.board, position.squares
        cells: list[Any] = board.cells
        self._numbers = [cell for cell in range(board.beach, board.outside) if squares[cell] == 0]
        self._cells = [cells[cell] for cell in self._numbers]

    def take(self, cell: int) -> None:
        place = self._count_before(cell)
        self._numbers.pop(place)
        self._cells.pop(place)

    def plots(self, position: Position) -> tuple[Any, ...]:
        """The options of a `place`, as `Cell`s."""
        cells, closed = self._cells, closed_stretches(position)
        if not closed:
            return tuple(cells)
        plots = cells[: self._count_before(closed[0])]
        closed.append(position.board.outside)
        for edge in range(1, len(closed), 2):
            if closed[edge] < closed[edge + 1]:
                plots.extend(cells[self._count_before(closed[edge]) : self._count_before(closed[edge + 1])])
        return tuple(plots)

    def _count_before(self, cell: int) -> int:
        low, high = 0, len(self._numbers)  # compiled, this is quicker than calling `bisect`
        while low < high:
            middle = (low + high) >> 1
            if self._numbers[middle] < cell:
                low = middle + 1
            else:
                high = middle
        return low


def _holds(options: tuple[Any, ...], answer: object) -> bool:
    """Whether the answer is one of the very objects that were offered, as it nearly always is."""
    for option in options:  # noqa: SIM110 (a generator is slower)
        if option is answer:
            return True
    return False


def as_tuple(answer: Any) -> tuple[Any, ...]:
    """A list or a NumPy array as the tuple that it equals."""
    if isinstance(answer, tuple):
        return answer
    items = answer.tolist() if hasattr(type(answer), "tolist") else answer
    if not isinstance(items, list):
        raise IllegalMove(f"{quote(answer)} is not one of the options")
    return tuple(items)


def pick_cell(answer: Any, options: tuple[Any, ...], board: Board) -> int:
    """The number of the cell that was answered. `options` holds `Cell`s."""
    cells: list[Any] = board.cells
    try:
        cell = board.numbers.get(as_tuple(answer), -1)
    except TypeError:  # it holds something that cannot be hashed
        cell = -1
    if cell < 0 or not _holds(options, cells[cell]):
        raise IllegalMove(f"{quote(answer)} is not one of the options")
    return cell


def pick_cells(answer: Any, options: tuple[Any, ...], board: Board) -> tuple[int, ...]:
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
    cells: tuple[int, ...] = ()
    for item in items:
        if isinstance(item, int):
            raise IllegalMove(f"{quote(answer)} is not a list of cells; for one house, answer [cell]")
        cell = pick_cell(item, options, board)
        if cell not in cells:
            cells = inserted(cells, cell)
    return cells


def pick_order(answer: Any, options: tuple[tuple[int, ...], ...]) -> tuple[int, ...]:
    if _holds(options, answer):
        return as_tuple(answer)
    try:
        return options[options.index(as_tuple(answer))]
    except ValueError:
        raise IllegalMove(f"{quote(answer)} is not one of the options") from None


def pick_plan(answer: Any, options: tuple[tuple[int, ...], ...]) -> tuple[int, ...]:
    """Like an order, but its actions may come in any order, or as a set."""
    if _holds(options, answer):
        return as_tuple(answer)
    try:
        actions = sorted(answer if isinstance(answer, set | frozenset) else as_tuple(answer))
        return options[options.index(tuple(actions))]
    except (TypeError, ValueError):
        raise IllegalMove(f"{quote(answer)} is not one of the options") from None
