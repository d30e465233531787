"""What an entry may be called, so that every name in an arena means one bot."""

import hashlib
import os
import re
import unicodedata
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from windcity_arena.entries.catalogue import Catalogue, entries_in
from windcity_arena.entries.files import is_litter
from windcity_arena.entries.layout import LONE_SUFFIXES
from windcity_arena.inputs.errors import InputError
from windcity_arena.inputs.text import composed, fold, name_problem, quote

MAX_LENGTH = 60
_FILE_NAME = re.compile(r"[^\W_]([\w .+()-]*[\w+)])?")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_UNSAFE_IN_A_FILE_NAME = re.compile(r'[<>:"/\\|?*]')
_MAX_STEM_BYTES = 120
_RESERVED = {"human": "a person's seat in `windcity play`"} | dict.fromkeys(
    ("random", "greedy", "search"), "a built-in bot"
)


def team_name(typed: str, cure: str = "Choose another name.") -> str:
    """A team's name as it is kept: in any script and with any punctuation, composed, and singly spaced."""
    name = " ".join(composed(typed).split())
    if problem := name_problem(name):
        raise InputError(problem)
    if not any(unicodedata.category(character)[0] in "LNS" for character in name):
        raise InputError(f"{quote(name)} cannot name an entry: it has no letter, digit or symbol. {cure}")
    if re.search(r"^[/\\]|(^|[/\\])\.\.($|[/\\])", name):
        raise InputError(f"{quote(name)} cannot name an entry: it is a path. {cure}")
    if fold(name) in _RESERVED:
        raise InputError(f"The name {quote(name)} is taken by {_RESERVED[fold(name)]}. {cure}")
    return name


def same_name_key(name: str) -> str:
    """Equal for two spellings of one name: they differ in letter case, or in what cannot be seen."""
    if not name.isascii():
        name = unicodedata.normalize("NFKC", name)
        name = "".join(character for character in name if unicodedata.category(character) != "Cf")
    return " ".join(name.casefold().split())


def file_stem(name: str) -> str:
    """A name for a team's file or folder that is safe on every system, and no other team's.

    It is the team's name if that will do. Otherwise what is safe of it is followed by a hash of the whole.
    """
    stem = _UNSAFE_IN_A_FILE_NAME.sub("_", name).lstrip("._-~ ")
    stem = stem.encode()[:_MAX_STEM_BYTES].decode(errors="ignore").rstrip(". ")
    if stem == name and not _has_another_meaning(name):
        return name
    digest = hashlib.sha256(same_name_key(name).encode()).hexdigest()[:8]
    return f"{stem.replace('.', '_') or 'team'}-{digest}"


def _has_another_meaning(name: str) -> bool:
    is_special = name.casefold() == "bot" or _WINDOWS_DEVICE.fullmatch(name) or is_litter(name)
    return bool(is_special) or name.lower().endswith((*LONE_SUFFIXES, ".yaml", ".toml", ".mod"))


def without_py(name: str) -> str:
    return name[:-3] if name.lower().endswith(".py") else name


def check_file_name(name: str, cure: str) -> None:
    """Refuses a name that cannot be that of a file or folder in bots/ on every system."""
    if not _FILE_NAME.fullmatch(name) or len(name) > MAX_LENGTH or ".." in name:
        problem = (
            f"a name has up to {MAX_LENGTH} letters, digits, spaces and `_-+.()`, and starts with a letter "
            "or digit"
        )
    elif name.casefold() == "bot":
        problem = "a bot.py would turn all of bots/ into one entry"
    elif _WINDOWS_DEVICE.fullmatch(name) or is_litter(name) or without_py(name) != name:
        problem = "it has another meaning as a file's name"
    else:
        return
    raise InputError(f"{quote(name)} cannot name an entry: {problem}. {cure}")


def namesakes(bots: Path, name: str) -> list[Path]:
    """What `name` already means in the folder `bots`, whatever its letter case."""
    present = sorted(os.listdir(bots)) if bots.is_dir() else []
    return [bots / entry for entry in present if entry[0] != "_" and fold(without_py(entry)) == fold(name)]


def refuse_taken(
    names: Iterable[str], catalogue: Catalogue, bots: Path, cure: str, leaving: Collection[Path] = ()
) -> None:
    """Refuses a name that is in use, but not by the entries that are `leaving` the folder `bots`."""
    taken = {"human": "a person's seat in `windcity play`"}
    for offer in catalogue.installed():
        built_in = offer.entrant.kind == "builtin"
        taken[fold(offer.entrant.name)] = "a built-in bot" if built_in else "an installed bot"
    for path in entries_in(bots):
        if path not in leaving:
            taken.setdefault(fold(without_py(path.name)), str(path))
            with suppress(InputError):  # an entry that is broken offers no more names
                for offer in catalogue.in_entry(path):
                    taken.setdefault(fold(offer.entrant.name), f"a bot in {path}")
    for name in names:
        if fold(name) in taken:
            raise InputError(f"The name {quote(name)} is taken by {taken[fold(name)]}. {cure}")
