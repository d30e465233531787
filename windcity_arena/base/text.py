"""Small tools for text that someone else wrote."""

import json
import re
from collections.abc import Iterable
from typing import Any

# Control characters, line and paragraph separators, direction overrides and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str, keep: str = "") -> str:
    """`text` with everything that could steer a terminal written as an escape, but for `keep`."""

    def escape(match: re.Match[str]) -> str:
        return match[0] if match[0] in keep else match[0].encode("unicode_escape").decode()

    return _UNPRINTABLE.sub(escape, text)


def shorten(text: str, most: int = 80) -> str:
    return text if len(text) <= most else text[: most - 3] + "..."


def quote(value: object) -> str:
    """A value as it should appear in a message: quoted, short and harmless."""
    try:
        text = repr(value)
    except Exception:  # an enormous integer, deep nesting, or a bot's own class
        text = f"<{type(value).__name__}>"
    return printable(shorten(text))


def composed(text: str) -> str:
    """With each accent joined to its letter. macOS can part them, in text that looks the same."""
    if text.isascii():
        return text
    from unicodedata import normalize

    return normalize("NFC", text)


def fold(word: str) -> str:
    """The form in which `Round Robin`, `round_robin` and `round-robin` are one word."""
    return re.sub(r"[\s_-]+", "", composed(word)).casefold()


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest right word, or else lists them."""
    from difflib import get_close_matches

    by_fold = {fold(name): name for name in known}
    if nearest := get_close_matches(fold(word[:200]), by_fold, n=1):
        return f"Did you mean {quote(by_fold[nearest[0]])}?"
    return f"Choose from: {printable(shorten(', '.join(by_fold.values()), 400))}."


def count(number: int, noun: str, plural: str = "") -> str:
    """`1 game`, `1,200 games`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def name_list(names: Iterable[str], joint: str = ", ") -> str:
    """With quotation marks around a name such as `Adams, Amy`, which would otherwise read as two."""
    return joint.join(f'"{name}"' if re.search(r"[,;:&]| and ", name) else name for name in names)


MAX_NAME = 100


def name_problem(name: object) -> str | None:
    """Why this cannot be an entrant's name, with the cure; None if it can."""
    if not isinstance(name, str) or not name.strip():
        return f"{quote(name)} is no name. Use some text."
    if len(name) > MAX_NAME:
        return f"{quote(name)} is too long. Use at most {MAX_NAME} characters."
    if printable(name) != name:
        return f"{quote(name)} has a control character. Remove it."
    return None


def refuse_repeated_keys(text: str | bytes) -> None:
    """Raises `ValueError` if an object has a key twice. Readers differ on which value they take."""
    json.loads(text, object_pairs_hook=_check_keys)


def _check_keys(pairs: list[tuple[str, Any]]) -> None:
    if len(dict(pairs)) < len(pairs):
        seen = set()
        for key, _ in pairs:
            if key in seen:
                raise ValueError(f"the key {quote(key)} is repeated")
            seen.add(key)
