"""`output/seats.zip`, which takes the place of the seats' loose files once a season's batch is played.

Each member has the name that the loose file had in `output/`. Its comment says whose it is.
"""

import io
import os
import shutil
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from windcity_arena.base import MB, write_whole
from windcity_arena.results.layout import OUTPUT, inside

SEATS_ZIP = f"{OUTPUT}/seats.zip"
SMALLEST_FILE = 4096
"""What even one byte takes on most disks. No file of output counts as less."""
_LARGEST_FILE = 16 * MB
_DAMAGED = (FileNotFoundError, BadZipFile, EOFError, KeyError, zlib.error)


def read_output_file(folder: Path, name: str) -> bytes:
    """The file that `output_name` names, loose or zipped. Empty if it is missing or damaged."""
    with suppress(*_DAMAGED):
        if (path := inside(folder, name)).is_file():
            with open(path, "rb") as loose:
                return loose.read(_LARGEST_FILE)
        with _opened(folder).open(name.removeprefix(f"{OUTPUT}/")) as member:
            return member.read(_LARGEST_FILE)
    return b""


def zip_output(folder: Path, owners: Mapping[str, int]) -> None:
    """Zips the seats' files. `owners` has each name that there could be. It can be repeated after a kill."""
    loose = [name for name in owners if (folder / name).is_file()]
    if not (folder / SEATS_ZIP).exists():
        _write(folder, ((_member(name, owners[name]), (folder / name).read_bytes()) for name in loose))
    for path in (folder / OUTPUT).glob("r[0-9]*"):
        shutil.rmtree(path)


def zipped_sizes(folder: Path) -> Counter[int]:
    """The bytes of output in the zip, by owner."""
    sizes: Counter[int] = Counter()
    with suppress(*_DAMAGED, ValueError), ZipFile(folder / SEATS_ZIP) as archive:
        for member in archive.infolist():
            sizes[int(member.comment)] += max(member.file_size, SMALLEST_FILE)
    return sizes


def drop_output(folder: Path, owners: Collection[int]) -> None:
    """Takes the files of these owners out of the zip."""
    with suppress(*_DAMAGED), ZipFile(folder / SEATS_ZIP) as archive:
        kept = (member for member in archive.infolist() if int(member.comment) not in owners)
        _write(folder, ((member, archive.read(member)) for member in kept))


def _member(name: str, owner: int) -> ZipInfo:
    member = ZipInfo(name.removeprefix(f"{OUTPUT}/"))
    member.comment = str(owner).encode()
    return member


def _write(folder: Path, members: Iterable[tuple[ZipInfo, bytes]]) -> None:
    """With no members, there is no zip."""
    with ZipFile(content := io.BytesIO(), "w") as archive:
        for member, data in members:
            archive.writestr(member, data, ZIP_DEFLATED)
    if archive.infolist():
        write_whole(folder / SEATS_ZIP, content.getvalue(), durable=True)
    else:
        (folder / SEATS_ZIP).unlink(missing_ok=True)


def _opened(folder: Path) -> ZipFile:
    status = (path := inside(folder, SEATS_ZIP)).stat()
    return _open_zip(path, status.st_ino, status.st_mtime_ns, os.getpid())


@lru_cache(maxsize=4)
def _open_zip(path: Path, *key: int) -> ZipFile:
    """`key` tells a rewritten zip from the old one, and keeps a forked process off its parent's file."""
    return ZipFile(path)
