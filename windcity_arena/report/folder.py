"""A folder of generated files: replacing it whole, and comparing it with what it should hold."""

import ctypes
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from windcity_arena.base import is_litter
from windcity_arena.results import inside

Files = Iterable[tuple[str, bytes]]
"""Each file's address within the folder, with `/` between its parts, and its contents."""

_AT_FDCWD, _RENAME_EXCHANGE = -100, 2


def replace_folder(target: Path, files: Files) -> None:
    """The old folder stays until the new one is whole. The caller keeps other writers away."""
    new, old = target.with_name(f".{target.name}.new"), target.with_name(f".{target.name}.old")
    _remove(new)
    if old.is_dir() and not old.is_symlink() and not os.path.lexists(target):
        old.rename(target)  # the last writer was killed between its two renames
    _remove(old)
    try:
        new.mkdir()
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


class Comparison(NamedTuple):
    wrong: list[str]
    """The addresses of files that differ or are missing."""
    extra: list[str]


def compare_folder(folder: Path, files: Files) -> Comparison:
    """Line ends that git has turned into CRLF, and hidden files, make no difference."""
    expected, wrong = set(), []
    for address, data in files:
        expected.add(address)
        if read_published(folder, address, 2 * len(data)) != data.replace(b"\r\n", b"\n"):
            wrong.append(address)
    return Comparison(wrong, sorted(set(_addresses(folder)) - expected))


def read_published(folder: Path, address: str, most: int) -> bytes | None:
    """With LF for CRLF. None if it is no ordinary file of at most `most` bytes."""
    path = inside(folder, address)
    if not path.is_file() or path.stat().st_size > most:
        return None
    return path.read_bytes().replace(b"\r\n", b"\n")


def _addresses(folder: Path) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        links = [name for name in folders if os.path.islink(os.path.join(parent, name))]
        for name in names + links:
            if not is_litter(name):
                yield Path(parent, name).relative_to(folder).as_posix()
