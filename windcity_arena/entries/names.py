"""What an entry may be called, so that every name in an arena means one bot."""

import os
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from windcity_arena.entries.catalogue import Catalogue, entries_in
from windcity_arena.entries.files import is_litter
from windcity_arena.inputs.errors import InputError
from windcity_arena.inputs.text import fold, quote

MAX_LENGTH = 60
_FILE_NAME = re.compile(r"[^\W_]([\w .+()-]*[\w+)])?")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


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
