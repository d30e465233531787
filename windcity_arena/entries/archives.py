"""Unpacks a stranger's zip or tar: only plain files, only inside the target, and only so many bytes.

The format is told from the first bytes, whatever the file's name.
"""

import errno
import gzip
import importlib
import io
import re
import shutil
import stat
import struct
import tarfile
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any, cast

from windcity_arena.base import MAX_BYTES, MAX_DEPTH, MAX_FILES, InputError, composed, printable, quote
from windcity_arena.entries.layout import ARCHIVE_SUFFIX
from windcity_arena.entries.leftovers import Parts, wanted_names

DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, struct.error),
    *(EOFError, NotImplementedError, ValueError, OverflowError, RecursionError),
)
"""What the standard library raises for a damaged archive."""

_ENCRYPTED, _UTF8 = 0x1, 0x800
_UNICODE_PATH = 0x7075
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
    """Limits on a whole archive, counting the members that will not be unpacked."""

    packed: int
    index: int
    """Bytes of a zip's index, or of a tar's headers."""
    members: int
    unpacked: int
    """Bytes of a tar once it is decompressed, which it must be in order to be listed."""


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
        raw = name.encode("cp437")
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
            name = (_unicode_path(info.extra, raw) or raw).decode()
    return name.replace("\\", "/")  # PowerShell writes backslashes


def _unicode_path(extra: bytes, raw_name: bytes) -> bytes | None:
    """WinRAR and Info-ZIP write a name in the local code page, and again in UTF-8 among the extra fields."""
    at = 0
    while at + 4 <= len(extra):
        kind, size = struct.unpack_from("<HH", extra, at)
        at += 4 + size
        # The checksum is of the name that it stands for, which another tool may have changed since.
        if kind == _UNICODE_PATH and extra[at - size : at][:5] == struct.pack("<BI", 1, zlib.crc32(raw_name)):
            return extra[at - size + 5 : at]
    return None


def _zip_problem(info: zipfile.ZipInfo) -> str | None:
    if stat.S_IFMT(info.external_attr >> 16) not in (0, stat.S_IFREG, stat.S_IFDIR):
        return _IS_A_LINK
    if info.flag_bits & _ENCRYPTED:
        return "is encrypted. Pack it without a password."
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "is packed by an unusual method. Use deflate, which is every tool's default."
    return None


_MAX_PATH, _MAX_PART = 1000, 255
_HAND_IN = Bounds(packed=MAX_BYTES, index=12 * 2**20, members=60_000, unpacked=4 * MAX_BYTES)
_TOO_LARGE = (
    f"an entry may have {MAX_FILES:,} files and folders and {MAX_BYTES // 2**20} MB, packed or unpacked. "
    "Remove what the bot does not need."
)


@dataclass
class Allowance:
    """What may still be unpacked of one hand-in. Archives within it draw on the same allowance."""

    files: int = MAX_FILES
    size: int = MAX_BYTES


def is_archive(name: str) -> bool:
    return ARCHIVE_SUFFIX.search(name) is not None


def unpack(archive: Path, target: Path, allowance: Allowance | None = None, label: str = "") -> None:
    """Nothing is written unless every name is safe. Messages call the archive `label`, or by its path."""
    label = label or str(archive)
    with opened(archive, label) as members:
        extract(members, target, label, allowance or Allowance())


@contextmanager
def opened(
    archive: Path, label: str, bounds: Bounds = _HAND_IN, too_large: str = _TOO_LARGE
) -> Iterator[list[Member]]:
    with ExitStack() as cleanup:
        with _explaining(label, too_large):
            members = read_index(archive, bounds, cleanup)
        yield members


def extract(members: Sequence[Member], target: Path, label: str, allowance: Allowance) -> None:
    """Writes the members that may belong to a bot into the new folder `target`."""
    files = _wanted_files(members, label, allowance)
    target.mkdir(parents=True)
    with _explaining(label, _TOO_LARGE):
        for parts, member in files.items():
            path = target.joinpath(*parts)
            path.parent.mkdir(parents=True, exist_ok=True)
            # A member is never read past the size that it declares.
            with member.open() as source, open(path, "xb") as copy:
                shutil.copyfileobj(source, copy, 2**16)


