"""Gives up a batch or final that cannot be finished. Hold the lock `playing`.

Its folder goes first and its journal line second. After a kill in between it is still running, with no games.
The next batch takes the same number and seed, so voiding gives nobody a second draw of the deals.
"""

import shutil
from contextlib import suppress
from pathlib import Path

from windcity_arena.base import InputError, sync
from windcity_arena.results import MANIFEST, SEED
from windcity_arena.season import events
from windcity_arena.season.holding import final_folder
from windcity_arena.season.journal import Journal, now
from windcity_arena.season.layout import batch_name


def is_played(folder: Path) -> bool:
    """Whether the tournament in this folder has all its games, whatever the journal knows of that."""
    return (folder / MANIFEST).exists() and not (folder / SEED).exists()


def void_batch(journal: Journal, why: str) -> int:
    """Gives the batch's number."""
    with journal.writing() as state:
        if state.running is None:
            raise InputError("No batch is unfinished, so there is none to void.")
        _discard(journal.folder / batch_name(state.running.number))
        journal.record(events.Voided(time=now(), number=state.running.number, why=why))
        return state.running.number


def void_final(journal: Journal, why: str) -> None:
    with journal.writing() as state:
        event = events.Voided(time=now(), number=None, why=why)
        journal.try_out(event)
        _discard(final_folder(journal.folder, state))
        journal.record(event)


def _discard(folder: Path) -> None:
    """Deletes the folder. It is renamed first, so that a kill leaves all of it or none."""
    aside = folder.with_name(".voided")
    shutil.rmtree(aside, ignore_errors=True)
    with suppress(FileNotFoundError):
        folder.rename(aside)
        sync(folder.parent)
    shutil.rmtree(aside, ignore_errors=True)
