"""Lays a question out: one part below another in a tall terminal, and beside the board in a small one."""

import shutil
import sys
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from rich.text import Text

from windcity_arena.base import printable
from windcity_arena.cli.human.questions import Question
from windcity_arena.cli.terminal.drawing import board_lines, show_board, show_legend, tell
from windcity_arena.cli.terminal.output import console, say, show_table
from windcity_arena.game import Cell, View

LastMove = tuple[list[Cell], list[Cell]]

_LINES_BELOW_BOARD = 38  # what a plan from a card of five actions takes in the tall layout
_NARROWEST_PANEL = 26
_SHORTEST_PANEL = 17


def screen_for(question: Question, status: str, news: list[str], last_move: LastMove) -> "TallScreen":
    return (SmallScreen if _is_small(question.view) else TallScreen)(question, status, news, last_move)


def show_help(view: View) -> None:
    show_legend(narrow=_is_small(view))
    say("Enter takes the suggestion in brackets. Also: board, options, news, help, quit.", dim=True)


def _terminal_size() -> tuple[int, int]:
    """Columns and lines. A pipe has no limit."""
    return shutil.get_terminal_size() if sys.stdout.isatty() else (1000, 1000)


def _panel_width(view: View) -> int:
    return _terminal_size()[0] - 3 * view.ruleset.board.width - 6


def _is_small(view: View) -> bool:
    return _terminal_size()[1] < view.rows + _LINES_BELOW_BOARD and _panel_width(view) >= _NARROWEST_PANEL


class TallScreen:
    def __init__(self, question: Question, status: str, news: list[str], last_move: LastMove) -> None:
        self._question = question
        self._status = status
        self._news = news
        self._last_move = last_move

    def show(self) -> None:
        self.show_news()
        self.show_board()
        say(self._status, bold=True)
        self.show_options()
        say(self._question.how, dim=True)

    def show_news(self) -> None:
        for line in self._news:
            tell(line)

    def show_board(self) -> None:
        show_board(self._question.view, *self._last_move, self._question.marks)

    def show_options(self) -> None:
        for sentence in self._question.sentences():
            tell(sentence)
        choices = self._question.choices()
        if choices.rows:
            show_table(choices.titles, choices.rows, left=choices.left)

    def show_more(self) -> None:
        self.show_options()

    def show_request(self) -> None:
        """What the question was last asked to show."""
        if preview := self._question.preview:
            show_board(self._question.view, preview.route, preview.lost)
            say(preview.words)
        else:
            self.show_options()

    def show_slip(self, message: str) -> None:
        say(message, fg="yellow")


class SmallScreen(TallScreen):
    """The board, the question and the prompt fit 80 by 24 together. Long lists of options come in pages."""

    _first = 0
    _following = 0
    """The indexes of the first option on this page and on the next."""

    def show(self) -> None:
        self.show_news()
        self._draw(spare=len(_wrapped(self._news, _terminal_size()[0])))

    def show_board(self) -> None:
        self._draw()

    def show_options(self) -> None:
        self._first = 0
        self._draw()

    def show_more(self) -> None:
        self._first = self._following
        self._draw()

    def show_request(self) -> None:
        if preview := self._question.preview:
            self._draw(preview.words, move=(preview.route, list(preview.lost)))
        else:
            self.show_options()

    def show_slip(self, message: str) -> None:
        self._draw(message.removesuffix(self._question.how).strip() or message)

    def _draw(self, remark: str = "", move: LastMove | None = None, spare: int = 0) -> None:
        """It leaves up to `spare` lines of the screen to what was printed before, if it can."""
        question, width, room = self._question, _panel_width(self._question.view), _terminal_size()[1] - 1
        board = board_lines(question.view, *(move or self._last_move), question.marks, narrow=True)
        height = min(room, max(len(board), _SHORTEST_PANEL, room - spare))
        head = _wrapped([self._status], width, "bold") + _wrapped(question.sentences(), width)
        foot = _wrapped([remark], width, "yellow") + _wrapped([question.hint], width, "dim")
        panel = head + self._options(height - len(head) - len(foot), width) + foot
        for left, right in zip_longest(board, panel, fillvalue=Text()):
            line = left + " " * (3 * question.view.ruleset.board.width + 5 - len(left)) + right
            line.rstrip()
            console().print(line, soft_wrap=True)

    def _options(self, room: int, width: int) -> list[Text]:
        options = [_option(line, width) for line in self._question.choices().lines]
        if sum(map(len, options)) <= room:
            return [line for option in options for line in option]
        page, end = [*options[self._first]], self._first + 1
        while end < len(options) and len(page) + len(options[end]) < room:
            page += options[end]
            end += 1
        self._following = end % len(options)
        return [*page, Text(f"{self._first + 1}-{end} of {len(options)}. Type `more`.", "dim")]


def _wrapped(paragraphs: Iterable[str], width: int, style: str = "") -> list[Text]:
    texts = [Text(printable(paragraph), style) for paragraph in paragraphs if paragraph]
    return [line for text in texts for line in text.wrap(console(), width)]


def _option(line: str, width: int) -> Sequence[Text]:
    """Its first 6 characters say what to type, and the rest wraps beside them."""
    rest = _wrapped([line[6:]], width - 6)
    return [
        Text().append(line[:6] if number == 0 else " " * 6, "bold") + part for number, part in enumerate(rest)
    ]
