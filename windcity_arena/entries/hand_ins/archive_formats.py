"""Reads the index of a zip or tar file. The format is told from the first bytes, whatever the name."""

import gzip
import importlib
import io
import stat
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any, cast

from windcity_arena.base import MAX_BYTES

DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, struct.error),
    *(EOFError, NotImplementedError, ValueError, OverflowError, RecursionError),
)
"""What the standard library raises for a damaged archive."""

_ENCRYPTED, _UTF8 = 0x1, 0x800
_COMPRESSIONS = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ": "lzma"}
_UNREAD_FORMATS = {b"Rar!": "RAR", b"7z\xbc\xaf": "7z"}
_IS_A_LINK = "is a link or a device. Put the real file in its place."
_MAX_TAR_HEADER = 2**20


class TooLarge(Exception):
    pass


class UnreadFormat(Exception):
    """Its argument is the format's name."""


@dataclass(frozen=True)
class Bounds:
    """What an archive may be as a whole, with all that is later left out of it."""

    packed: int
    index: int
    """Bytes of a zip's index, or of a tar's headers."""
    members: int
    unpacked: int
    """Of a tar, which must be read through to be listed."""


@dataclass(frozen=True, slots=True)
class Member:
    name: str
    """With forward slashes. A folder's ends in one."""
    size: int
    problem: str | None
    """Why it cannot be unpacked, with the cure."""
    open: Callable[[], IO[bytes]]


def read_index(path: Path, bounds: Bounds, cleanup: ExitStack) -> list[Member]:
    """The members can be opened until `cleanup` ends."""
    if path.stat().st_size > bounds.packed:
        raise TooLarge
    file = cleanup.enter_context(path.open("rb"))
    start = file.read(512)
    file.seek(0)
    for mark, name in _UNREAD_FORMATS.items():
        if start.startswith(mark):
            raise UnreadFormat(name)
    compression = next((module for mark, module in _COMPRESSIONS.items() if start.startswith(mark)), None)
    if compression:
        file = cleanup.enter_context(importlib.import_module(compression).open(file))
    if compression or start[257:262] == b"ustar":
        return list(_tar_members(_Guarded(file, _MAX_TAR_HEADER), bounds))
    packed = cleanup.enter_context(zipfile.ZipFile(cast("IO[bytes]", _Guarded(file, bounds.index))))
    if len(packed.infolist()) > bounds.members:
        raise TooLarge
    return [
        Member(_zip_name(info), info.file_size, _zip_problem(info), partial(packed.open, info))
        for info in packed.infolist()
    ]


class _Guarded(io.BufferedIOBase):
    """Refuses large reads: `zipfile` and `tarfile` load an index or a header of whatever size it claims."""

    def __init__(self, file: IO[bytes], largest_read: int) -> None:
        self._file = file
        self._largest_read = largest_read
        self.bytes_read = 0

    def read(self, size: int | None = -1) -> bytes:
        if size is not None and size > self._largest_read:
            raise TooLarge
        data: bytes = self._decoding(self._file.read, -1 if size is None else size)
        self.bytes_read += len(data)
        return data

    def seek(self, offset: int, whence: int = 0) -> int:
        position: int = self._decoding(self._file.seek, offset, whence)
        return position

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._file.tell()

    @staticmethod
    def _decoding(method: Callable[..., Any], *arguments: int) -> Any:
        """bz2 reports damage as an `OSError` without a number, and lzma with a class of its own."""
        try:
            return method(*arguments)
        except Exception as error:
            if isinstance(error, OSError) and error.errno is not None:
                raise
            raise tarfile.ReadError(str(error)) from None


def _tar_members(file: _Guarded, bounds: Bounds) -> Iterator[Member]:
    packed = tarfile.TarFile(fileobj=cast("IO[bytes]", file))
    for number, info in enumerate(packed):
        # Checked before the next header is sought, which would decompress this member.
        too_far = info.offset_data + info.size > bounds.unpacked or not 0 <= info.size <= MAX_BYTES
        if too_far or number >= bounds.members or file.bytes_read > bounds.index + 2048 * number:
            raise TooLarge
        name = info.name.replace("\\", "/") + ("/" if info.isdir() else "")
        is_plain = info.isdir() or (info.isreg() and not info.issparse())
        open_member = cast("Callable[[], IO[bytes]]", partial(packed.extractfile, info))
        yield Member(name, info.size, None if is_plain else _IS_A_LINK, open_member)


def _zip_name(info: zipfile.ZipInfo) -> str:
    name = info.orig_filename
    if not info.flag_bits & _UTF8:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")  # PowerShell writes backslashes


def _zip_problem(info: zipfile.ZipInfo) -> str | None:
    if stat.S_IFMT(info.external_attr >> 16) not in (0, stat.S_IFREG, stat.S_IFDIR):
        return _IS_A_LINK
    if info.flag_bits & _ENCRYPTED:
        return "is encrypted. Pack it without a password."
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "is packed by an unusual method. Use deflate, which is every tool's default."
    return None
