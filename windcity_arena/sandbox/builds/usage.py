"""Reads from /proc and the disk what a build is using."""

import os
import re
from collections.abc import Iterable

from windcity_arena.sandbox.builds.limits import BuildLimits

MAX_DEPTH = 100
_BLOCK = 4096
_MEMORY = re.compile(rb"^(?:RssAnon|RssShmem|VmPTE|VmSwap):\s+(\d+) kB", re.MULTILINE)
_GONE = (FileNotFoundError, NotADirectoryError, ProcessLookupError)


def _read(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except _GONE:
        return b""


def _memory_of(thread: int) -> int:
    return sum(int(size) for size in _MEMORY.findall(_read(f"/proc/{thread}/status"))) * 1024


def _living_thread(pid: int) -> int:
    """A process can outlive its first thread, whose files in /proc are then empty."""
    if _memory_of(pid):
        return pid
    try:
        return next(
            (thread for thread in map(int, os.listdir(f"/proc/{pid}/task")) if _memory_of(thread)), pid
        )
    except _GONE:
        return pid


def memory(processes: Iterable[int]) -> int:
    """Bytes that the system could not take back by dropping its cache of files."""
    return sum(_memory_of(_living_thread(pid)) for pid in processes)


def any_runnable(threads: Iterable[int]) -> bool:
    return any(_read(f"/proc/{thread}/stat").rpartition(b") ")[2].startswith(b"R") for thread in threads)


def disk_breach(root: str, processes: Iterable[int], limits: BuildLimits) -> str | None:
    """`disk` or `files` if the build in the folder `root` is past that limit."""
    try:
        sizes = _named_files(root, limits.files)
        if sizes is None:
            return "files"
        for pid in processes:
            _add_deleted_files(sizes, _living_thread(pid), root, limits.largest_file)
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
                    except _GONE:
                        continue
                    if entry.is_dir(follow_symlinks=False):
                        pending.append((entry.path, depth + 1))
        except _GONE:
            continue
    return sizes


def _add_deleted_files(sizes: dict[int, int], thread: int, root: str, largest: int) -> None:
    """A deleted file keeps its space while it is open or mapped."""
    try:
        for descriptor in os.listdir(f"/proc/{thread}/fd"):
            try:
                status = os.stat(f"/proc/{thread}/fd/{descriptor}")
            except _GONE:
                continue
            if status.st_nlink == 0:
                sizes[status.st_ino] = _size(status)
        for line in _read(f"/proc/{thread}/maps").splitlines():
            if line.endswith(b" (deleted)") and os.fsencode(root) in line:
                sizes.setdefault(int(line.split()[4]), largest)  # nothing tells its real size
    except _GONE:
        pass
    except PermissionError:
        if _memory_of(thread):  # else it is just ending
            raise
