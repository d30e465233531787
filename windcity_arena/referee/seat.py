"""The interface between the referee and a player: a bot, in or outside this process, or a person."""

from collections.abc import Sequence
from typing import Any

from windcity_arena.base import Note, printable, shorten
from windcity_arena.game import Decision, Game, lines_so_far
from windcity_arena.referee.job import Usage
from windcity_arena.sdk import MAX_TEXT, as_cells

MAX_NOTES_SIZE = 64 * 1024
"""Of one seat's notes in one game: the bytes of their text, and what the two constants below add."""
_NOTE_SIZE, _CELL_SIZE = 64, 8


class Seat:
    notes: Sequence[Note] = ()
    """The bot's remarks so far."""

    def __init__(self) -> None:
        self.usage = Usage()

    def ask(self, game: Game, decision: Decision) -> Any:
        """The answer, not yet checked. Raises `Fault` if there is none."""
        raise NotImplementedError

    def close(self) -> str:
        """Ends the bot and returns what it printed. It may be called more than once."""
        return ""


class NoteKeeper:
    """Checks the notes that one seat sends, and keeps them up to a cap."""

    def __init__(self) -> None:
        self.notes: list[Note] = []
        self._room = MAX_NOTES_SIZE

    def add(self, sent: Any, game: Game, decision: Decision) -> None:
        """`sent` is text, or has `text` and `cells`. Anything else is ignored, and is no fault."""
        text, cells = (sent.get("text"), sent.get("cells")) if isinstance(sent, dict) else (sent, None)
        if self._room < 0:
            return
        text = text[: 2 * MAX_TEXT].replace("\r\n", "\n").replace("\t", " ") if isinstance(text, str) else ""
        text = shorten(printable(text, keep="\n").strip(), MAX_TEXT)
        width, rows = game.ruleset.board.width, game.view(decision.seat).rows
        marked = tuple(dict.fromkeys(cell for cell in as_cells(cells) if cell[0] < width and cell[1] <= rows))
        if not text and not marked:
            return
        self._room -= _NOTE_SIZE + len(text.encode()) + _CELL_SIZE * len(marked)
        if self._room < 0:
            text, marked = "[the rest of this bot's notes are left out]", ()
        self.notes.append(Note(game.turn, decision.kind, lines_so_far(game) + 2, text, marked))
