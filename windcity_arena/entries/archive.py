"""Unpacks a stranger's zip: only plain files, only inside the target, and only so many bytes."""

import io
import re
import shutil
import stat
import unicodedata
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

from windcity_arena.entries.files import MAX_BYTES, MAX_DEPTH, MAX_FILES, is_litter
from windcity_arena.inputs.errors import InputError
from windcity_arena.inputs.text import printable, quote

MAX_INDEX_BYTES = 4 * 2**20
_MAX_PATH, _MAX_PART = 1000, 255
_ENCRYPTED, _UTF8 = 0x1, 0x800
_TOO_LARGE = (
    f"an entry may have {MAX_FILES:,} files and folders and {MAX_BYTES // 2**20} MB, packed or unpacked. "
    "Remove what the bot does not need."
)


class _SmallReads(io.BufferedReader):
    """`zipfile` reads the index at once and makes an object of each line, before any limit could apply."""

    def read(self, size: int | None = -1) -> bytes:
        if size is not None and size > MAX_INDEX_BYTES:
            raise InputError(f"{self.name}: {_TOO_LARGE}")
        return super().read(size)


def unpack(archive: Path, target: Path) -> None:
    """Nothing is written unless every name is safe. Litter, such as `__MACOSX`, is left out."""
    if archive.stat().st_size > MAX_BYTES:
        raise InputError(f"{archive}: {_TOO_LARGE}")
    try:
        with _SmallReads(io.FileIO(archive)) as file, zipfile.ZipFile(file) as packed:
            files = _files(archive, packed.infolist())
            target.mkdir(parents=True)
            for parts, member in files.items():
                path = target.joinpath(*parts)
                path.parent.mkdir(parents=True, exist_ok=True)
                # A member is never read past the size that it declares.
                with packed.open(member) as source, open(path, "xb") as copy:
                    shutil.copyfileobj(source, copy)
    except InputError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        NotImplementedError,
        ValueError,
        OverflowError,
    ) as error:
        raise InputError(f"{archive}: this is not a whole zip file ({error}). Pack it again.") from None


def _files(archive: Path, members: list[zipfile.ZipInfo]) -> dict[tuple[str, ...], zipfile.ZipInfo]:
    files: dict[tuple[str, ...], zipfile.ZipInfo] = {}
    seen: dict[str, tuple[tuple[str, ...], bool]] = {}  # as a Mac or Windows would see each path
    size = 0
    for member in members:
        name = _name(member)
        parts = tuple(part for part in name.split("/") if part not in ("", "."))
        is_file, is_wanted = not name.endswith("/"), bool(parts) and not any(map(is_litter, parts))
        if problem := _name_problem(name, parts) or (is_wanted and _member_problem(member)):
            raise InputError(f"{archive}: {quote(name)} {problem}")
        if not is_wanted:
            continue
        for depth in range(1, len(parts) + 1):
            key = unicodedata.normalize("NFC", "/".join(parts[:depth])).casefold()
            here = parts[:depth], is_file and depth == len(parts)
            if key in seen and (here[1] or seen[key] != here):
                raise InputError(f"{archive}: it holds {quote('/'.join(here[0]))} twice. Keep only one.")
            seen[key] = here
        if is_file:
            files[parts] = member
            size += member.file_size
        if size > MAX_BYTES or len(seen) > MAX_FILES:
            raise InputError(f"{archive}: {_TOO_LARGE}")
    return files


def _name(member: zipfile.ZipInfo) -> str:
    name = member.orig_filename
    if not member.flag_bits & _UTF8:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")  # PowerShell writes backslashes


def _name_problem(name: str, parts: tuple[str, ...]) -> str | None:
    if name.startswith("/") or ".." in parts or any(re.match("[A-Za-z]:", part) for part in parts):
        return "leads outside the archive. Pack the bot's folder by a relative path."
    if printable(name) != name:
        return "has a control character in its name. Rename it."
    too_long = len(name.encode()) > _MAX_PATH or any(len(part.encode()) > _MAX_PART for part in parts)
    if too_long or len(parts) > MAX_DEPTH:
        return f"is too long or over {MAX_DEPTH} folders deep. Shorten it."
    return None


def _member_problem(member: zipfile.ZipInfo) -> str | None:
    if stat.S_IFMT(member.external_attr >> 16) not in (0, stat.S_IFREG, stat.S_IFDIR):
        return "is a link or a device. Put the real file in its place."
    if member.flag_bits & _ENCRYPTED:
        return "is encrypted. Pack it without a password."
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "is packed by an unusual method. Use deflate, which is every tool's default."
    return None
