"""Reads a process's figures from /proc. `process` is its folder there."""

import os
import re
from mmap import PAGESIZE

from windcity_arena.referee import THREAD_BYTES

_MEMORY_FIELDS = re.compile(rb"\n(VmHWM|VmRSS|VmPTE|VmSwap|Threads):\s+(\d+)")


def read(path: str) -> bytes:
    """Empty if the process has gone, or the kernel has no such file."""
    try:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            return os.read(descriptor, 2**16)
        finally:
            os.close(descriptor)
    except (FileNotFoundError, ProcessLookupError):
        return b""


def threads_of(process: str) -> list[str]:
    try:
        return os.listdir(f"{process}/task")
    except (FileNotFoundError, ProcessLookupError):
        return []


def peak_memory(process: str) -> int:
    """Bytes that it has really used: its peak, or its present size where the kernel keeps no peak (gVisor).

    0 if the kernel tells neither.
    """
    if used := _memory(process):
        return used
    # If its first thread has ended, another can tell.
    return next(filter(None, (_memory(f"{process}/task/{thread}") for thread in threads_of(process))), 0)


def _memory(task: str) -> int:
    fields = {name: int(value) for name, value in _MEMORY_FIELDS.findall(read(f"{task}/status"))}
    resident = 1024 * max(fields.get(b"VmHWM", 0), fields.get(b"VmRSS", 0))
    if not resident:
        resident = PAGESIZE * sum(map(int, read(f"{task}/statm").split()[1:2]))
    besides = 1024 * (fields.get(b"VmPTE", 0) + fields.get(b"VmSwap", 0))
    return resident and resident + besides + fields.get(b"Threads", 0) * THREAD_BYTES
