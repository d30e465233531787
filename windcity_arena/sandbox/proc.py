"""What a process is using, as /proc tells it. A process that has gone counts as using nothing."""

import os
import re
import sys
import time
from mmap import PAGESIZE

THREAD_BYTES = 2**19
"""The memory that each thread counts as. Its pid and its stack in the kernel are in no process's figures."""
GONE = (FileNotFoundError, NotADirectoryError, ProcessLookupError)

_FIELDS = re.compile(rb"\n(VmHWM|VmRSS|VmPTE|VmSwap|RssAnon|RssShmem|Threads):\s+(\d+)")
_NICENESS_TRIES = 5
_NICENESS_PAUSE = 0.11  # Linux accepts one such change in 0.1 s, from all users together


def read(path: str) -> bytes:
    """A small file of /proc. Empty if the process has gone, or the kernel has no such file."""
    try:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            return os.read(descriptor, 2**16)
        finally:
            os.close(descriptor)
    except GONE:
        return b""


def threads_of(pid: int) -> list[int]:
    try:
        return list(map(int, os.listdir(f"/proc/{pid}/task")))
    except GONE:
        return []


def is_runnable(thread: int) -> bool:
    """Whether it is running or waiting for a core."""
    return read(f"/proc/{thread}/task/{thread}/stat").rpartition(b") ")[2].startswith(b"R")


def scheduler_times(thread: int) -> tuple[float, float] | None:
    """The seconds for which it has run, and has waited for a core. None if the kernel does not tell."""
    fields = read(f"/proc/{thread}/task/{thread}/schedstat").split()
    return (int(fields[0]) / 1e9, int(fields[1]) / 1e9) if fields else None


def cpu_seconds(pid: int) -> float | None:
    """The CPU time of all its threads. None if it has been reaped, or if `pid` names a later thread."""
    try:
        return time.clock_gettime(~pid << 3 | 2)  # the id that clock_getcpuclockid(3) gives
    except OSError:
        return None


def peak_memory(pid: int) -> int:
    """A bot's memory in bytes: its peak, or its present size where the kernel keeps no peak, as in gVisor.

    It is 0 if the kernel tells neither.
    """
    # A process can outlive its first thread, whose files are then empty.
    return _peak(pid) or next(filter(None, map(_peak, threads_of(pid))), 0)


def _peak(thread: int) -> int:
    fields = _status(thread)
    resident = 1024 * max(fields.get(b"VmHWM", 0), fields.get(b"VmRSS", 0))
    if not resident:
        resident = PAGESIZE * sum(map(int, read(f"/proc/{thread}/statm").split()[1:2]))
    besides = 1024 * (fields.get(b"VmPTE", 0) + fields.get(b"VmSwap", 0))
    return resident and resident + besides + fields.get(b"Threads", 0) * THREAD_BYTES


def private_memory(thread: int) -> int:
    """The bytes of its process that the system could not take back by dropping its cache of files."""
    fields = _status(thread)
    return 1024 * sum(fields.get(name, 0) for name in (b"RssAnon", b"RssShmem", b"VmPTE", b"VmSwap"))


def living_thread(pid: int) -> int:
    """A thread whose files still describe the process: the first one, unless that has ended."""
    return pid if private_memory(pid) else next(filter(private_memory, threads_of(pid)), pid)


def _status(thread: int) -> dict[bytes, int]:
    return {name: int(value) for name, value in _FIELDS.findall(read(f"/proc/{thread}/status"))}


def shared_by_forks() -> set[str]:
    """What this process has that a fork would share with the next, or lose: open files, memory, threads."""
    found = {f"thread {thread}" for thread in os.listdir("/proc/self/task")}
    descriptors = (f"/proc/self/fd/{number}" for number in os.listdir("/proc/self/fd"))
    found |= {f"{path} {os.readlink(path)}" for path in descriptors if os.path.lexists(path)}
    with open("/proc/self/maps", errors="replace") as maps:
        # A shared mapping that is read-only counts too, unless a file backs it: `mprotect` may open it up.
        for line in maps:
            rights = line.split()[1]
            if rights.endswith("s") and ("w" in rights or line.rstrip().endswith("(deleted)")):
                found.add(line)
    return found


def pass_on_niceness(pid: int | str = "self") -> None:
    """Gives our niceness to a process that has just started a session, if that can be done.

    With Linux's autogroup, each session gets an equal share of the CPU, and `nice` counts only inside one.
    """
    if sys.platform != "linux" or (niceness := os.nice(0)) <= 0:
        return
    for _ in range(_NICENESS_TRIES):
        try:
            with open(f"/proc/{pid}/autogroup", "w") as file:
                file.write(str(niceness))
        except BlockingIOError:
            time.sleep(_NICENESS_PAUSE)
        except OSError:
            return
        else:
            return
