"""Reads a results folder by walking its schedule and refereeing each log."""

import sys
from collections.abc import Callable
from pathlib import Path

from windcity_arena.game.ruleset import Ruleset
from windcity_arena.game.values import Result
from windcity_arena.inputs.errors import CheckFailed, InputError
from windcity_arena.inputs.text import quote
from windcity_arena.records.game_record import GameRecord
from windcity_arena.results.layout import SEED, inside, log_name
from windcity_arena.results.logs import LogError, read_log
from windcity_arena.results.manifest import Manifest, read_manifest
from windcity_arena.results.model import Results
from windcity_arena.results.recheck import recheck
from windcity_arena.tournament.run_folder import stored_seed
from windcity_arena.tournament.schedule import Fixture, Schedule


class MissingLog(CheckFailed):
    pass


def make_record(fixture: Fixture, result: Result, faults: list[str | None], turns: int) -> GameRecord:
    scores, places = tuple(result.scores), tuple(result.places)
    return GameRecord(
        fixture.slot, fixture.bots, scores, places, tuple(faults), sys.intern(result.end), turns
    )


def read_game(folder: Path, manifest: Manifest, ruleset: Ruleset, fixture: Fixture) -> GameRecord:
    """The record of a fixture's log, which must be that very game and legal throughout."""
    path = inside(folder, log_name(fixture.slot, manifest.config.compress))
    if not path.exists():
        raise MissingLog(f"{path}: this game's log is missing.")
    try:
        log = read_log(path)
    except InputError as error:
        raise CheckFailed(str(error)) from None
    for key, expected in (fixture.labels | {"seed": fixture.seed, "bots": fixture.bots}).items():
        if (found := getattr(log.header, key)) != expected:
            raise LogError(
                str(path), 1, f"`{key}` is {quote(found)}, but the schedule gives {quote(expected)}."
            )
    if log.ruleset.json != ruleset.json:
        raise LogError(str(path), 1, "its ruleset is not the tournament's.")
    game = recheck(log)
    assert game.result is not None
    return make_record(fixture, game.result, game.faults, game.turn)


def read_results(folder: Path, progress: Callable[[int, int], None] | None = None) -> Results:
    """Of an unfinished run, the games so far. A wrong log raises `CheckFailed`."""
    manifest = read_manifest(folder)
    if manifest.seed is None and not (folder / SEED).exists():
        raise InputError(
            f"{folder}: the run is unfinished, so only its organiser, who has {SEED}, can read it."
        )
    schedule = Schedule(manifest, stored_seed(folder) if manifest.seed is None else manifest.seed)
    ruleset, done, complete = manifest.ruleset(), 0, True
    while complete and schedule.next_round():
        for fixture in schedule.fixtures():
            try:
                schedule.record(read_game(folder, manifest, ruleset, fixture))
            except MissingLog:
                if manifest.seed is not None:
                    raise
                complete = False
            done += 1
            if progress:
                progress(done, schedule.total)
        schedule.close_round()
    return schedule.results(folder, manifest, finished=manifest.seed is not None)
