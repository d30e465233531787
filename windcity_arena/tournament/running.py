"""Runs a tournament, or goes on with one."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from windcity_arena.execution.executors import Executor
from windcity_arena.inputs.errors import ArenaError, CheckFailed
from windcity_arena.referee.job import Job
from windcity_arena.results.layout import MANIFEST
from windcity_arena.results.manifest import Manifest
from windcity_arena.results.model import Results
from windcity_arena.results.store import Store
from windcity_arena.tournament import run_folder
from windcity_arena.tournament.plan import Plan, refuse_exposure
from windcity_arena.tournament.reading import MissingLog, make_record, read_game
from windcity_arena.tournament.schedule import Fixture, Schedule


class Spectator:
    """Hears how a run is going. This one only passes warnings on."""

    def warn(self, message: str) -> None:
        import warnings

        warnings.warn(message, stacklevel=2)

    def started(self, folder: Path, manifest: Manifest, games: int, resumed: bool) -> None:
        pass

    def game_done(self, played: bool) -> None:
        """`played` is false for a game that an earlier run had finished."""

    def publishing(self) -> None:
        pass


def run(
    plan: Plan, folder: Path, executor: Executor, publish: Callable[[Results], None], spectator: Spectator
) -> Results:
    refuse_exposure(plan, folder)
    if plan.secret and (earlier := run_folder.revealing_sibling(folder, plan.secret)):
        spectator.warn(f"{earlier} has revealed this secret. Make a new one for each tournament.")
    with run_folder.claimed(folder):
        try:
            resumed = (folder / MANIFEST).exists()
            manifest, seed = run_folder.prepare(folder, plan)
            schedule = Schedule(manifest, seed)
            spectator.started(folder, manifest, schedule.total, resumed)
            with closing(Store(folder, manifest.config.compress, seed)) as store, closing(executor):
                while schedule.next_round():
                    jobs = _unplayed(folder, manifest, schedule, resumed, spectator)
                    for fixture, outcome in executor.play(jobs):
                        store.add(fixture.slot, fixture.bots, outcome)
                        faults = [seat.fault for seat in outcome.seats]
                        schedule.record(make_record(fixture, outcome.result, faults, outcome.turns))
                        spectator.game_done(played=True)
                    schedule.close_round()
            spectator.publishing()
            results = schedule.results(folder, structs.replace(manifest, seed=seed, secret=plan.secret))
            publish(results)
            run_folder.finish(folder, results.manifest)
        except (OSError, ArenaError) as error:
            cause = f"{error.filename or folder}: {error.strerror}." if isinstance(error, OSError) else error
            raise ArenaError(
                f"{cause} No game is lost: put that right, and run the same command again."
            ) from error
    return results


def _unplayed(
    folder: Path, manifest: Manifest, schedule: Schedule, resumed: bool, spectator: Spectator
) -> Iterator[tuple[Fixture, Job]]:
    """The round's jobs. Games whose logs are there are recorded on the way."""
    ruleset, home = manifest.ruleset(), folder.resolve()
    entrants = {
        entrant.name: replace(entrant, source=str(home / entrant.source)) if entrant.has_files else entrant
        for entrant in manifest.entrants
    }
    for fixture in schedule.fixtures():
        if resumed:
            try:
                schedule.record(read_game(folder, manifest, ruleset, fixture))
            except MissingLog:
                pass
            except CheckFailed as error:
                spectator.warn(f"{error} That game is played again.")
            else:
                spectator.game_done(played=False)
                continue
        seats = tuple(entrants[bot] for bot in fixture.bots)
        yield fixture, Job(seats, fixture.seed, ruleset, manifest.config.limits, fixture.labels)
