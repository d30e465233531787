"""Guards for what a command writes: it overwrites no file of another kind, and makes no second arena."""

import os
from collections.abc import Callable
from pathlib import Path

from windcity_arena.base import InputError, write_whole


def prepare_file(path: Path, flag: str, kind: str, is_of_kind: Callable[[Path], bool]) -> None:
    """Refuses a path that cannot or should not be written. Call it first, so that no work is wasted."""
    if path.is_dir():
        raise InputError(f"{path}: this is a folder. Give {flag} a file's name.")
    if path.is_file() and path.stat().st_size and not is_of_kind(path):
        raise InputError(f"{path}: this file is not {kind}, so it is not overwritten. Give another {flag}.")
    path.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(f"{path}: cannot be written. Give another {flag}.")


def is_a_page(path: Path) -> bool:
    """Whether an existing file may be overwritten with a web page."""
    with open(path, "rb") as file:
        start = file.read(2)
    is_a_log = start in (b'{"', b"\x1f\x8b")
    return start[:1] == b"<" or (path.suffix.lower() in (".html", ".htm") and not is_a_log)


def write_file(path: Path, data: bytes) -> None:
    if path.is_symlink() or (path.exists() and not path.is_file()):  # such as /dev/stdout
        path.write_bytes(data)
    else:
        write_whole(path, data)


def is_in_a_subfolder() -> bool:
    """Whether the working folder is an arena's `bots/`, `configs/` or `results/`."""
    is_part = Path.cwd().name in ("bots", "configs", "results")
    return is_part and Path("../bots").is_dir() and Path("../configs").is_dir()


def refuse_a_second_bots_folder() -> None:
    if is_in_a_subfolder() and not Path("bots").is_dir():
        raise InputError(f"This is the arena's {Path.cwd().name}/. Run the command in the arena: `cd ..`.")
