"""Where things are in a results folder, and writing them whole or not at all."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from windcity_arena.inputs.errors import CheckFailed
from windcity_arena.inputs.syncing import sync
from windcity_arena.inputs.text import quote
from windcity_arena.records.game_record import Slot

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
