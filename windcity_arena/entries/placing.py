"""Puts checked entries into an arena's bots/. Receipts and old entries lie in hidden folders there."""

import os
import shutil
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any

from windcity_arena.base import Entrant, InputError, copy_entry, hash_entry, locked, write_whole
from windcity_arena.entries.layout import COMMAND_FILE, entry_stem, visible_paths
from windcity_arena.entries.listing import is_fielded
from windcity_arena.entries.names import same_name_key
from windcity_arena.entries.receipts import RECEIPTS, Receipt, read_receipt, receipt_path

REPLACED, INCOMING = ".replaced", ".incoming"


def bots_folder(arena: Path) -> Path:
    if not arena.is_dir():
        raise InputError(f"{arena}: there is no such folder. Give an arena; `windcity init` makes one.")
    bots = arena if arena.name == "bots" and not (arena / "bots").exists() else arena / "bots"
    if bots.exists() and not bots.is_dir():
        raise InputError(f"{bots}: this is a file, and an arena needs a folder here. Move it away.")
    return bots


def one_at_a_time(bots: Path) -> AbstractContextManager[None]:
    """Locks the folder, so that two entries that arrive at once cannot both find a name free."""
    bots.mkdir(exist_ok=True)
    return locked(bots)


def occupants(bots: Path, stem: str, suffix: str = "") -> list[Path]:
    """What must leave `bots` for an entry called `stem`, which is a file if it has a `suffix`."""
    key, target_key = same_name_key(stem), same_name_key(stem + suffix)
    return [
        path
        for path in visible_paths(bots)
        if same_name_key(path.name) in (key, target_key)
        or (same_name_key(path.stem) == key and path.is_file() and is_fielded(path))
    ]


def new_receipt(target: Path, names: list[str], sha256: str, isolation: str, **more: Any) -> Receipt:
    now = datetime.now(UTC).isoformat(timespec="seconds")
    return Receipt(1, target.name, names, sha256, isolation, now, **more)


def place(copy: Path | None, target: Path, receipt: Receipt, leaving: list[Path]) -> Path | None:
    """Puts a checked copy at `target` with its receipt, and shelves the entries that are `leaving`.

    With no `copy`, the entry is at `target` already. It returns where the first that left is now. Hold the
    folder's lock. If it fails, everything is moved back.
    """
    incoming = target.parent / INCOMING
    shutil.rmtree(incoming, ignore_errors=True)  # left by a command that was killed
    try:
        arrival = incoming / target.name if copy else target
        if copy:
            copy_entry(copy, arrival, executable=(copy / COMMAND_FILE).is_file())
        if hash_entry(arrival) != receipt.sha256:
            raise InputError(f"{target.name} changed while it was being checked. Submit it again.")
        receipt_file = target.parent / RECEIPTS / receipt_path(arrival).name
        incoming.mkdir(exist_ok=True)
        (incoming / ".receipt").write_bytes(receipt.encode())
        receipt_file.parent.mkdir(exist_ok=True)
        moves, kept = _shelving(leaving, target.parent / REPLACED / entry_stem(arrival))
        # The receipt goes first: without it, the entry would not play under its team's name.
        _move_all([*moves, (incoming / ".receipt", receipt_file), *([(arrival, target)] if copy else [])])
    finally:
        shutil.rmtree(incoming, ignore_errors=True)
    return kept


def shelve(entry: Path) -> None:
    """Takes an entry out of the field, and keeps it with the replaced ones. Hold the folder's lock."""
    _move_all(_shelving([entry], entry.parent / REPLACED / entry_stem(entry))[0])


def _shelving(entries: list[Path], shelf: Path) -> tuple[list[tuple[Path, Path]], Path | None]:
    if not entries:
        return [], None
    folder = next(shelf / str(number) for number in count(1) if not os.path.lexists(shelf / str(number)))
    folder.mkdir(parents=True)
    receipts = [path for path in dict.fromkeys(map(receipt_path, entries)) if path.exists()]
    return [(path, folder / path.name) for path in entries + receipts], folder / entries[0].name


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    try:
        for source, destination in moves:
            os.replace(source, destination)
    except BaseException:
        for source, destination in reversed(moves):
            if os.path.lexists(destination) and not os.path.lexists(source):
                os.rename(destination, source)
        raise


def update_receipt(entry: Path, receipt: Receipt) -> None:
    write_whole(receipt_path(entry), receipt.encode())


def was_submitted(entrant: Entrant) -> bool:
    """Whether these very files came through `submit` or `intake`, and so may be a stranger's."""
    receipt = read_receipt(Path(entrant.source))
    return receipt is not None and receipt.sha256 == entrant.sha256
