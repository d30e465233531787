"""An arena's bots/: which names are taken there, and putting a checked entry in."""

import os
import shutil
from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any

from msgspec import structs

from windcity_arena.base import (
    Entrant,
    InputError,
    copy_checked,
    fold,
    hash_entry,
    locked,
    quote,
    write_whole,
)
from windcity_arena.entries.layout import (
    COMMAND_FILE,
    RECEIPTS,
    Receipt,
    entries_in,
    entry_stem,
    is_fielded,
    names_in,
    read_receipt,
    receipt_path,
    visible_paths,
)
from windcity_arena.entries.loading import Loader
from windcity_arena.entries.names import file_stem, refuse_reserved, same_name_key
from windcity_arena.entries.store import new_salt

REPLACED, INCOMING = ".replaced", ".incoming"


def bots_folder(arena: Path) -> Path:
    if not arena.is_dir():
        raise InputError(f"{arena}: there is no such folder. Give an arena; `windcity init` makes one.")
    bots = arena if arena.name == "bots" and not (arena / "bots").exists() else arena / "bots"
    if bots.exists() and not bots.is_dir():
        raise InputError(f"{bots}: this is a file, and an arena needs a folder here. Move it away.")
    return bots


@dataclass(frozen=True)
class BotsFolder:
    """No entry in the folder is ever imported, and all that is put there is for its owner's eyes only."""

    path: Path
    loader: Loader
    """It is asked only for the names of installed bots."""

    def locked(self) -> AbstractContextManager[object]:
        """Hold this to change the folder, so that two entries that arrive at once cannot take one name."""
        self.path.mkdir(0o700, exist_ok=True)
        return locked(self.path)

    def occupants(self, stem: str, suffix: str = "") -> list[Path]:
        """What must leave to make room for an entry called `stem`, which is a file if it has a `suffix`."""
        key, target_key = same_name_key(stem), same_name_key(stem + suffix)
        return [
            path
            for path in visible_paths(self.path)
            if same_name_key(path.name) in (key, target_key)
            or (same_name_key(path.stem) == key and path.is_file() and is_fielded(path))
        ]

    def entry_of(self, team: str) -> tuple[Path, Receipt] | None:
        """The entry that the team handed in. A bot that was put here by hand is no team's."""
        for entry in self.occupants(file_stem(team)):
            receipt = read_receipt(entry)
            if receipt and same_name_key(receipt.team or team) == same_name_key(team):
                return entry, receipt
        return None

    def refuse_taken(self, names: Sequence[str], cure: str, leaving: Collection[Path] = ()) -> None:
        """Refuses a name that a built-in bot, an installed bot or an entry has, unless that is `leaving`."""
        installed = {fold(offer.entrant.name) for offer in self.loader.from_packages()}
        for name in names:
            refuse_reserved(name, cure)
            if fold(name) in installed:
                raise InputError(f"The name {quote(name)} is taken by an installed bot. {cure}")
        wanted = {same_name_key(name): name for name in names}
        for entry in entries_in(self.path):
            for used in map(same_name_key, () if entry in leaving else names_in(entry)):
                if used in wanted:
                    raise InputError(f"The name {quote(wanted[used])} is taken by a bot in {entry}. {cure}")

    def place(
        self, bots: Sequence[Entrant], target: Path, leaving: list[Path], isolation: str, **details: Any
    ) -> Path | None:
        """Puts the checked entry of these `bots` at `target`, and shelves the entries that are `leaving`.

        If `target` exists and is not leaving, the entry is there already, and only gets its receipt.
        `details` are further fields of that. Returns where the first entry that left is now. If anything
        fails, everything is moved back.
        """
        copy, sha256 = Path(bots[0].source), bots[0].sha256 or ""
        names, now = [bot.name for bot in bots], datetime.now(UTC).isoformat(timespec="seconds")
        details |= {"salt": new_salt(), "edition": bots[0].edition}
        receipt = Receipt(1, target.name, names, sha256, isolation, now, **details)
        incoming = self.path / INCOMING
        shutil.rmtree(incoming, ignore_errors=True)  # left by a command that was killed
        incoming.mkdir(0o700)
        try:
            if target in leaving or not os.path.lexists(target):
                arrival = incoming / target.name
                copy_checked(copy, arrival, sha256, executable=(copy / COMMAND_FILE).is_file())
            elif hash_entry(arrival := target) != sha256:
                raise InputError(f"{target.name} changed while it was being checked. Submit it again.")
            elif (old := read_receipt(target)) and old.sha256 == sha256:
                receipt = structs.replace(receipt, submitted=old.submitted, salt=old.salt)
            write_whole(incoming / ".receipt", receipt.encode(), mode=0o600)
            (self.path / RECEIPTS).mkdir(0o700, exist_ok=True)
            moves, kept = _shelving(leaving, self.path / REPLACED / entry_stem(arrival))
            # The receipt goes first: without it, the entry would not play under its team's name.
            moves.append((incoming / ".receipt", self.path / RECEIPTS / receipt_path(arrival).name))
            _move_all(moves if arrival == target else [*moves, (arrival, target)])
        finally:
            shutil.rmtree(incoming, ignore_errors=True)
        return kept

    def shelve(self, entry: Path) -> None:
        """Takes an entry out of the field, and keeps it with the replaced ones."""
        _move_all(_shelving([entry], self.path / REPLACED / entry_stem(entry))[0])


def _shelving(entries: list[Path], shelf: Path) -> tuple[list[tuple[Path, Path]], Path | None]:
    """The moves of entries and their receipts to a new folder in `shelf`, and where the first goes."""
    if not entries:
        return [], None
    folder = next(shelf / str(number) for number in count(1) if not os.path.lexists(shelf / str(number)))
    shelf.parent.mkdir(0o700, exist_ok=True)
    folder.mkdir(parents=True)
    receipts = [path for path in dict.fromkeys(map(receipt_path, entries)) if path.exists()]
    return [(path, folder / path.name) for path in entries + receipts], folder / entries[0].name


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """Makes all the moves, or none."""
    try:
        for source, destination in moves:
            os.replace(source, destination)
    except BaseException:
        for source, destination in reversed(moves):
            if os.path.lexists(destination) and not os.path.lexists(source):
                os.rename(destination, source)
        raise
