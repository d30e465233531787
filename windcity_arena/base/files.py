"""Reading a file of bounded size, in whatever encoding an editor gave it."""

import codecs
import contextlib
import os
import stat
from pathlib import Path

from windcity_arena.base.errors import InputError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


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


def decode(data: bytes, source: str) -> str:
    """UTF-8, UTF-16 or UTF-32, with or without a byte order mark; line ends become `\\n`."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8")
    if encoding == "utf-8" and len(data) > 1 and data[:2].count(0) == 1:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{source}, line {line}: this is not UTF-8 text. Save the file as UTF-8.") from None
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def typed_path(typed: str, base: Path) -> Path:
    """A path from a config, which may start with `~` or have been written on Windows."""
    path = base / os.path.expanduser(typed.strip())
    return path if os.path.exists(path) else base / os.path.expanduser(typed.strip().replace("\\", "/"))
