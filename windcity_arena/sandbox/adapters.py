"""Makes Python libraries work in the sandbox, where they would give up for want of something to write to."""

import builtins
import contextlib
import errno
import functools
import io
import mmap
import os
from typing import Any, Self

from windcity_arena.sdk import after_import


def adapt_libraries() -> None:
    """Call it in a launcher whose children will be confined, before it loads any library."""
    # Libraries ask for the temporary folder as they are imported, and `tempfile` raises if it can write to
    # none. torch then also makes its compiler's folder, unless that exists.
    after_import("tempfile", lambda tempfile: setattr(tempfile, "tempdir", "/tmp"))
    os.environ["TORCHINDUCTOR_CACHE_DIR"] = os.sep
    os.environ["JOBLIB_MULTIPROCESSING"] = "0"  # or it warns in every game that it cannot start processes
    after_import("ctypes.util", _without_a_compiler)
    after_import("numba.core.caching", _without_disk_cache)
    after_import("onnxruntime", _with_one_thread)
    builtins.open = io.open = functools.update_wrapper(_Open(), io.open)


class _Open:
    """`open`, but a refused write is a `PermissionError` with or without read-only mounts."""

    _open = staticmethod(io.open)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return self._open(*args, **kwargs)
        except OSError as error:
            if error.errno != errno.EROFS:
                raise
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), error.filename) from None


def _without_a_compiler(util: Any) -> None:
    """`find_library` falls back on running gcc with a temporary file. Here it finds nothing instead."""
    find = util.find_library

    def find_library(name: str) -> Any:
        with contextlib.suppress(OSError):
            return find(name)
        return None

    util.find_library = find_library


def _without_disk_cache(caching: Any) -> None:
    """With this, `cache=True` compiles in each game."""
    caching.Cache.__init__ = lambda cache, function: None
    for name, member in vars(caching.NullCache).items():
        if not name.startswith("_"):
            setattr(caching.Cache, name, member)


def _with_one_thread(onnxruntime: Any) -> None:
    """One thread unless the bot asks for more. By default it pins one to each core, and is refused."""
    start = onnxruntime.InferenceSession.__init__

    def __init__(session: Any, path_or_bytes: Any, sess_options: Any = None, *args: Any, **more: Any) -> None:
        options = sess_options or onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.intra_op_num_threads or 1
        start(session, path_or_bytes, options, *args, **more)

    onnxruntime.InferenceSession.__init__ = __init__


class _PrivateMapping(mmap.mmap):
    """A bot cannot fork, so to it a private anonymous mapping is the same as a shared one."""

    def __new__(
        cls, fileno: int, length: int, flags: int = mmap.MAP_SHARED, *args: Any, **kwargs: Any
    ) -> Self:
        if fileno == -1:
            flags = flags & ~mmap.MAP_SHARED | mmap.MAP_PRIVATE
            kwargs.pop("access", None)
        return super().__new__(cls, fileno, length, flags, *args, **kwargs)


def make_anonymous_mappings_private() -> None:
    """Lets `mmap.mmap(-1, size)` work: the sandbox refuses shared anonymous mappings."""
    mmap.mmap = _PrivateMapping  # type: ignore[misc]
