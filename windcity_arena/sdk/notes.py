"""A bot's note on the decision that it is making, kept within its caps until the referee takes it."""

from itertools import islice
from operator import index
from typing import Any

MAX_TEXT = 500
"""Characters in the note on one decision."""
MAX_CELLS = 100

_PENDING = "_windcity_note"


def add_note(bot: object, text: object, cells: Any) -> None:
    """Several calls in one decision make one note. Malformed cells are dropped, and are no fault."""
    note = vars(bot).setdefault(_PENDING, {"text": "", "cells": []})
    if len(note["text"]) <= MAX_TEXT:  # one character more shows the referee that it was cut
        note["text"] = "\n".join(filter(None, (note["text"], str(text))))[: MAX_TEXT + 1]
    if len(note["cells"]) < MAX_CELLS:
        note["cells"] = list(dict.fromkeys(note["cells"] + as_cells(cells)))[:MAX_CELLS]


def has_note(bot: object) -> bool:
    return _PENDING in bot.__dict__


def take_note(bot: object) -> dict[str, Any] | None:
    note: dict[str, Any] | None = vars(bot).pop(_PENDING, None)
    return note


def as_cells(cells: Any) -> list[tuple[int, int]]:
    """The cells among `cells`, which may also be a single one."""
    try:
        items = list(islice(cells, MAX_CELLS))
    except TypeError:
        return []
    return [cell] if (cell := _as_cell(items)) else [cell for item in items if (cell := _as_cell(item))]


def _as_cell(item: Any) -> tuple[int, int] | None:
    try:
        column, row = map(index, item)
    except (TypeError, ValueError):
        return None
    return (column, row) if 0 <= column < 2**16 and 0 <= row < 2**16 else None
