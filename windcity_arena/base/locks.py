"""Locks on folders. The system lets go of one however its process ends."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

LOCK_FILE = ".lock"
"""Windows cannot lock a folder, so there the lock is on this file in it."""


class FolderBusy(Exception):
    """Another process holds the lock."""


@contextmanager
def locked(folder: Path, wait: bool = True) -> Iterator[None]:
    """Holds an existing folder against all other holders. Without `wait`, a held one raises `FolderBusy`."""
    on_windows = sys.platform == "win32"
    descriptor = os.open(folder / LOCK_FILE, os.O_CREAT) if on_windows else os.open(folder, os.O_RDONLY)
    try:
        while not _try_lock(descriptor):
            if not wait:
                raise FolderBusy(folder)
            time.sleep(0.02)
        yield
    finally:
        os.close(descriptor)


def _try_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
