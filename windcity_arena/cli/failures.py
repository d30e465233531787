"""The message and the exit status with which a command fails."""

import errno
from collections.abc import Iterator
from typing import NamedTuple

import click

from windcity_arena.base import ArenaError, CheckFailed, InputError, printable
from windcity_arena.cli.interrupts import INTERRUPTED

FAILED, BAD_INPUT = 1, 2

_FREE_MEMORY = "Free some memory, or use fewer --workers."
_ALLOW_PROCESSES = "Raise the limit on processes (`ulimit -u`), or use fewer --workers."
_MACHINE_CURES = {
    errno.ENOSPC: "Free some space on the disk.",
    errno.EDQUOT: "Free some space within your disk quota.",
    errno.EFBIG: "Raise the limit on a file's size (`ulimit -f`).",
    errno.EIO: "Check the disk.",
    errno.EMFILE: "Raise the limit on open files (`ulimit -n`), or use fewer --workers.",
    errno.ENFILE: "Close other programs, or use fewer --workers.",
    errno.ENOMEM: _FREE_MEMORY,
}
_BAD_PATH = {
    *(errno.ENOENT, errno.ENOTDIR, errno.EISDIR, errno.EEXIST, errno.ENOTEMPTY, errno.ELOOP),
    *(errno.EACCES, errno.EPERM, errno.EROFS, errno.ENAMETOOLONG, errno.EINVAL, errno.ENXIO),
}


class Failure(NamedTuple):
    message: str
    status: int


def explain(error: BaseException) -> Failure | None:
    """None for a bug, which deserves its traceback."""
    failure = _explain(error)
    return failure and Failure(printable(failure.message, keep="\n"), failure.status)


def _explain(error: BaseException) -> Failure | None:
    causes = list(_chain(error))
    if any(isinstance(cause, KeyboardInterrupt | click.Abort) for cause in causes):
        return Failure("Interrupted.", INTERRUPTED)
    trouble = next(filter(None, map(_machine_trouble, causes)), None)
    if isinstance(error, ArenaError):
        cure = f" {trouble[1]}" if trouble and trouble[1] not in str(error) else ""
        return Failure(f"Error: {error}{cure}", FAILED)
    if trouble:  # this comes first, even if it was reported as a bad file
        return Failure(f"Error: {trouble[0]}. {trouble[1]}", FAILED)
    if isinstance(error, InputError):
        return Failure(f"Error: {error}", BAD_INPUT)
    if isinstance(error, CheckFailed):
        return Failure(f"Failed: {error}", FAILED)
    if isinstance(error, OSError):
        if error.filename and error.errno in _BAD_PATH:
            return Failure(f"Error: {_describe(error)}. Check the path.", BAD_INPUT)
        return Failure(f"Error: {_describe(error)}.", FAILED)
    return None


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    """The error and all that led to it, also past a `raise ... from None`."""
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def _machine_trouble(error: BaseException) -> tuple[str, str] | None:
    """What the machine ran out of, and the cure."""
    if isinstance(error, MemoryError):
        return "Out of memory", _FREE_MEMORY
    if isinstance(error, OSError) and error.errno in _MACHINE_CURES:
        return _describe(error), _MACHINE_CURES[error.errno]
    if isinstance(error, RuntimeError) and str(error) == "can't start new thread":
        return "No more threads can be started", _ALLOW_PROCESSES
    if isinstance(error, ImportError):  # the dynamic loader gives its reason only as text
        if "Too many open files" in str(error):
            return "Too many open files", _MACHINE_CURES[errno.EMFILE]
        if "failed to map segment" in str(error):
            return "A library could not be loaded into memory", _FREE_MEMORY
    return None


def _describe(error: OSError) -> str:
    place = f"{error.filename}: " if error.filename else ""
    return f"{place}{error.strerror or error}"
