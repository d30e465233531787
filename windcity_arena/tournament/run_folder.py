"""Claims a results folder for a run: a new one, or the unfinished one of the same tournament.

A run first writes `seed.secret` and last removes it, so a folder with that file is unfinished. Every step in
between can be repeated, so a run can be killed at any moment.
"""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path

from windcity_arena.base import (
    LOCK_FILE,
    CheckFailed,
    FolderBusy,
    InputError,
    defaults,
    locked,
    read_bytes,
    write_whole,
)
from windcity_arena.results import (
    MANIFEST,
    SCRATCH,
    SEED,
    Manifest,
    inside,
    make_private,
    open_logs,
    read_manifest,
)

_HARMLESS = {SCRATCH, LOCK_FILE, ".DS_Store", ".gitkeep", "lost+found"}
_OUT_OF_RESOURCES = (errno.ENOSPC, errno.EDQUOT, errno.EMFILE, errno.ENFILE)


def _is_free(folder: Path) -> bool:
    if not os.path.lexists(folder):
        return True
    return folder.is_dir() and ((folder / SEED).exists() or set(os.listdir(folder)) <= _HARMLESS)


def default_folder(home: Path, stem: str) -> Path:
    """In `home`: `results/<stem>`, or `results/<stem>-2` and so on if that is finished or something else."""
    folders = (Path(home, "results", stem if number == 1 else f"{stem}-{number}") for number in count(1))
    return next(filter(_is_free, folders))


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Holds the folder against other runs."""
    with ExitStack() as lock:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if _is_free(folder) or (folder / LOCK_FILE).exists():  # leave no lock among other files
                lock.enter_context(locked(folder, wait=False))
        except FolderBusy:
            raise InputError(
                f"{folder}: another run is using it. Wait for that, or give another --out."
            ) from None
        except OSError as error:
            if error.errno in _OUT_OF_RESOURCES:
                raise
            raise InputError(
                f"{folder}: cannot be the results folder ({error.strerror}). Give another --out."
            ) from None
        if not _is_free(folder):
            what = "a finished tournament" if (folder / MANIFEST).exists() else "other files"
            raise InputError(
                f"{folder}: it already holds {what}, and nothing is overwritten. Give another --out."
            )
        yield


def unfinished_manifest(folder: Path) -> Manifest | None:
    if not (os.path.exists(folder / SEED) and os.path.exists(folder / MANIFEST)):
        return None
    try:
        return read_manifest(folder)
    except CheckFailed as error:
        raise InputError(str(error)) from None


def defaults_in(folder: Path) -> defaults.Defaults:
    """The defaults of the release that began the tournament in `folder`; the current ones if it has none."""
    try:
        return defaults.of_release(read_manifest(folder).version)
    except (CheckFailed, InputError, OSError):
        return defaults.CURRENT


def revealing_sibling(folder: Path, secret: str) -> Path | None:
    """A results folder beside this one whose manifest has revealed the secret."""
    for other in sorted(folder.parent.glob(f"*/{MANIFEST}")):
        with suppress(CheckFailed, InputError, OSError):
            if other.parent != folder and read_manifest(other.parent).secret == secret:
                return other.parent
    return None


def stored_seed(folder: Path) -> str:
    return read_bytes(inside(folder, SEED), 2**20).decode(errors="replace")


def clear_scratch(folder: Path, keep: str | None) -> None:
    """Removes what a killed run was writing."""
    scratch = inside(folder, SCRATCH)
    make_private(scratch)
    for path in scratch.iterdir():
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        elif path.name != keep:
            path.unlink()


def write_seed(folder: Path, seed: str) -> None:
    write_whole(folder / SEED, seed.encode(), folder / SCRATCH, mode=0o600, durable=True)


def write_manifest(folder: Path, manifest: Manifest) -> None:
    write_whole(folder / MANIFEST, manifest.encode(), folder / SCRATCH, durable=True)


def finish(folder: Path, revealed: Manifest) -> None:
    write_manifest(folder, revealed)
    open_logs(folder)
    shutil.rmtree(folder / SCRATCH)
    (folder / SEED).unlink()
