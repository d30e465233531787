"""The copies in `entrants/`, which are what a run plays."""

import os
import shutil
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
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
from windcity_arena.referee import Outcome
from windcity_arena.results import ENTRANTS, Manifest, inside
from windcity_arena.tournament.schedule import Fixture

_FileState = tuple[int, int, int, int] | None
_Played = tuple[Fixture, Outcome]
_MANY_FILES = 100
_SECONDS_BETWEEN_CHECKS = 2.0
"""How often entries with many files are checked for changes. Other entries are checked after each game."""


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
                if not is_intact(copy, stored.sha256):
                    _copy(entrant, by_hash.get(stored.sha256), EntryStore(home / ENTRANTS))
                if stored.source in commands:
                    make_executable(copy)  # archives, git on Windows and some disks lose the run bit
                files = entry_files(copy).values()
                self._states[str(copy)] = {str(file): _state(str(file)) for file in files}
            keep_sealed(entrant)

    def checked(self, games: Iterable[_Played]) -> Iterator[_Played]:
        """Passes games on once their bots' files have been found unchanged, or else raises `ArenaError`."""
        waiting: list[_Played] = []
        last_check = time.monotonic()
        for game in games:
            waiting.append(game)
            files = sum(len(self._states_of(bot)) for bot in waiting[0][0].bots)
            if files < _MANY_FILES or time.monotonic() - last_check > _SECONDS_BETWEEN_CHECKS:
                self._check(waiting)
                last_check = time.monotonic()
                yield from waiting
                waiting.clear()
        self._check(waiting)
        yield from waiting

    def _states_of(self, bot: str) -> dict[str, _FileState]:
        return self._states.get(self.entrants[bot].source, {})

    def _check(self, games: Sequence[_Played]) -> None:
        seats = [seat for fixture, outcome in games for seat in zip(fixture.bots, outcome.seats, strict=True)]
        forfeited = {bot for bot, report in seats if report.fault}
        for bot in dict(seats):
            states = self._states_of(bot)
            changed = next((file for file, state in states.items() if _state(file) != state), None)
            if changed and (self._is_confined or bot in forfeited):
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


def is_intact(entry: Path, sha256: str | None) -> bool:
    """Whether it has this hash. An entry of many files is read again only when one of them has changed."""
    known = _states_when_intact(entry, sha256)
    if known and all(_state(path) == state for path, state in known.items()):
        return True
    known.clear()
    with suppress(InputError):
        files = entry_files(entry)
        # A new file changes the state of its folder.
        paths = [*files.values(), *(folder for folder, _, _ in os.walk(entry))]
        states = {str(path): _state(str(path)) for path in paths}
        if hash_entry(entry) == sha256:
            known.update(states if len(files) >= _MANY_FILES else {})
            return True
    return False


@lru_cache(maxsize=1024)
def _states_when_intact(entry: Path, sha256: str | None) -> dict[str, _FileState]:
    """The same dict at each call, for `is_intact` to fill. A season asks it before every batch."""
    return {}


def _copy(entrant: Entrant, original: Path | None, store: EntryStore) -> None:
    copy = Path(entrant.source)
    if original is None or not is_intact(original, entrant.sha256):
        raise InputError(
            f"{copy}: this copy of {entrant.name} is missing or changed, and its original is no longer as it "
            f"entered. Put back either one as it was, with the SHA-256 {entrant.sha256}."
        )
    if copy.is_dir():
        shutil.rmtree(copy)
    copy.unlink(missing_ok=True)
    store.add(entrant, original)
