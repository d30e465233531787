"""The copies in `entrants/`, which are what a run plays."""

import os
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from windcity_arena.base import (
    ArenaError,
    Entrant,
    InputError,
    Warn,
    copy_entry,
    entry_files,
    hash_entry,
    make_executable,
)
from windcity_arena.referee import SeatReport
from windcity_arena.results import ENTRANTS, SCRATCH, Manifest, StoredEntrant, inside, make_private

_FileState = tuple[int, int, int, int] | None


class EntrantCopies:
    """Makes or mends the copies, and then watches them: a bot must not pay for a change to its files.

    `originals` are where the config finds the entries now, by hash.
    """

    def __init__(self, folder: Path, manifest: Manifest, originals: Mapping[str, Path], warn: Warn) -> None:
        self._is_confined = manifest.isolation == "sandbox"
        self._warn = warn
        self._states: dict[str, dict[str, _FileState]] = {}
        self.entrants: dict[str, Entrant] = {}
        home = manifest.entrants_home(folder).resolve()
        commands = {entrant.source for entrant in manifest.entrants if entrant.command}
        for stored in manifest.entrants:
            copy = inside(home, stored.source) if stored.has_files else None
            self.entrants[stored.name] = stored.as_entrant(copy)
            if copy and str(copy) not in self._states:
                if _hash_of(copy) != stored.sha256:
                    make_private(home / ENTRANTS)
                    _copy(stored, originals.get(stored.sha256 or ""), copy, folder / SCRATCH)
                if stored.source in commands:
                    make_executable(copy)  # archives, git on Windows and some disks lose the run bit
                files = entry_files(copy).values()
                self._states[str(copy)] = {str(file): _state(str(file)) for file in files}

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


def _copy(stored: StoredEntrant, original: Path | None, copy: Path, scratch: Path) -> None:
    if original is None or _hash_of(original) != stored.sha256:
        raise InputError(
            f"{copy}: this copy of {stored.name} is missing or changed, and its original is no longer as it "
            f"entered. Put back either one as it was, with the SHA-256 {stored.sha256}."
        )
    copy_entry(original, scratch / copy.name)
    if hash_entry(scratch / copy.name) != stored.sha256:
        raise InputError(f"{original} changed while it was being copied. Run the command again.")
    if copy.is_dir():
        shutil.rmtree(copy)
    copy.unlink(missing_ok=True)
    copy.parent.mkdir(parents=True, exist_ok=True)
    os.rename(scratch / copy.name, copy)
