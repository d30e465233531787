"""Running a tournament and reading its results from Python."""

import os
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from windcity_arena.base import InputError, Node, Warn
from windcity_arena.execution import MAX_WORKERS, default_workers, open_executor
from windcity_arena.report import ReportOptions, find_reporters, publish, shows_bot_output
from windcity_arena.results import REPORT, Results, publishing, read_manifest, read_rulings, write_rulings
from windcity_arena.season import season_around
from windcity_arena.tournament import (
    DEMO,
    Spectator,
    competitors_of,
    default_folder,
    make_plan,
    new_ruling,
    read_config,
    read_results,
    results_of,
    run,
    walk_logs,
)

StrPath = str | os.PathLike[str]


def run_tournament(
    config: Mapping[str, Any] | StrPath | None = None,
    out: StrPath | None = None,
    *,
    workers: int | None = None,
    seed: str | int | None = None,
    cluster: str | None = None,
    report: bool | None = None,
    spectator: Spectator | None = None,
) -> Results:
    """Does what `windcity run` does, resuming included. `config` is a YAML file, or a dict with its keys.

    Raises `InputError` for bad input, and `ArenaError` if the machine fails; then call it again to resume.
    """
    spectator = spectator or Spectator()
    workers = default_workers() if workers is None else Node(workers, "workers").integer(1, MAX_WORKERS)
    parsed = read_config(DEMO if config is None else config)
    reporters = find_reporters(
        ReportOptions(parsed.site if report is None else report, parsed.bot_output, workers)
    )
    folder = (
        Path(out) if out is not None else default_folder(parsed.path.stem if parsed.path else "tournament")
    )
    plan = make_plan(parsed, None if seed is None else str(seed), spectator.warn, folder=folder)
    executor = open_executor(plan.draft.isolation, workers, cluster, plan.entrants, spectator.warn)
    with closing(executor):
        return run(
            plan, folder, executor, lambda results: publish(results, reporters, spectator.warn), spectator
        )


def load_results(folder: StrPath) -> Results:
    """Recomputes a results folder's standings from its logs. A log that is wrong raises `CheckFailed`."""
    return read_results(Path(folder))


def strike(folder: StrPath, bot: str, why: str, *, undo: bool = False, warn: Warn | None = None) -> Results:
    """Does what `windcity strike` does to a tournament, and gives its results as they then stand."""
    home = Path(folder)
    manifest = read_manifest(home)
    if season := season_around(home):
        raise InputError(f"{home} is part of a season, whose journal keeps the rulings. Give {season}.")
    if manifest.seed is None:
        raise InputError(f"{home}: the run is unfinished. Let it finish, and then strike the bot.")
    with publishing(home):
        options = ReportOptions((home / REPORT).is_dir(), shows_bot_output(home), default_workers())
        reporters = find_reporters(options)
        rulings = read_rulings(home, competitors_of(manifest))
        rulings.append(new_ruling(manifest, rulings, bot, why, undo))
        results = results_of(walk_logs(home), home, manifest, rulings)
        write_rulings(home, rulings)
        publish(results, reporters, warn or Spectator().warn)
    return results
