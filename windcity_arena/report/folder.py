"""A folder of generated files: replacing it whole, and reading a file of it."""

import ctypes
import os
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from windcity_arena.results import inside

Files = Iterable[tuple[str, bytes]]
"""Each file's address within the folder, with `/` between its parts, and its contents."""

_AT_FDCWD, _RENAME_EXCHANGE = -100, 2


def replace_folder(target: Path, files: Files, mode: int = 0o777) -> None:
    """The old folder stays until the new one is whole. The caller keeps other writers away."""
    new, old = target.with_name(f".{target.name}.new"), target.with_name(f".{target.name}.old")
    _remove(new)
    if old.is_dir() and not old.is_symlink() and not os.path.lexists(target):
        old.rename(target)  # the last writer was killed between its two renames
    _remove(old)
    try:
        new.mkdir(mode)
        for address, data in files:
            (new / address).parent.mkdir(parents=True, exist_ok=True)
            try:
                (new / address).write_bytes(data)
            except OSError as error:
                error.filename = str(target / address)
                raise
        if not _exchange(new, target):
            if os.path.lexists(target):
                target.rename(old)
            new.rename(target)
    finally:
        _remove(new)
    _remove(old)


def _exchange(one: Path, other: Path) -> bool:
    """Swaps two names in one step, so that a web server never finds the folder missing. Only Linux can."""
    renameat2 = getattr(ctypes.CDLL(None), "renameat2", None) if sys.platform == "linux" else None
    if renameat2 is None:
        return False
    return not renameat2(_AT_FDCWD, os.fsencode(one), _AT_FDCWD, os.fsencode(other), _RENAME_EXCHANGE)


def _remove(path: Path) -> None:
    """Removes links themselves, never what they lead to."""
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
    else:
        shutil.rmtree(path)


def read_published(folder: Path, address: str, most: int) -> bytes | None:
    """With LF for CRLF. None if it is no ordinary file of at most `most` bytes."""
    path = inside(folder, address)
    if not path.is_file() or path.stat().st_size > most:
        return None
    return path.read_bytes().replace(b"\r\n", b"\n")
