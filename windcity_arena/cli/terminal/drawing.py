"""The board and a card as terminal text. Colour only repeats what the characters say."""

import sys
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

from rich.text import Text

from windcity_arena.base import printable
from windcity_arena.cli.terminal.output import console, say
from windcity_arena.game import Action, Card, Cell, House, View

LETTERS = "ABCDE"
"""What stands for each seat."""

_SEAT_STYLES = ("bold cyan", "bold magenta", "bold green", "bold yellow", "bold blue")
_STORM_STYLE = "bold red"
_LEGEND = """\
A B ... houses of seats 0, 1 ...   AA duplex   [A] insured   * station
@ stone   ^ v < > its path   x house lost   ~ sea   : beach   . land"""


def tell(prose: str) -> None:
    """Breaks its lines between words, in a terminal."""
    console().print(Text(printable(prose)), soft_wrap=not sys.stdout.isatty())


def show_legend(narrow: bool = False) -> None:
    say(_LEGEND.replace("[A] insured", "A# insured") if narrow else _LEGEND, dim=True)


def show_board(
    view: View, route: Sequence[Cell] = (), lost: Collection[Cell] = (), marks: Mapping[Cell, str] = {}
) -> None:
    console().print(Text("\n").join(board_lines(view, route, lost, marks)), soft_wrap=True)


def board_lines(
    view: View, route: Sequence[Cell], lost: Collection[Cell], marks: Mapping[Cell, str], narrow: bool = False
) -> list[Text]:
    """North is up. `route` is where the stone stood and then its path; it is drawn at the route's end.

    A cell takes 5 characters, or 3 on a `narrow` board, which also has no labels at its right.
    """
    width, size, gap = view.ruleset.board.width, 3 if narrow else 5, " " if narrow else "  "
    storm = {cell: _arrow(cell, following, width) for cell, following in pairwise(route)}
    storm |= dict.fromkeys(lost, "x")
    signs = {cell: (sign, _STORM_STYLE) for cell, sign in storm.items()}
    signs |= {cell: (mark, "") for cell, mark in marks.items() if cell not in lost}
    stone = route[-1] if route else view.stone
    if stone:
        signs[stone] = "@", _STORM_STYLE
    pieces = dict.fromkeys(view.stations, (" *", "bold"))
    pieces |= {
        cell: (_house(house, narrow), _SEAT_STYLES[house.owner]) for cell, house in view.houses.items()
    }

    lines = []
    for row in range(view.rows, -1, -1):
        ground, ground_style, label = _terrain(view, row)
        line = Text().append(f"{row:>{2 if narrow else 3}}{gap}", "dim")
        for column in range(width):
            piece, style = pieces.get(Cell(column, row), (" ", ""))
            bare = (ground, ground_style) if piece == " " else ("", "")
            sign, sign_style = signs.get(Cell(column, row), bare)
            if len(piece) + len(sign) > size:
                piece = piece.strip()[: size - 1] if sign == "@" else piece.strip()
            line.append(piece, style).append(sign.ljust(size)[: size - len(piece)], sign_style)
        lines.append(line if narrow else line.append(label, "dim"))
    numbers = "".join(f"{column:>2}".ljust(size) for column in range(width))
    return [*lines, Text(" " * size + numbers.rstrip(), "dim")]


def _terrain(view: View, row: int) -> tuple[str, str, str]:
    """A row's character, its style and its label."""
    board = view.ruleset.board
    if row == view.rows:
        return " ", "", "outside"
    if row < board.sea_rows:
        return "~", "blue", "sea"
    if row == board.sea_rows:
        return ":", "yellow", "strip 1, beach"
    return ".", "dim", f"strip {(row - board.sea_rows) // board.strip_rows + 1}"


def _house(house: House, narrow: bool) -> str:
    letters = LETTERS[house.owner] * (2 if house.duplex else 1)
    if not house.insured:
        return f" {letters}"
    return f"{letters}#".rjust(3) if narrow else f"[{letters}]"


def _arrow(cell: Cell, following: Cell, width: int) -> str:
    if following.row != cell.row:
        return "^" if following.row > cell.row else "v"
    return ">" if following.column == (cell.column + 1) % width else "<"


def seat_names(bots: Sequence[str]) -> list[str]:
    """With their letters, which also tell two bots of one name apart."""
    return [f"{bot} ({LETTERS[seat]})" for seat, bot in enumerate(bots)]


def cell_text(cell: Sequence[int]) -> str:
    return f"{cell[0]},{cell[1]}"


def action_text(action: Action) -> str:
    return f"{action.do} {action.steps}" if action.steps else action.do


def card_text(card: Card) -> str:
    actions = (f"({n}) {action_text(action)} ${action.price}" for n, action in enumerate(card.actions, 1))
    return f"Card {card.id}: {'  '.join(actions)}"
