"""A trial entry: a hand-in that plays a few games at once, without being checked or stored."""

import shutil
from dataclasses import dataclass, replace
from pathlib import Path

from windcity_arena.base import Entrant, InputError
from windcity_arena.entries.entering import (
    STORED_STEM,
    load_entry,
    only_bot,
    stage_entry,
    without_local_paths,
)
from windcity_arena.entries.programs import MissingToolchain
from windcity_arena.referee import GameRunner, Terms


@dataclass(frozen=True)
class TrialEntry:
    entrant: Entrant
    file_name: str
    """What its author calls it, if it is one file. Else empty."""


def load_trial(hand_in: Path, team: str, home: Path, terms: Terms, runner: GameRunner) -> TrialEntry:
    """Unpacks the hand-in into the new folder `home`, from which it then plays.

    Raises `InputError` if it holds no bot. A bot that cannot start shows that in its first game.
    """
    shutil.rmtree(home, ignore_errors=True)  # a worker that died may have begun it
    home.mkdir(0o700)
    file_name = ""
    try:
        staged = stage_entry(hand_in, STORED_STEM, home)
        file_name = staged.main if staged.path.is_file() else ""
        for unpacked in {*home.iterdir()} - {staged.path.parent}:
            shutil.rmtree(unpacked)
        offer = only_bot(load_entry(staged.path, terms, runner), team)
    except MissingToolchain as error:
        raise InputError(
            f"This server lacks `{error.program}`, which the entry needs. Ask the organiser."
        ) from None
    except InputError as error:
        raise InputError(without_local_paths(str(error), hand_in, home, file_name)) from None
    return TrialEntry(replace(offer.entrant, allow_builtin=terms.allow_builtin), file_name)
