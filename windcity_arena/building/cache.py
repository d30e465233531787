"""The folder that keeps builds. Any of it can be deleted at any time, and is then built again.

Each build has a folder named by its key, which holds `files/` and, written last, `build.json`. One without
that record was interrupted, and is built again. A lock lets one process build while others wait.
"""

import contextlib
import os
import shutil
import stat
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import msgspec
import platformdirs

from windcity_arena.base import ArenaError, FolderBusy, file_stamp, locked, write_whole
from windcity_arena.sandbox import FILES

CACHE_VARIABLE = "WINDCITY_CACHE"
RECORD = "build.json"
UNUSED_DAYS = 30
_BUILDS = "builds-1"  # the number is the version of the layout and of the record


class BuildRecord(msgspec.Struct, frozen=True):
    toolchain: str
    sizes: dict[str, int] = {}
    """Of the files that the build left, to notice one that a power cut or a disk cleaner has taken."""
    failure: str | None = None
    retry_at: float = 0.0
    """When a failure may be tried again, in case the cure was to install something."""
    program: str | None = None
    """The file that `BUILT_PROGRAM` stands for, if the entry's command has that."""
    made_at: float = 0.0
    """When it was built. This tells a build from a later one with the same key."""

    @property
    def is_due(self) -> bool:
        """Whether the build failed, and it is time to try again.

        A clock that was put back must not make the wait longer.
        """
        return self.failure is not None and not self.made_at <= time.time() < self.retry_at


class Build:
    """A finished build that a process plays, game after game."""

    def __init__(self, root: Path, record: BuildRecord) -> None:
        self.root = root
        self.record = record
        folders = {(root / FILES / name).parent for name in record.sizes}
        self._stamps = {folder: file_stamp(folder) for folder in folders}

    def is_usable(self) -> bool:
        """Quick enough for every game: it looks only at the folders, which a deleted file changes."""
        is_untouched = all(file_stamp(folder) == stamp for folder, stamp in self._stamps.items())
        return is_untouched and not self.record.is_due and mark_used(self.root)

    def is_whole(self) -> bool:
        """Whether it is still this same build, with all its files."""
        return self.record.failure is not None or read_record(self.root) == self.record


def cache_folder() -> Path:
    """Made if need be, for this user alone."""
    if chosen := os.environ.get(CACHE_VARIABLE, "").strip():
        places = [Path(os.path.expanduser(chosen))]
    else:
        user = "" if sys.platform == "win32" else f"-{os.geteuid()}"
        places = [
            platformdirs.user_cache_path("windcity", appauthor=False, opinion=False),
            Path(tempfile.gettempdir(), f"windcity{user}"),
        ]
        places = [place for place in places if place.is_absolute()]
    for place in places:
        try:
            return _private_folder(place)
        except OSError as error:
            problem = error.strerror or str(error)
    raise ArenaError(
        f"Builds cannot be kept in {places[-1]}: {problem}. Name another folder in {CACHE_VARIABLE}."
    )


def _private_folder(place: Path) -> Path:
    place.mkdir(0o700, parents=True, exist_ok=True)
    folder = place.resolve() / _BUILDS
    folder.mkdir(0o700, exist_ok=True)
    if sys.platform != "win32":
        # Whoever can replace the folder or write in it chooses what plays under a team's name.
        for status in (os.lstat(place), os.stat(place)):
            is_open = stat.S_ISDIR(status.st_mode) and status.st_mode & 0o1002 == 0o002
            if status.st_uid not in (0, os.geteuid()) or is_open:
                raise OSError("another user could change it")
        status = os.lstat(folder)
        if status.st_uid != os.geteuid() or not stat.S_ISDIR(status.st_mode):
            raise OSError(f"its {_BUILDS} is not a folder of yours")
        if status.st_mode & 0o077:
            folder.chmod(0o700)
        if os.statvfs(folder).f_flag & getattr(os, "ST_NOEXEC", 0):
            raise OSError("programs may not run from that disk")
    if not os.access(folder, os.W_OK):
        raise OSError("it is read-only")
    return folder


def building(root: Path, wait: bool = True) -> contextlib.AbstractContextManager[int | None]:
    """The lock on one build. Keys share 256 lock files, so that none ever has to be removed."""
    return locked(root.parent, wait, f"{root.name[:2]}.lock")


def read_record(root: Path) -> BuildRecord | None:
    """None unless the build is finished, whole, and no failure that is due for another try."""
    try:
        record = msgspec.json.decode((root / RECORD).read_bytes(), type=BuildRecord)
        if record.failure is not None:
            return None if record.is_due else record
        is_whole = all(os.stat(root / FILES / name).st_size == size for name, size in record.sizes.items())
    except (OSError, msgspec.MsgspecError):
        return None
    return record if is_whole else None


@contextlib.contextmanager
def undisturbed(root: Path) -> Iterator[None]:
    """Raises `OSError` at its end if files were deleted from the cache meanwhile, as by a disk cleaner."""
    witness = root / "building"
    witness.touch()
    yield
    witness.unlink()


def write_record(root: Path, record: BuildRecord) -> BuildRecord:
    """Gives the record as it is stored, with its time."""
    record = msgspec.structs.replace(record, made_at=time.time())
    write_whole(root / RECORD, msgspec.json.encode(record))
    return record


def mark_used(root: Path) -> bool:
    """Puts off the build's removal. False if it is gone."""
    try:
        os.utime(root / RECORD)
    except OSError:
        return False
    return True


def seal(folder: Path) -> dict[str, int]:
    """Makes what a build left safe to hand to its bot, and gives each file's size.

    A bot is granted its program and the `lib` beside it by path, so no link may lead out of the folder.
    """
    sizes = {}
    for parent, folders, files in os.walk(folder):
        for path in (Path(parent, name) for name in folders + files):
            status = path.lstat()
            if stat.S_ISLNK(status.st_mode):
                if (target := path.readlink()).is_absolute() or ".." in target.parts:
                    path.unlink()
            elif stat.S_ISDIR(status.st_mode) or stat.S_ISREG(status.st_mode):
                path.chmod(0o700)
                if stat.S_ISREG(status.st_mode) and (name := str(path.relative_to(folder))).isprintable():
                    sizes[name] = status.st_size
            else:
                path.unlink()
    return sizes


def remove(folder: Path) -> None:
    with contextlib.suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
    if os.path.lexists(folder) and sys.platform != "win32":
        # A build can leave folders that are unreadable, or too deep for Python.
        for command in (["chmod", "-R", "u+rwX"], ["rm", "-rf"]):
            subprocess.run([*command, folder], capture_output=True)


def remove_unused(cache: Path) -> None:
    """Once a day, removes the builds that nothing has played for `UNUSED_DAYS`."""
    stamp, day = cache / "last-cleaned", 24 * 3600
    if stamp.exists() and time.time() - stamp.stat().st_mtime < day:
        return
    stamp.touch()
    for root in filter(Path.is_dir, list(cache.iterdir())):
        with contextlib.suppress(OSError, FolderBusy), building(root, wait=False):
            used = (root / RECORD if (root / RECORD).exists() else root).stat().st_mtime
            if time.time() - used > UNUSED_DAYS * day:
                (root / RECORD).unlink(missing_ok=True)
                remove(root)
