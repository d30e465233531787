"""Running a tournament, and opening a folder of results, for Python programs and for the commands."""

import os
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from windcity_arena.base import Node, Warn
from windcity_arena.execution import MAX_WORKERS, default_workers, open_executor
from windcity_arena.referee import Terms
from windcity_arena.report import ReportOptions, find_reporters, publish
from windcity_arena.results import Results
from windcity_arena.season import is_season, season_around
from windcity_arena.tournament import (
    AllMarked,
    Config,
    Spectator,
    config_for_run,
    hand_in_isolation,
    plan_run,
    read_results,
    resolve_terms,
    run,
)

if TYPE_CHECKING:
    from windcity_arena.audit import Folder
    from windcity_arena.season import State

StrPath = str | os.PathLike[str]


def run_tournament(
    config: Mapping[str, Any] | StrPath | None = None,
    out: StrPath | None = None,
    *,
    workers: int | None = None,
    seed: str | int | None = None,
    isolation: str | None = None,
    bots: Sequence[StrPath] = (),
    cluster: str | None = None,
    report: bool | None = None,
    spectator: Spectator | None = None,
) -> Results:
    """Does what `windcity run` does, resuming included. `config` is a YAML file, or a dict with its keys.

    If a benchmark has no entry left to mark, the results are those of its first run.
    Raises `InputError` for bad input, and `ArenaError` if the machine fails; then call it again to resume.
    """
    spectator = spectator or Spectator()
    workers = default_workers() if workers is None else Node(workers, "workers").integer(1, MAX_WORKERS)
    parsed, folder = config_for_run(config, None if out is None else Path(out), isolation, bots)
    reporters = find_reporters(
        ReportOptions(parsed.site if report is None else report, parsed.bot_output, workers)
    )
    given = {"has_out": out is not None, "has_bots": bool(bots)}
    plan = plan_run(
        parsed, folder, None if seed is None else str(seed), spectator.warn, spectator.tell, **given
    )
    if isinstance(plan, AllMarked):
        return read_results(plan.folder, workers=workers)
    executor = open_executor(plan.draft.isolation, workers, cluster, plan.entrants, spectator.warn)
    with closing(executor):
        return run(
            plan, folder, executor, lambda results: publish(results, reporters, spectator.warn), spectator
        )


def load_results(folder: StrPath) -> Results:
    """Recomputes a results folder's standings from its logs. A log that is wrong raises `CheckFailed`."""
    return read_results(Path(folder))


def strike(folder: StrPath, bot: str, why: str, undo: bool = False, *, warn: Warn | None = None) -> Results:
    """Does what `windcity strike` does to a tournament, and gives its results as they then stand."""
    from windcity_arena.audit import TournamentFolder

    home = Path(folder)
    tournament = TournamentFolder(home, warn or Spectator().warn, season=season_around(home))
    return tournament.strike(bot, why, undo)[0]


def hand_in_terms(arena: Path, config: Config | None, no_sandbox: bool, warn: Warn) -> Terms:
    """The terms under which `submit` and `intake` check what is handed in: the config's, else the arena's."""
    isolation = hand_in_isolation(config.isolation if config else None, no_sandbox)
    if is_season(arena):
        warn(f"{arena} is a season, whose ladder does not look in bots/. Use `windcity season enter`.")
    return resolve_terms(config, warn, isolation=isolation, near=arena)


def open_folder(path: Path, warn: Warn, workers: int | None = None) -> "Folder[Results] | Folder[State]":
    """The tournament or the season in `path`. Commands use this, and never ask which of the two it is."""
    from windcity_arena.audit import TournamentFolder  # here, so that `run` does not pay for importing it

    if is_season(path):
        from windcity_arena.season import Season, SeasonFolder  # only a season pays for importing these

        return SeasonFolder(Season(path, warn), workers)
    return TournamentFolder(path, warn, workers, season_around(path))
