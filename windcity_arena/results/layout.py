"""Where things are in a results folder."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

from windcity_arena.base import CheckFailed, Slot, locked, quote

MANIFEST = "manifest.json"
SEED = "seed.secret"
ENTRANTS = "entrants"
GAMES = "games"
OUTPUT = "output"
TIMES = "output/times.jsonl"
REPORT = "report"
RULINGS = "rulings.jsonl"
SCRATCH = ".unfinished"


def log_name(slot: Slot, compress: bool) -> str:
    return f"{GAMES}/{_subfolder(slot)}/{slot.id}.jsonl{'.gz' if compress else ''}"


def output_name(slot: Slot, seat: int, suffix: str = ".txt") -> str:
    return f"{OUTPUT}/{_subfolder(slot)}/{slot.id}-seat{seat}{suffix}"


def _subfolder(slot: Slot) -> str:
    """One for each round, and one more for each further thousand tables."""
    return f"r{slot.round:02}" + (f"-t{slot.table // 1000}xxx" if slot.table >= 1000 else "")


def inside(folder: Path, name: str) -> Path:
    """`folder / name`, if that leads nowhere else. A folder from someone else may hold links or `..`."""
    parts = PurePosixPath(name).parts
    if not parts or parts[0].startswith("/") or ".." in parts or any(mark in name for mark in "\\\0"):
        raise CheckFailed(f"{folder}: the path {quote(name)} leads outside the folder.")
    path = str(folder)
    for part in parts:
        path = os.path.join(path, part)
        if os.path.islink(path):
            raise CheckFailed(f"{path}: this is a link, and a results folder has none. Remove it.")
    return Path(path)


def files_under(folder: Path, name: str) -> Iterator[str]:
    """The files below `folder / name`, relative to `folder`, in no order. A link counts as a file."""
    pending = [name]
    while pending:
        current = pending.pop()
        with os.scandir(inside(folder, current)) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    pending.append(f"{current}/{entry.name}")
                elif not _is_left_by_a_desktop(entry.name):
                    yield f"{current}/{entry.name}"


def _is_left_by_a_desktop(name: str) -> bool:
    is_hidden = name.startswith(".") and ".jsonl" not in name
    return is_hidden or name.startswith("._") or name in ("Thumbs.db", "desktop.ini")


def make_private(path: Path) -> None:
    """Makes a folder that only its owner can enter, or closes the one that is there."""
    path.mkdir(0o700, exist_ok=True)
    _set_access(path, 0)


def _set_access(path: Path, others: int) -> None:
    """Sets a folder's permissions for its group and everybody else."""
    mode = stat.S_IMODE(path.stat().st_mode)
    if mode & 0o077 != others:
        with suppress(OSError):  # it is someone else's, or on a disk that is read-only or has no permissions
            path.chmod(mode & ~0o077 | others)


def close_private_parts(folder: Path) -> None:
    """Keeps other users out of the bots' code and output, and out of the logs until the run is finished.

    A log holds its deal's seed, and other tables have yet to play that deal.
    """
    names = [ENTRANTS, OUTPUT, SCRATCH, *(path.name for path in folder.glob(f"{OUTPUT}-*"))]
    for name in names + [GAMES] * (folder / SEED).exists():
        if (folder / name).is_dir() and not (folder / name).is_symlink():
            _set_access(folder / name, 0)


def open_logs(folder: Path) -> None:
    """Lets whoever can read the manifest read the logs too."""
    readers = (folder / MANIFEST).stat().st_mode & 0o044
    _set_access(folder / GAMES, readers | readers >> 2)


@contextmanager
def publishing(folder: Path) -> Iterator[None]:
    """The lock for writing what follows from a results folder's logs: its leaderboards, site and rulings.

    A run holds the folder itself for as long as it plays. This lock is on `games/`, so that a provisional
    site can be built meanwhile. Read the results inside it, or they may be stale when they are written.
    """
    games = inside(folder, GAMES)
    if not games.is_dir():
        games.mkdir(exist_ok=True)
    with locked(games):
        close_private_parts(folder)  # an earlier release left them open
        yield
