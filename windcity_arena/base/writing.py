"""Writes files whole or not at all, and so that they survive a power cut."""

import errno
import os
import sys
from collections.abc import Iterable
from pathlib import Path


def sync(path: Path) -> None:
    """Puts a file's contents, or a folder's list of names, on the disk."""
    on_windows = sys.platform == "win32"
    if on_windows and path.is_dir():
        return
    descriptor = os.open(path, os.O_RDWR if on_windows else os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # some shared folders cannot be synced
            raise
    finally:
        os.close(descriptor)


def sync_tree(top: Path) -> None:
    """Syncs a file, or a folder and all in it."""
    for path in (top, *top.rglob("*")):
        sync(path)


def write_whole(
    path: Path,
    data: bytes | Iterable[bytes],
    scratch: Path | None = None,
    mode: int = 0o666,
    durable: bool = False,
) -> None:
    """Writes beside the file, or in `scratch`, and renames. A link at `path` is replaced, not followed.

    A `durable` file is on the disk before it gets its name, so that it is whole after a power cut too.
    """
    partial = (scratch or path.parent) / f".{path.name}.partial"
    partial.unlink(missing_ok=True)
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.writelines([data] if isinstance(data, bytes) else data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        os.replace(partial, path)
        if durable:
            sync(path.parent)
    except BaseException as error:
        partial.unlink(missing_ok=True)
        if isinstance(error, OSError):
            error.filename, error.filename2 = str(path), None
        raise
