"""The libraries that a Python entry imports, as far as its source shows without running it."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from windcity_arena.base import InputError, entry_files

_MOST_BYTES = 2**20
# Patterns and not `ast`: this is a stranger's text, and it may be written for a newer Python than this one.
_IMPORT = re.compile(
    r"^[ \t]*(?:try:[ \t]*)?(?:from[ \t]+([\w.]+)[ \t]+import\b[ \t]*(\([\w\s,]*|[\w \t,]*)"
    r"|import[ \t]+([\w. \t,]+))",
    re.MULTILINE,
)
_NEVER_RUN_IN_A_GAME = re.compile(
    r"^if (?:__name__ *==|(?:typing\.)?TYPE_CHECKING).*\n(?:[ \t#].*\n|\n)*", re.MULTILINE
)


def imported_libraries(source: Path) -> set[str]:
    """Top-level modules, beyond the standard library and the arena, that a bot's file or folder imports.

    In a folder it follows imports from `bot.py`, so the author's tests and training scripts do not count.
    """
    try:
        files = entry_files(source)
    except InputError:  # whoever plays the entry reports that
        return set()
    own: dict[str, list[Path]] = {}
    for name, path in files.items():
        if name.endswith(".py"):
            for part in Path(name).with_suffix("").parts:
                own.setdefault(part, [])
            own[path.parent.name if path.stem == "__init__" and "/" in name else path.stem].append(path)
    unread = [files[name] for name in ("", "bot.py") if name in files]
    seen, libraries = set(unread), set()
    while unread:
        for top, names in _imports(unread.pop()):
            libraries.add(top)
            reached = {path for name in names for path in own.get(name, ())} - seen
            seen |= reached
            unread += reached
    known = own.keys() | sys.stdlib_module_names | {"windcity_arena"}
    return {name for name in libraries - known if name.isidentifier() and len(name) <= 60}


def _imports(path: Path) -> Iterator[tuple[str, list[str]]]:
    """For each import: its top-level module ("" if it is relative), and every name in it."""
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            text = _NEVER_RUN_IN_A_GAME.sub("", file.read(_MOST_BYTES) + "\n")
    except OSError:
        return
    for package, members, modules in _IMPORT.findall(text):
        if package:
            yield package.partition(".")[0], re.findall(r"\w+", f"{package} {members}")
        for words in map(str.split, modules.split(",")):
            if len(words) == 1 or words[1:2] == ["as"]:  # else it is prose in a docstring
                yield words[0].partition(".")[0], words[0].split(".")
