"""Reading, writing and locking files.

A bot's process imports this module, so each library is imported by the function that calls it.
"""

import contextlib
import errno
import math
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from windcity_arena.base.errors import InputError, Warn

LOCK_FILE = ".lock"
_ENCODINGS = ["utf_32", "utf_16", "utf_8", "cp1252", "latin_1", "utf_16_le", "utf_16_be"]


def read_bytes(path: Path, most: int, pipes: bool = False) -> bytes:
    """The file's bytes. A pipe or device could block for ever, so it is refused unless `pipes` is set."""
    try:
        status = os.stat(path)
        if stat.S_ISDIR(status.st_mode):
            raise InputError(f"{path}: this is a folder. Give a file.")
        if not stat.S_ISREG(status.st_mode) and not pipes:
            raise InputError(f"{path}: this is not a regular file. Give one.")
        with open(path, "rb") as file:
            # Asking for `most` bytes would reserve that much memory for every small file.
            data = file.read(min(status.st_size or most, most) + 1)
    except FileNotFoundError:
        raise InputError(f"{path}: there is no such file. {_near_miss(path)}") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Check the path.") from None
    if len(data) > most:
        raise InputError(f"{path}: the file is over the limit of {most / 2**20:g} MB. Is it the right one?")
    return data


def _near_miss(path: Path) -> str:
    from difflib import get_close_matches

    for folder in (path.parent, path.parent / "configs"):
        with contextlib.suppress(OSError):
            for name in get_close_matches(path.name, os.listdir(folder)[:1000], n=1, cutoff=0.85):
                return f"Did you mean {folder / name}?"
    return "Check the path."


def decode(data: bytes, source: str, warn: Warn | None = None) -> str:
    """Text as a person saved it: UTF-8, UTF-16, UTF-32 or Windows-1252. Line ends become `\\n`."""
    from charset_normalizer import CharsetMatch, from_bytes

    # The library's own ranking takes short UTF-8 with a symbol in it, such as `// ✓`, for Windows-1252.
    def rank(match: CharsetMatch) -> tuple[bool, int, int]:
        text = str(match)
        is_too_narrow = text.count("\0") > len(text) / 4
        return (
            is_too_narrow,
            min(_ENCODINGS.index(match.encoding), _ENCODINGS.index("utf_16_le")),
            len(match.output()),
        )

    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    best = min(matches, key=rank)
    if warn and not best.encoding.startswith("utf"):
        warn(f"{source} is not UTF-8, and was read as Windows-1252. If a name is garbled, save it as UTF-8.")
    return _plain_lines(str(best))


def decode_utf8(data: bytes, source: str) -> str:
    """A file that the arena wrote. Git or an editor may have added a byte order mark and other line ends."""
    try:
        return _plain_lines(data.decode())
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{source}, line {line}: this is not UTF-8 text. Save the file as UTF-8.") from None


def _plain_lines(text: str) -> str:
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def typed_path(typed: str, base: Path) -> Path:
    """A path from a config, which may start with `~` or have been written on Windows."""
    path = base / os.path.expanduser(typed.strip())
    return path if os.path.exists(path) else base / os.path.expanduser(typed.strip().replace("\\", "/"))


def file_stamp(path: str | Path | None) -> tuple[int, int] | None:
    """Changes when a file is replaced or edited, or a folder gains or loses a name. None if it is missing."""
    with contextlib.suppress(OSError):
        status = os.stat(path or "")
        return status.st_size, status.st_mtime_ns
    return None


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


class FolderBusy(Exception):
    """Another process or thread holds the lock."""


@contextlib.contextmanager
def locked(folder: Path, wait: bool = True, name: str = LOCK_FILE) -> Iterator[int | None]:
    """Holds the lock file `name` in `folder` against other processes and threads. The file is never removed.

    Without `wait`, a lock that is held raises `FolderBusy`. The system frees a lock however its process
    ends. The value is its descriptor: a child process that inherits it holds the lock too. A folder that we
    cannot change needs no lock, and the value is then None.
    """
    from filelock import lock_descriptor

    try:
        descriptor = os.open(folder / name, os.O_RDWR | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0), 0o666)
    except OSError as error:
        if error.errno not in (errno.EACCES, errno.EROFS) or os.access(folder, os.W_OK):
            raise
        descriptor = None
    if descriptor is None:
        yield None
        return
    try:
        if not lock_descriptor(descriptor, blocking=wait, poll_interval=0.02):
            raise FolderBusy(folder)
        yield descriptor
    finally:
        os.close(descriptor)
