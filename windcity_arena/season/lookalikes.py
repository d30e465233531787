"""Refuses a new team's name if a reader could take it for another's, or could not see it at all.

This is stricter than `same_name_key`, which decides when two spellings are one team. Stored journals depend
on that, while this applies only to a name that is being chosen.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

from windcity_arena.base import InputError, quote
from windcity_arena.builtin import windcity_bots

_ORGANISER = ("Organiser", "Organizer", "Organisers", "Organizers", "The organiser", "The organizer")
# Beside the format characters: Unicode's other "default ignorable" ones, which are drawn as nothing.
_INVISIBLE = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2065\u3164\ufe00-\ufe0f\uffa0\ufff0-\ufff8"
    "\U000e0000-\U000e0fff]"
)
_BLANK = re.compile("[\u2800\ufffc\U0001d159]")


class TakenNames:
    """Those given, which are of teams and house bots, and those of the built-in bots and the organiser."""

    def __init__(self, names: Iterable[str]) -> None:
        self._by_shape = {
            shape: name for name in (*_ORGANISER, *windcity_bots(), *names) for shape in _shapes(name)
        }

    def take(self, name: str) -> None:
        """Adds a new team's name, or raises `InputError`."""
        if not any(unicodedata.category(character)[0] in "LNS" for character in _visible(name)):
            raise InputError(f"The name {name!a} looks like nothing. Choose one that can be read.")
        for other in filter(None, map(self._by_shape.get, _shapes(name))):
            raise InputError(f"{quote(name)} looks too much like {quote(other)}. Choose another name.")
        self._by_shape |= dict.fromkeys(_shapes(name), name)


@lru_cache(maxsize=2**14)
def _shapes(name: str) -> tuple[str, ...]:
    """It has several, since a capital and its small letter may resemble different things, as in `Ii`."""
    text = _visible(name)
    in_latin = "".join(character if character.isascii() else _skeleton(character) for character in text)
    return tuple(_skeleton(each.casefold()).casefold() for each in (text, in_latin, _skeleton(text)))


def _visible(name: str) -> str:
    text = _BLANK.sub(" ", _INVISIBLE.sub("", unicodedata.normalize("NFKD", name)))
    return " ".join(_without_format(text).split())


def _without_format(text: str) -> str:
    return "".join(character for character in text if unicodedata.category(character) != "Cf")


def _skeleton(text: str) -> str:
    """As in Unicode Technical Standard 39: each character is replaced by the one that it resembles."""
    return unicodedata.normalize("NFD", text.translate(_prototypes()))


@cache
def _prototypes() -> dict[int, str]:
    from confusable_homoglyphs.confusables import confusables_data

    # The data has each pair in both directions, and a prototype is the side that has more look-alikes.
    prototypes = {}
    for listed, alike in confusables_data.items():
        character, other = _without_format(listed), alike[0]["c"]
        is_prototype = len(alike) > 1 or (len(confusables_data[other]) == 1 and listed < other)
        if len(character) == 1 and not is_prototype:
            prototypes[ord(character)] = _without_format(other)
    return prototypes
