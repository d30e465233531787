"""Which files and folders are entries, told from their names alone."""

import os
from pathlib import Path

from windcity_arena.entries.files import is_litter

COMMAND_FILE = "bot.yaml"
PYTHON_FILE = "bot.py"
PROJECT_FILES = ("Cargo.toml", "go.mod")
NOTEBOOK = ".ipynb"
SOURCE_SUFFIXES = (".c", ".cpp", ".rs", ".go", ".java", ".js")
LONE_SUFFIXES = (".py", NOTEBOOK, *SOURCE_SUFFIXES)
WHAT_AN_ENTRY_IS = (
    f"An entry is one source file ({', '.join(LONE_SUFFIXES)}), or a folder with a {PYTHON_FILE}, "
    f"{COMMAND_FILE}, Cargo.toml or go.mod at its top. `windcity submit` finds the bot in an archive or "
    "in another folder."
)


def is_entry(path: Path) -> bool:
    if os.path.isdir(path):
        return any(os.path.isfile(path / name) for name in (PYTHON_FILE, COMMAND_FILE, *PROJECT_FILES))
    return path.suffix.lower() in LONE_SUFFIXES and os.path.isfile(path)


def is_self_evident(entry: Path) -> bool:
    """Whether an entry is plainly meant as one. A lone `.c` file or notebook may just be lying about."""
    return entry.suffix.lower() == ".py" or os.path.isdir(entry)


def entry_stem(entry: Path) -> str:
    """A folder's name, or a file's without its suffix."""
    return entry.name if os.path.isdir(entry) else entry.stem


def visible_paths(folder: Path) -> list[Path]:
    """What a folder of entries holds, sorted, but for litter and drafts, whose names start with `_`."""
    try:
        names = os.listdir(folder)
    except OSError:
        return []
    return [folder / name for name in sorted(names) if not is_litter(name) and not name.startswith("_")]
