"""Turns what a bot's method did, an answer or an exception, into plain data for the referee."""

import errno
import math
import os
import traceback
from collections.abc import Sequence
from itertools import islice
from typing import Any

from windcity_arena.base import printable, quote
from windcity_arena.game import MAX_ANSWER
from windcity_arena.sdk.loader import PluginError

MAX_DETAIL = 16_000
_ARENA = os.path.dirname(os.path.dirname(__file__))
_HIDDEN_FRAMES = (
    "<frozen importlib",
    *(os.path.join(_ARENA, name) for name in ("sdk", "referee", "sandbox")),
)


class NotData(Exception):
    """The answer cannot be any option."""


def as_offered(answer: Any, options: Sequence[Any]) -> list[Any] | None:
    """A faster `as_data` for an answer made of the very objects that were offered; None for any other."""
    if type(answer) is list or (type(answer) is tuple and not answer):
        if not answer:
            return []
        if len(answer) <= 16 and set(map(id, options)).issuperset(map(id, answer)):
            return list(map(list, answer))
    elif id(answer) in map(id, options):
        return list(answer)
    return None


def as_data(kind: str, answer: Any) -> Any:
    """A bounded copy of the answer. Reading it can run the bot's code, as a generator does."""
    if kind in ("renew", "insure") and hasattr(answer, "__iter__") and not isinstance(answer, str | bytes):
        return [_plain(item, 1) for item in islice(answer, MAX_ANSWER + 1)]
    if kind == "plan" and isinstance(answer, set | frozenset):
        return _plain(list(answer), 1)
    return _plain(answer, 2)


def _plain(value: Any, depth: int) -> Any:
    if isinstance(value, int):
        if abs(value) < 2**53:
            return value
        raise NotData("a number in the answer is far too large")
    if isinstance(value, tuple | list):
        if depth > 0 and len(value) <= 16:
            return [_plain(item, depth - 1) for item in value]
    elif value is None or (isinstance(value, float) and math.isfinite(value)):
        return value
    elif hasattr(value, "tolist"):  # a NumPy array or number
        return _plain(value.tolist(), depth)
    raise NotData(f"{quote(value)} is not one of the options")


def describe_failure(error: BaseException) -> tuple[str, str]:
    """The fault's reason, and what the bot's author needs in order to mend it."""
    if isinstance(error, NotData):
        return "illegal", f"{error}."
    if isinstance(error, PluginError):
        return "crash", printable(str(error))
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(_HIDDEN_FRAMES)]
    text = printable("".join(report.format()), keep="\n\t")
    if len(text) > MAX_DETAIL:
        text = f"{text[: MAX_DETAIL // 2]}\n[...]\n{text[-MAX_DETAIL // 2 :]}"
    no_memory = isinstance(error, MemoryError) or (isinstance(error, OSError) and error.errno == errno.ENOMEM)
    return "memory" if no_memory else "crash", f"the bot raised {type(error).__name__[:100]}.\n{text}"
