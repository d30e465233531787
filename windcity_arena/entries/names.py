"""What an entry may be called, so that every name in an arena means one bot."""

import hashlib
import re
import unicodedata
from collections.abc import Collection, Iterable
from pathlib import Path

from pathvalidate import is_valid_filename, sanitize_filename

from windcity_arena.base import InputError, composed, fold, is_litter, name_problem, quote
from windcity_arena.entries.layout import LONE_SUFFIXES, visible_paths
from windcity_arena.entries.listing import entries_in, names_in
from windcity_arena.entries.loading import FIRST_BUILTINS, Loader

MAX_LENGTH = 60
_FILE_NAME = re.compile(r"[^\W_]([\w .+()-]*[\w+)])?")
_MAX_STEM_BYTES = 120
_RESERVED = {"human": "a person's seat in `windcity play`"} | dict.fromkeys(FIRST_BUILTINS, "a built-in bot")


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


def refuse_taken(
    names: Iterable[str], loader: Loader, bots: Path, cure: str, leaving: Collection[Path] = ()
) -> None:
    """Refuses a name that is in use, but not by the entries that are `leaving` the folder `bots`.

    None of the entries in `bots` is imported. A built-in bot that is newer than the first release takes no
    name, since a user's own bot may have had it first.
    """
    reserved = dict(_RESERVED)
    for offer in loader.from_packages():
        reserved.setdefault(fold(offer.entrant.name), "an installed bot")
    wanted = {same_name_key(name): name for name in names}
    for name in wanted.values():
        if fold(name) in reserved:
            raise InputError(f"The name {quote(name)} is taken by {reserved[fold(name)]}. {cure}")
    for entry in entries_in(bots):
        for used in map(same_name_key, () if entry in leaving else names_in(entry)):
            if used in wanted:
                raise InputError(f"The name {quote(wanted[used])} is taken by a bot in {entry}. {cure}")
