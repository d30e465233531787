"""Makes what has been written survive a power cut."""

import errno
import os
import sys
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