def path_parts(name: str) -> Parts:
    return tuple(part for part in name.split("/") if part not in ("", "."))


def refuse_escape(member: Member, label: str) -> None:
    parts = path_parts(member.name)
    if member.name.startswith("/") or ".." in parts or any(re.match("[A-Za-z]:", part) for part in parts):
        raise InputError(
            f"{label}: {quote(member.name)} leads outside the archive. Pack the bot's folder by a relative "
            "path."
        )


@contextmanager
def _explaining(label: str, too_large: str) -> Iterator[None]:
    try:
        yield
    except TooLarge:
        raise InputError(f"{label}: {too_large}") from None
    except UnreadFormat as error:
        raise InputError(f"{label}: {error} archives are not read. Pack it as .zip or .tar.gz.") from None
    except (*DAMAGE, OSError) as error:
        if isinstance(error, PermissionError) and error.filename == label:
            raise InputError(f"{label}: cannot be read ({error.strerror}). Check its permissions.") from None
        if not isinstance(error, DAMAGE) and error.errno != errno.EINVAL:  # EINVAL: a seek before the start
            raise
        raise InputError(f"{label}: this is not a whole zip or tar file ({error}). Pack it again.") from None


def _wanted_files(members: Sequence[Member], label: str, allowance: Allowance) -> dict[Parts, Member]:
    for member in members:
        refuse_escape(member, label)
        parts, encoded = path_parts(member.name), member.name.encode(errors="replace")
        too_long = len(encoded) > _MAX_PATH or any(len(part) > _MAX_PART for part in encoded.split(b"/"))
        if too_long or len(parts) > MAX_DEPTH:
            raise InputError(
                f"{label}: {quote(member.name)} is too long or over {MAX_DEPTH} folders deep. Shorten it."
            )
    wanted = _wanted_paths(members, label, allowance)
    files: dict[Parts, Member] = {}
    seen: dict[str, tuple[Parts, bool]] = {}  # as a Mac or Windows would see each path
    for member in members:
        parts, is_file = path_parts(member.name), not member.name.endswith("/")
        if parts not in wanted:
            continue
        if printable(member.name) != member.name:
            raise InputError(f"{label}: {quote(member.name)} has a control character in its name. Rename it.")
        if member.problem:
            raise InputError(f"{label}: {quote(member.name)} {member.problem}")
        for depth in range(1, len(parts) + 1):
            key = composed("/".join(parts[:depth])).casefold()
            here = parts[:depth], is_file and depth == len(parts)
            if key in seen and (here[1] or seen[key] != here):
                raise InputError(f"{label}: it holds {quote('/'.join(here[0]))} twice. Keep only one.")
            seen[key] = here
        if is_file:
            files[parts] = member
    size = sum(member.size for member in files.values())
    if size > allowance.size:
        raise InputError(f"{label}: {_TOO_LARGE}")
    allowance.files -= len(wanted)
    allowance.size -= size
    return files


def _wanted_paths(members: Sequence[Member], label: str, allowance: Allowance) -> set[Parts]:
    """Every file and folder that is neither a leftover nor in one."""
    names: dict[Parts, set[str]] = defaultdict(set)
    for member in members:
        parts = path_parts(member.name)
        while parts and parts[-1] not in names[parts[:-1]]:
            names[parts[:-1]].add(parts[-1])
            parts = parts[:-1]
        if len(names) > _HAND_IN.members:
            raise InputError(f"{label}: {_TOO_LARGE}")
    wanted: set[Parts] = set()
    pending: list[Parts] = [()]
    while pending:
        folder = pending.pop()
        inner = [(*folder, name) for name in wanted_names(folder, lambda parts: names.get(parts, ()))]
        wanted.update(inner)
        pending += [parts for parts in inner if parts in names]
        if len(wanted) > allowance.files:
            raise InputError(f"{label}: {_TOO_LARGE}")
    return wanted
