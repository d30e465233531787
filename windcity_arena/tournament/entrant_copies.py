"""The copies in `entrants/`, which are what a run plays."""

import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from windcity_arena.base import (
    ArenaError,
    Entrant,
    InputError,
    Warn,
    entry_files,
    hash_entry,
    make_executable,
)
from windcity_arena.entries import EntryStore, keep_sealed
from windcity_arena.referee import SeatReport
from windcity_arena.results import ENTRANTS, Manifest, inside

_FileState = tuple[int, int, int, int] | None


class EntrantCopies:
    """Makes or mends the copies, and then watches them: a bot must not pay for a change to its files.

    `originals` are the config's bots as they are now.
    """

    def __init__(self, folder: Path, manifest: Manifest, originals: Sequence[Entrant], warn: Warn) -> None:
        self._is_confined = manifest.isolation == "sandbox"
        self._warn = warn
        self._states: dict[str, dict[str, _FileState]] = {}
        self.entrants: dict[str, Entrant] = {}
        home = manifest.entrants_home(folder).resolve()
        by_hash = {original.sha256: Path(original.source) for original in originals}
        commands = {entrant.source for entrant in manifest.entrants if entrant.kind == "command"}
        for stored in manifest.entrants:
            copy = inside(home, stored.source) if stored.has_files else None
            entrant = self.entrants[stored.name] = stored.as_entrant(copy, originals)
            if copy and str(copy) not in self._states:
                if _hash_of(copy) != stored.sha256:
                    _copy(entrant, by_hash.get(stored.sha256), EntryStore(home / ENTRANTS))
                if stored.source in commands:
                    make_executable(copy)  # archives, git on Windows and some disks lose the run bit
                files = entry_files(copy).values()
                self._states[str(copy)] = {str(file): _state(str(file)) for file in files}
            keep_sealed(entrant)

    def check(self, bots: Sequence[str], reports: Sequence[SeatReport]) -> None:
        """Raises `ArenaError` unless the game that has just ended can count."""
        for bot, report in zip(bots, reports, strict=True):
            states = self._states.get(self.entrants[bot].source, {})
            changed = next((file for file, state in states.items() if _state(file) != state), None)
            if changed and (self._is_confined or report.fault):
                raise ArenaError(
                    f"{changed}: this file of {bot} was changed or removed during the run, so the games "
                    "under way do not count. Leave entrants/ alone; resuming restores it from the original."
                )
            if changed:  # it may be the bot's own doing, and would then stop every resume
                self._warn(f"{changed} has changed during the run, so the folder will not pass `verify`.")
                states.update({file: _state(file) for file in states})


def _state(file: str) -> _FileState:
    try:
        status = os.lstat(file)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ino, status.st_mode


def _hash_of(path: Path) -> str | None:
    with suppress(InputError):
        return hash_entry(path)
    return None


def _copy(entrant: Entrant, original: Path | None, store: EntryStore) -> None:
    copy = Path(entrant.source)
    if original is None or _hash_of(original) != entrant.sha256:
        raise InputError(
            f"{copy}: this copy of {entrant.name} is missing or changed, and its original is no longer as it "
            f"entered. Put back either one as it was, with the SHA-256 {entrant.sha256}."
        )
    if copy.is_dir():
        shutil.rmtree(copy)
    copy.unlink(missing_ok=True)
    store.add(entrant, original)
