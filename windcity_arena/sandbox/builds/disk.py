"""Measures the disk space and the files that a build is using."""

import os
from collections.abc import Iterable
from pathlib import Path

from windcity_arena.sandbox.builds.task import BuildLimits
from windcity_arena.sandbox.proc import GONE, living_thread, private_memory

MAX_DEPTH = 100
_BLOCK = 4096


def disk_breach(root: str, processes: Iterable[int], limits: BuildLimits) -> str | None:
    """`disk` or `files` if the build in the folder `root` is past that limit."""
    try:
        sizes = _named_files(root, limits.files)
        if sizes is None:
            return "files"
        for pid in processes:
            _add_deleted_files(sizes, living_thread(pid), root, limits.largest_file)
    except OSError:  # what cannot be measured could be of any size
        return "files"
    return "disk" if sum(sizes.values()) > limits.disk else None


def _size(status: os.stat_result) -> int:
    return max(status.st_blocks * 512, _BLOCK)


def _named_files(root: str, most: int) -> dict[int, int] | None:
    """Bytes on disk by inode; None if there are too many files, or they lie too deep."""
    sizes: dict[int, int] = {}
    pending, count = [(root, 0)], 0
    while pending:
        folder, depth = pending.pop()
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    count += 1
                    if count > most or depth > MAX_DEPTH:
                        return None
                    try:
                        sizes[entry.inode()] = _size(entry.stat(follow_symlinks=False))
                    except GONE:
                        continue
                    if entry.is_dir(follow_symlinks=False):
                        pending.append((entry.path, depth + 1))
        except GONE:
            continue
    return sizes


def _add_deleted_files(sizes: dict[int, int], thread: int, root: str, largest: int) -> None:
    """A deleted file keeps its space while it is open or mapped."""
    try:
        for descriptor in os.listdir(f"/proc/{thread}/fd"):
            try:
                status = os.stat(f"/proc/{thread}/fd/{descriptor}")
            except GONE:
                continue
            if status.st_nlink == 0:
                sizes[status.st_ino] = _size(status)
        for line in Path(f"/proc/{thread}/maps").read_bytes().splitlines():
            if line.endswith(b" (deleted)") and os.fsencode(root) in line:
                sizes.setdefault(int(line.split()[4]), largest)  # nothing tells its real size
    except GONE:
        pass
    except PermissionError:
        if private_memory(thread):  # else it is just ending
            raise
