"""Which files and folders are entries, told from their names alone."""

import os
import re
from pathlib import Path

from windcity_arena.base import is_litter
from windcity_arena.building import PROJECT_FILES, SOURCE_SUFFIXES

COMMAND_FILE = "bot.yaml"
PYTHON_FILE = "bot.py"
NOTEBOOK = ".ipynb"
LONE_SUFFIXES = (".py", NOTEBOOK, *SOURCE_SUFFIXES)
ARCHIVE_SUFFIX = re.compile(r"(\.tar)?\.(zip|tar|tgz|gz|bz2|xz|rar|7z)$", re.IGNORECASE)
WHAT_AN_ENTRY_IS = (
    f"An entry is one source file or notebook, or a folder with a {PYTHON_FILE}, "
    f"{COMMAND_FILE}, Cargo.toml or go.mod at its top. `windcity submit` finds the bot in an archive or "
    "in another folder."
)


def is_entry(path: Path) -> bool:
    if os.path.isdir(path):
        return any(os.path.isfile(path / name) for name in (PYTHON_FILE, COMMAND_FILE, *PROJECT_FILES))
    return path.suffix.lower() in LONE_SUFFIXES and os.path.isfile(path)


def is_self_evident(entry: Path) -> bool:
    """Whether an entry is plainly meant as one. A lone `.c` file or a Cargo project may be a tool."""
    if os.path.isdir(entry):
        return os.path.isfile(entry / PYTHON_FILE) or os.path.isfile(entry / COMMAND_FILE)
    return entry.suffix.lower() == ".py"


def entry_stem(entry: Path) -> str:
    """A folder's name, or a file's without its suffix."""
    return entry.name if os.path.isdir(entry) else entry.stem


def without_suffix(file_name: str) -> str:
    """`gale`, for `gale.py`, `gale.py.txt` and `gale.tar.gz` alike."""
    if ARCHIVE_SUFFIX.search(file_name):
        file_name = ARCHIVE_SUFFIX.sub("", file_name)
    elif not file_name.lower().removesuffix(".txt").endswith(LONE_SUFFIXES):
        return os.path.splitext(file_name)[0]
    elif file_name.lower().endswith(".txt"):
        file_name = file_name[: -len(".txt")]
    return os.path.splitext(file_name)[0] if file_name.lower().endswith(LONE_SUFFIXES) else file_name


def visible_paths(folder: Path) -> list[Path]:
    """What a folder of entries holds, sorted, but for litter and drafts, whose names start with `_`."""
    try:
        names = os.listdir(folder)
    except OSError:
        return []
    return [folder / name for name in sorted(names) if not is_litter(name) and not name.startswith("_")]
