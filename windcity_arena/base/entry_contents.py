"""The files of an entry: which they are, their hash, and copying them."""

import hashlib
import os
import stat
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from windcity_arena.base.errors import ArenaError, InputError
from windcity_arena.base.text import printable

MAX_FILES = 10_000
MAX_BYTES = 256 * 2**20
MAX_DEPTH = 40
_LITTER = ("__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini")


def is_litter(name: str) -> bool:
    """Whether a file or folder is no part of an entry: a cache, or hidden, as `.git` and `.env` are."""
    return name.startswith(".") or name in _LITTER


def entry_files(source: Path, list_folder: Callable[[Path], list[str]] = os.listdir) -> dict[str, Path]:
    """An entry's files by their path within it, sorted. A one-file entry has just the key `""`."""
    files: dict[str, Path] = {}
    pending, size, seen = [("", source)], 0, 0
    while pending:
        name, path = pending.pop()
        try:
            status = os.lstat(path)
            inner = list_folder(path) if stat.S_ISDIR(status.st_mode) else None
        except OSError as error:
            raise _unreadable(path, error) from error
        if inner is not None:
            pending += [(f"{name}/{part}".lstrip("/"), path / part) for part in inner if not is_litter(part)]
        elif stat.S_ISREG(status.st_mode):
            files[name] = path
            size += status.st_size
        else:
            raise InputError(
                f"{path}: an entry cannot hold links or devices. Put the real file in its place."
            )
        if printable(path.name) != path.name or "\\" in name:
            raise InputError(f"{path}: the name has a backslash, or is not printable UTF-8. Rename it.")
        seen += 1
        if seen > MAX_FILES or size > MAX_BYTES or name.count("/") > MAX_DEPTH:
            raise InputError(
                f"{source}: an entry may have {MAX_FILES:,} files and folders, {MAX_DEPTH} deep, and "
                f"{MAX_BYTES // 2**20} MB. Remove what the bot does not need."
            )
    return dict(sorted(files.items()))


def hash_entry(source: Path) -> str:
    """A file's SHA-256. For a folder, that of what `sha256sum` prints for its files, sorted by path."""
    hashes = {name: _hash_file(path) for name, path in entry_files(source).items()}
    if "" in hashes:
        return hashes[""]
    return hashlib.sha256(
        "".join(f"{digest}  {name}\n" for name, digest in hashes.items()).encode()
    ).hexdigest()


def _hash_file(path: Path) -> str:
    try:
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise _unreadable(path, error) from error


def copy_checked(source: Path, target: Path, sha256: str | None, executable: bool = False) -> None:
    """Copies an entry, for its owner's eyes only, and makes sure that the copy has the hash `sha256`.

    A command's files are made `executable`, since archives lose that.
    """
    if source.is_dir():
        target.mkdir(0o700, parents=True, exist_ok=True)
    copy_files(entry_files(source), target)
    for path in (target, *target.rglob("*")):
        path.chmod(0o700 if executable or path.is_dir() else 0o600)
    if hash_entry(target) != sha256:
        raise ArenaError(f"{source} has changed since it was first read. Run the command again.")


def copy_files(files: Mapping[str, Path], target: Path) -> None:
    """Copies each file to its key's place under `target`. An error names the side that failed."""
    for name, path in files.items():
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(target / name, "wb") as copy:
                copy.writelines(_chunks(path))
        except OSError as error:  # a failed write, as on a full disk, names no file by itself
            raise OSError(error.errno, error.strerror, str(target / name)) from None


def make_executable(entry: Path) -> None:
    for path in entry_files(entry).values():
        mode = path.stat().st_mode
        if (runnable := mode | (mode & 0o444) >> 2) != mode:
            path.chmod(runnable)


def _chunks(path: Path) -> Iterator[bytes]:
    try:
        with open(path, "rb") as file:
            while chunk := file.read(2**18):
                yield chunk
    except OSError as error:
        raise _unreadable(path, error) from error


def _unreadable(path: Path, error: OSError) -> InputError:
    return InputError(f"{path}: cannot be read ({error.strerror}). Check its permissions.")
