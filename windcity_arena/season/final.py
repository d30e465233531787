"""Plans the final, and keeps its rulings in step with the season's."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from windcity_arena.base import CheckFailed, InputError, Warn
from windcity_arena.execution import default_workers
from windcity_arena.referee import Isolation
from windcity_arena.report import ReportOptions, find_reporters, publish
from windcity_arena.results import (
    MANIFEST,
    SCRATCH,
    Manifest,
    Results,
    publishing,
    read_manifest,
    read_rulings,
    struck_by,
    write_rulings,
)
from windcity_arena.season import events, seeds
from windcity_arena.season.batches import playing_entrants
from windcity_arena.season.final_config import final_config
from windcity_arena.season.holding import final_folder
from windcity_arena.season.journal import Journal, now
from windcity_arena.season.state import State
from windcity_arena.tournament import (
    RunPlan,
    competitors_of,
    count_games,
    games_reached,
    make_plan,
    new_ruling,
    read_results,
)


def final_event(folder: Path, state: State, beacon: str | None, hold: bool = False) -> events.FinalStarted:
    players = state.finalists()
    if len(players) < 2:
        raise InputError(
            f"A final needs two teams, and the season has {len(players)}. House bots do not play in it."
        )
    config, announced = state.announced_final(), final_config(folder, state).beacon
    if None not in (announced, beacon) and announced != beacon:
        raise InputError("The settings' `final` has another beacon. Give only one.")
    return events.FinalStarted(
        time=now(), players=players, config=config, beacon=beacon or announced, held=hold
    )


def plan_final(
    journal: Journal, state: State, event: events.FinalStarted, isolation: Isolation, warn: Warn
) -> RunPlan:
    config = replace(final_config(journal.folder, state), isolation=isolation, beacon=event.beacon)
    entrants = playing_entrants(journal.folder, state, event.players)
    return make_plan(config, None, warn, entrants=entrants, secret=seeds.final_secret(journal.secret()))


def final_reporters(state: State, workers: int) -> list[tuple[str, Callable[[Results], object]]]:
    return find_reporters(ReportOptions(workers=workers, contest=state.settings.name))


def final_progress(folder: Path, state: State) -> tuple[int, int]:
    """How many of how many games the running final has played, or (0, 0) before its first."""
    home = final_folder(folder, state)
    try:
        games = _games_in(home, (home / MANIFEST).stat().st_mtime_ns)
    except (OSError, CheckFailed, InputError):
        return 0, 0
    return games_reached(home) if (home / SCRATCH).exists() else games, games


@lru_cache(maxsize=4)
def _games_in(home: Path, changed: int) -> int:
    """`changed` is only part of the cache's key."""
    return count_games(read_manifest(home))


def struck_finalists(state: State, manifest: Manifest) -> dict[str, str]:
    """The reason for each. A leaderboard cannot be empty, so if all are struck, the first one stays on it."""
    names = competitors_of(manifest)
    struck = {name: why for name in names if (why := state.teams[name].struck) is not None}
    return dict(list(struck.items())[1:]) if len(struck) == len(names) else struck


def follow_rulings(journal: Journal, warn: Warn, afresh: bool = False) -> None:
    """Strikes from a final that has been played those that the season has struck, and only those.

    With `afresh`, its tables and site are written again even if it has no rulings.
    """
    with journal.lock("final"):  # a reveal must not move its folder meanwhile
        state = journal.state()
        if state.final in ("held", "finished"):
            _follow_rulings(final_folder(journal.folder, state), state, warn, afresh)


def _follow_rulings(home: Path, state: State, warn: Warn, afresh: bool) -> None:
    if not home.is_dir():
        raise InputError(f"{home}: the final is not there. Put it back, or restore a backup.")
    with publishing(home):
        manifest = read_manifest(home)
        rulings, wanted = read_rulings(home, competitors_of(manifest)), struck_finalists(state, manifest)
        standing = struck_by(rulings)
        if not (rulings or wanted or afresh):
            return
        reasons = {ruling.team: ruling.why for ruling in state.rulings}
        for name in [*sorted(standing.keys() - wanted.keys()), *sorted(wanted.keys() - standing.keys())]:
            why = reasons.get(name, "The season's journal has no such ruling")
            rulings.append(new_ruling(manifest, rulings, name, why, name in standing))
        if standing.keys() != wanted.keys():
            write_rulings(home, rulings)
        # Publish even if the rulings were up to date: the last call may have been killed just before this.
        publish(read_results(home), final_reporters(state, default_workers()), warn)
