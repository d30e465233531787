"""Puts a checked entry into an arena's bots/. Records and old entries lie in hidden folders there."""

import json
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from windcity_arena.entries.catalogue import Catalogue, Offer
from windcity_arena.entries.files import hash_entry
from windcity_arena.entries.names import namesakes, refuse_taken, without_py
from windcity_arena.entries.unpacking import Staged, copy_to
from windcity_arena.inputs.errors import InputError
from windcity_arena.inputs.text import quote
from windcity_arena.records.entrant import Entrant
from windcity_arena.referee.processes.programs import find_program
from windcity_arena.results.layout import write_whole

RECEIPTS, REPLACED, INCOMING = ".receipts", ".replaced", ".incoming"


def bots_folder(arena: Path) -> Path:
    if not arena.is_dir():
        raise InputError(f"{arena}: there is no such folder. Give an arena; `windcity init` makes one.")
    bots = arena if arena.name == "bots" and not (arena / "bots").exists() else arena / "bots"
    if bots.exists() and not bots.is_dir():
        raise InputError(f"{bots}: this is a file, and an arena needs a folder here. Move it away.")
    return bots


@contextmanager
def one_at_a_time(bots: Path) -> Iterator[None]:
    """Two entries that are submitted at once must not both find a name free."""
    bots.mkdir(exist_ok=True)
    if sys.platform == "win32":
        yield
        return
    import fcntl

    descriptor = os.open(bots, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def admit(staged: Staged, bots: Path, replace: bool, catalogue: Catalogue) -> list[Offer]:
    """The entry's bots, if they would spoil nothing for the others."""
    if staged.origin and bots.resolve().is_relative_to(staged.origin.resolve()):
        raise InputError(f"{bots} lies inside the bot's folder. Name an arena elsewhere with --to.")
    leaving = namesakes(bots, staged.name)
    if not replace and (others := _displaced(staged, bots)):
        raise InputError(
            f"{others[0]} is already entered. Pass --replace, which keeps the old one, or another --name."
        )
    refuse_taken([staged.name], catalogue, bots, "Give another with --name.", leaving)
    offers = catalogue.in_entry(staged.path)
    if not offers:
        raise InputError(f"{staged.name} defines no subclass of Bot. `windcity new NAME` writes an example.")
    names = [offer.entrant.name for offer in offers]
    if len({name.casefold() for name in names}) < len(names):
        raise InputError(f"Two of the bots in {staged.name} have one name. Change it in windcity_bots().")
    if names != [staged.name]:
        refuse_taken(names, catalogue, bots, "Change it in the entry's windcity_bots().", leaving)
    _refuse_foreign_program(offers[0].entrant)
    return offers


def _refuse_foreign_program(entrant: Entrant) -> None:
    """A bot may read its program, so an entry cannot name any file that it likes."""
    if entrant.command and os.path.dirname(entrant.command[0]):
        program = find_program(entrant.command, entrant.source) or ""
        is_common = os.path.dirname(program) in os.get_exec_path() or program == sys.executable
        if not is_common and not Path(program).is_relative_to(entrant.source):
            raise InputError(
                f"{entrant.name}: the program {quote(entrant.command[0])} lies outside the entry. Name "
                "one of its own files, or a program on PATH."
            )


def _stands_there(staged: Staged, bots: Path) -> bool:
    return staged.origin is not None and staged.origin.resolve() == bots.resolve() / staged.path.name


def _displaced(staged: Staged, bots: Path) -> list[Path]:
    stays = bots / staged.path.name if _stands_there(staged, bots) else None
    return [path for path in namesakes(bots, staged.name) if path != stays]


def enter(staged: Staged, offers: list[Offer], bots: Path, isolation: str) -> tuple[Path, Path | None]:
    """The entry's place, and where what it replaced is kept. At every moment both exist, and are whole."""
    target, sha256 = bots / staged.path.name, offers[0].entrant.sha256
    incoming = bots / INCOMING / target.name
    shutil.rmtree(incoming.parent, ignore_errors=True)  # left by a submit that was killed
    try:
        in_place = _stands_there(staged, bots)
        if not in_place:
            copy_to(staged.path, incoming)
        if hash_entry(target if in_place else incoming) != sha256:
            raise InputError(f"{staged.name} changed while it was being checked. Submit it again.")
        kept = _swap(_displaced(staged, bots), None if in_place else incoming, target)
    finally:
        shutil.rmtree(incoming.parent, ignore_errors=True)
    receipt = {
        "format": 1,
        "entry": target.name,
        "bots": [offer.entrant.name for offer in offers],
        "sha256": sha256,
        "isolation": isolation,
        "submitted": datetime.now(UTC).isoformat(timespec="seconds"),
    }
    _receipt(target).parent.mkdir(exist_ok=True)
    write_whole(_receipt(target), json.dumps(receipt, indent=1).encode() + b"\n")
    return target, kept


def _swap(old: list[Path], new: Path | None, target: Path) -> Path | None:
    """Moves the `old` entries and their receipts away, and `new` to `target`; or else moves all back."""
    shelf = target.parent / REPLACED / without_py(target.name)
    kept = next(shelf / str(number) for number in count(1) if not os.path.lexists(shelf / str(number)))
    moves = [(path, kept / path.name) for path in old]
    moves += [(path, kept / path.name) for path in dict.fromkeys(map(_receipt, old)) if path.exists()]
    if old:
        kept.mkdir(parents=True)
    try:
        for source, destination in moves + ([(new, target)] if new else []):
            os.rename(source, destination)
    except BaseException:
        for source, destination in moves if new is None or new.exists() else ():
            if os.path.lexists(destination):
                os.rename(destination, source)
        raise
    return kept / old[0].name if old else None


def _receipt(entry: Path) -> Path:
    return entry.parent / RECEIPTS / f"{without_py(entry.name)}.json"


def was_submitted(entrant: Entrant) -> bool:
    """Whether these very files came through `submit`, and so may be a stranger's."""
    receipt = _receipt(Path(entrant.source))
    return bool(entrant.sha256 and receipt.is_file() and entrant.sha256.encode() in receipt.read_bytes())
