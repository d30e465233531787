"""A bot's note on the decision that it is making, kept within its caps until the referee takes it."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import islice
from operator import index
from types import CodeType
from typing import Any

MAX_TEXT = 500
"""Characters in the note on one decision."""
MAX_CELLS = 100

_PENDING = "_windcity_note"


def add_note(bot: object, text: object, cells: Any) -> None:
    """Several calls in one decision make one note. What is no cell is left out: a note never costs a game."""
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


class UnlessTaken:
    """Makes a method of `Bot` invisible to a subclass that uses its name for something else.

    Bots are older than `Bot.note`. One may get a `note` from a mixin that is listed after `Bot`, declare it
    as a dataclass's field, or set it on first use after asking `hasattr`.
    """

    def __init__(self, method: Callable[..., None]) -> None:
        self._method = method

    def __set_name__(self, owner: type, name: str) -> None:
        self._owner, self._name = owner, name

    def __get__(self, bot: object, kind: type) -> Any:
        after = kind.__mro__[kind.__mro__.index(self._owner) + 1 :]
        if any(self._name in vars(base) for base in after):
            return getattr(super(self._owner, kind if bot is None else bot), self._name)
        if _sets_attribute(kind, self._name):
            raise AttributeError(f"{kind.__name__!r} object has no attribute {self._name!r}")
        return self._method.__get__(bot, kind)


@cache
def _sets_attribute(kind: type, name: str) -> bool:
    for base in kind.__mro__:
        with suppress(NameError):  # from Python 3.14, reading annotations evaluates them
            if name in getattr(base, "__annotations__", ()):
                return True
        codes = (getattr(member, "__code__", None) for member in vars(base).values())
        if any(isinstance(code, CodeType) and _stores(code, name) for code in codes):
            return True
    return False


def _stores(code: CodeType, name: str) -> bool:
    from dis import get_instructions

    steps = get_instructions(code) if name in code.co_names else ()
    return any(step.opname == "STORE_ATTR" and step.argval == name for step in steps)
