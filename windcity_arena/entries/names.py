"""What an entry may be called, so that every name in an arena means one bot."""

import hashlib
import re
import unicodedata
from pathlib import Path

from pathvalidate import is_valid_filename, sanitize_filename

from windcity_arena.base import InputError, composed, fold, is_litter, name_problem, quote
from windcity_arena.builtin import windcity_bots
from windcity_arena.entries.layout import LONE_SUFFIXES, visible_paths

MAX_LENGTH = 60
_FILE_NAME = re.compile(r"[^\W_]([\w .+()-]*[\w+)])?")
_MAX_STEM_BYTES = 120


def team_name(typed: str, cure: str = "Choose another name.") -> str:
    """A team's name as it is kept: in any script and with any punctuation, composed, and singly spaced."""
    name = " ".join(composed(typed).split())
    if problem := name_problem(name):
        raise InputError(problem)
    if not any(unicodedata.category(character)[0] in "LNS" for character in name):
        raise InputError(f"{quote(name)} cannot name an entry: it has no letter, digit or symbol. {cure}")
    if re.search(r"^[/\\]|(^|[/\\])\.\.($|[/\\])", name):
        raise InputError(f"{quote(name)} cannot name an entry: it is a path. {cure}")
    refuse_reserved(name, cure)
    return name


def refuse_reserved(name: str, cure: str) -> None:
    """No entry may be called `human`, or as a built-in bot is."""
    owners = {"human": "a person's seat in `windcity play`"} | dict.fromkeys(
        windcity_bots(), "a built-in bot"
    )
    if owner := owners.get(fold(same_name_key(name))):
        raise InputError(f"The name {quote(name)} is taken by {owner}. {cure}")


def same_name_key(name: str) -> str:
    """Equal for two spellings of one name: they differ in letter case, or in what cannot be seen."""
    if not name.isascii():
        name = unicodedata.normalize("NFKC", name)
        name = "".join(character for character in name if unicodedata.category(character) != "Cf")
    return " ".join(name.casefold().split())


def file_stem(name: str) -> str:
    """A name for a team's file or folder that is safe on every system, and that no other team gets.

    It is the team's name if that will do. Otherwise it is the safe part, followed by a hash of the name.
    """
    stem = sanitize_filename(name, "_", reserved_name_handler=lambda error: error.reserved_name).lstrip(
        "._-~ "
    )
    stem = stem.encode()[:_MAX_STEM_BYTES].decode(errors="ignore").rstrip(". ")
    if stem == name and not _has_another_meaning(name):
        return name
    digest = hashlib.sha256(same_name_key(name).encode()).hexdigest()[:8]
    return f"{stem.replace('.', '_') or 'team'}-{digest}"


def _has_another_meaning(name: str) -> bool:
    is_special = name.casefold() == "bot" or not is_valid_filename(name) or is_litter(name)
    return bool(is_special) or name.lower().endswith((*LONE_SUFFIXES, ".yaml", ".toml", ".mod"))


def without_py(name: str) -> str:
    return name[:-3] if name.lower().endswith(".py") else name


def check_file_name(name: str, cure: str) -> None:
    """Refuses a name for a new bot that would not do as a file's name on every system, or in a shell."""
    letters = "".join(character for character in name if unicodedata.category(character)[0] != "M")
    if not _FILE_NAME.fullmatch(letters) or len(name) > MAX_LENGTH or ".." in name:
        problem = (
            f"a name has up to {MAX_LENGTH} letters, digits, spaces and `_-+.()`, and starts with a letter "
            "or digit"
        )
    elif name.casefold() == "bot":
        problem = "a bot.py would turn all of bots/ into one entry"
    elif not is_valid_filename(name) or is_litter(name) or without_py(name) != name:
        problem = "it has another meaning as a file's name"
    else:
        return
    raise InputError(f"{quote(name)} cannot name an entry: {problem}. {cure}")


def namesakes(bots: Path, name: str) -> list[Path]:
    """What a command line's `name` could mean in the folder `bots`, whatever its case, `_` and `-`."""
    return [path for path in visible_paths(bots) if fold(without_py(path.name)) == fold(name)]
