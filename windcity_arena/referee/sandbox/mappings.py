"""Lets `mmap.mmap(-1, size)` work in the sandbox, which refuses shared anonymous mappings."""

import mmap
from typing import Any, Self


class _Private(mmap.mmap):
    """A bot cannot fork, so to it a private anonymous mapping is the same as a shared one."""

    def __new__(
        cls, fileno: int, length: int, flags: int = mmap.MAP_SHARED, *args: Any, **kwargs: Any
    ) -> Self:
        if fileno == -1:
            flags = flags & ~mmap.MAP_SHARED | mmap.MAP_PRIVATE
            kwargs.pop("access", None)
        return super().__new__(cls, fileno, length, flags, *args, **kwargs)


def make_anonymous_mappings_private() -> None:
    mmap.mmap = _Private  # type: ignore[misc]
