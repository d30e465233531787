"""Claims a results folder for a run: a new one, or the unfinished one of the same tournament.

A folder is unfinished from when `seed.secret` is written, which comes first, until that is removed, which
comes last. Whatever lies between can be done again, so a run can be killed at any moment.
"""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from windcity_arena.entries.files import copy_entry, hash_entry
from windcity_arena.inputs.errors import CheckFailed, InputError
from windcity_arena.inputs.files import read_bytes
from windcity_arena.inputs.text import quote
from windcity_arena.results.layout import ENTRANTS, MANIFEST, SCRATCH, SEED, inside, write_whole
from windcity_arena.results.manifest import Manifest, committed_terms, read_manifest
from windcity_arena.tournament.plan import Plan
from windcity_arena.tournament.secret import fresh_secret

_HARMLESS = {SCRATCH, ".lock", ".DS_Store", ".gitkeep", "lost+found"}


def _is_free(folder: Path) -> bool:
    if not os.path.lexists(folder):
        return True
    return folder.is_dir() and ((folder / SEED).exists() or set(os.listdir(folder)) <= _HARMLESS)


def default_folder(stem: str) -> Path:
    """`results/<stem>`, or `results/<stem>-2` and so on if that is finished or something else."""
    folders = (Path("results", stem if number == 1 else f"{stem}-{number}") for number in count(1))
    return next(filter(_is_free, folders))


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Holds the folder against other runs. The system lets go of the lock however this process ends."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(folder / ".lock", os.O_CREAT) if sys.platform == "win32" else os.open(folder, 0)
    except OSError as error:
        raise InputError(
            f"{folder}: cannot be the results folder ({error.strerror}). Give another --out."
        ) from None
    try:
        try:
            _lock(descriptor)
        except (BlockingIOError, PermissionError):
            raise InputError(
                f"{folder}: another run is using it. Wait for that, or give another --out."
            ) from None
        if not _is_free(folder):
            what = "a finished tournament" if (folder / MANIFEST).exists() else "other files"
            raise InputError(
                f"{folder}: it already holds {what}, and nothing is overwritten. Give another --out."
            )
        yield
    finally:
        os.close(descriptor)


def _lock(descriptor: int) -> None:
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


def revealing_sibling(folder: Path, secret: str) -> Path | None:
    """A results folder beside this one whose manifest has revealed the secret."""
    for other in sorted(folder.parent.glob(f"*/{MANIFEST}")):
        with suppress(CheckFailed, InputError, OSError):
            if other.parent != folder and read_manifest(other.parent).secret == secret:
                return other.parent
    return None


def stored_seed(folder: Path) -> str:
    return read_bytes(inside(folder, SEED), 2**20).decode(errors="replace")


def prepare(folder: Path, plan: Plan) -> tuple[Manifest, str]:
    """Sets a claimed folder up, or checks that it holds the same tournament. Gives its manifest and seed."""
    begun = (folder / MANIFEST).exists()
    seed = plan.seed if plan.seed is not None else stored_seed(folder) if begun else fresh_secret()
    manifest = plan.manifest(seed)
    if begun:
        _refuse_changes(folder, manifest, seed)
    scratch = inside(folder, SCRATCH)
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir()
    if not begun:
        write_whole(folder / SEED, seed.encode(), scratch, mode=0o600)
        shutil.rmtree(folder / ENTRANTS, ignore_errors=True)
    copies = {
        stored.source: entrant for stored, entrant in zip(manifest.entrants, plan.entrants, strict=True)
    }
    for name, entrant in copies.items():
        if entrant.has_files:
            copy = inside(folder, name)
            if not copy.exists():
                copy_entry(Path(entrant.source), scratch / copy.name, executable=bool(entrant.command))
                copy.parent.mkdir(parents=True, exist_ok=True)
                os.rename(scratch / copy.name, copy)
            if hash_entry(copy) != entrant.sha256:
                raise InputError(f"{copy}: this copy of {entrant.name} has changed. Remove it and run again.")
    if not begun:
        write_whole(folder / MANIFEST, manifest.encode(), scratch)
    return manifest, seed


def _refuse_changes(folder: Path, manifest: Manifest, seed: str) -> None:
    try:
        stored = read_manifest(folder)
    except CheckFailed as error:
        raise InputError(str(error)) from None
    if stored.commitment == manifest.commitment:
        return
    before, now = committed_terms(stored), committed_terms(manifest)
    changes = []
    for key in (key for key in now if before[key] != now[key]):
        if key == "entrants":
            changes += _changed_entrants(stored, manifest)
        elif isinstance(now[key], dict) and key != "ruleset":
            inner = [name for name in before[key] | now[key] if before[key].get(name) != now[key].get(name)]
            changes += [f"`{name}` was {quote(before[key].get(name))}" for name in inner]
        else:
            changes.append("the ruleset differs" if key == "ruleset" else f"`{key}` was {quote(before[key])}")
    cause = "; ".join(changes[:5]) or (
        "the seed differs" if seed != stored_seed(folder) else f"{SEED} is damaged"
    )
    raise InputError(
        f"{folder}: it holds an unfinished run, but the config or a bot has changed since: {cause}. "
        "Undo that to resume, or give another --out to start afresh."
    )


def _changed_entrants(stored: Manifest, manifest: Manifest) -> list[str]:
    before, now = ({entrant.name: entrant for entrant in each.entrants} for each in (stored, manifest))
    changes = [f"the bot {name} is gone" for name in before if name not in now]
    for name, entrant in now.items():
        if name not in before:
            changes.append(f"the bot {name} is new")
        elif before[name] != entrant:
            part = "options" if before[name].options != entrant.options else "files, command or version"
            changes.append(f"the bot {name} has other {part}")
    return changes or ["the bots are in another order"]


def finish(folder: Path, manifest: Manifest) -> None:
    write_whole(folder / MANIFEST, manifest.encode(), folder / SCRATCH)
    shutil.rmtree(folder / SCRATCH)
    (folder / SEED).unlink()
