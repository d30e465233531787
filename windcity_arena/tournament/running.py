"""Runs a tournament, or goes on with one."""

import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing
from functools import partial
from itertools import chain
from pathlib import Path

from msgspec import structs

from windcity_arena.base import ArenaError, CheckFailed, GameRecord, Slot
from windcity_arena.execution import Executor
from windcity_arena.referee import Job, Outcome
from windcity_arena.results import (
    ENTRANTS,
    GAMES,
    SEED,
    Manifest,
    MissingLog,
    OutputWriter,
    Results,
    close_private_parts,
    commit,
    inside,
    make_private,
    open_store,
    publishing,
)
from windcity_arena.tournament import checksums, run_folder
from windcity_arena.tournament.entrant_copies import EntrantCopies
from windcity_arena.tournament.exposure import refuse_exposure
from windcity_arena.tournament.groups import references_of
from windcity_arena.tournament.marking import write_note
from windcity_arena.tournament.methods import refuse_unknown
from windcity_arena.tournament.plan import RunPlan
from windcity_arena.tournament.ranking import results_of
from windcity_arena.tournament.reading import referee_log
from windcity_arena.tournament.resuming import changed_terms, refuse_change
from windcity_arena.tournament.schedule import Fixture, Record, Schedule
from windcity_arena.tournament.secret import fresh_secret


class Spectator:
    """Hears how a run is going. This one only passes warnings on."""

    def warn(self, message: str) -> None:
        import warnings

        warnings.warn(message, stacklevel=2)

    def tell(self, message: str) -> None:
        """Hears a remark that is no warning."""

    def started(self, folder: Path, manifest: Manifest, games: int, resumed: bool) -> None:
        pass

    def game_done(self, played: bool) -> None:
        """`played` is false for a game that an earlier run had finished."""

    def publishing(self) -> None:
        pass


def run(
    plan: RunPlan,
    folder: Path,
    executor: Executor,
    publish: Callable[[Results], None],
    spectator: Spectator,
    keep_executor: bool = False,
    played: Mapping[Slot, Outcome] | None = None,
) -> Results:
    """The executor is closed when the games end, unless `keep_executor` saves it for another run.

    `played` has games of this schedule that the caller has played already. They are stored as they are.
    """
    refuse_exposure(plan, folder)
    is_continued = plan.note is not None and plan.note.continues is not None
    if plan.secret and not is_continued and (earlier := run_folder.revealing_sibling(folder, plan.secret)):
        cure = "Make a new one for each tournament."
        if references_of(plan.draft):
            cure = "It is fair for marking a late entry only if you have not yet published that folder."
        spectator.warn(f"{earlier} has revealed this secret. {cure}")
    try:
        with run_folder.claimed(folder):
            stored = run_folder.unfinished_manifest(folder)
            manifest, seed = _begin(folder, plan) if stored is None else _go_on(folder, plan, stored)
            make_private(inside(folder, GAMES))
            close_private_parts(folder)
            copies = EntrantCopies(folder, manifest, plan.originals, spectator.warn)
            if stored is None:
                run_folder.write_manifest(folder, manifest)
            schedule = Schedule(manifest, seed)
            spectator.started(folder, manifest, schedule.total, stored is not None)
            with ExitStack() as exits:
                games = _Games(folder, manifest, seed, copies, executor, spectator, stored is not None, exits)
                if not keep_executor:
                    exits.callback(executor.close)
                schedule.walk(partial(games.outcomes, played or {}))
                games.store.finish()
            spectator.publishing()
            results = results_of(schedule, folder, structs.replace(manifest, seed=seed, secret=plan.secret))
            with publishing(folder):
                publish(results)
                run_folder.finish(folder, results.manifest)
    except (OSError, ArenaError) as error:
        cause = f"{error.filename or folder}: {error.strerror}." if isinstance(error, OSError) else error
        raise ArenaError(
            f"{cause} No game is lost: put that right, and run the same command again."
        ) from error
    return results


def _begin(folder: Path, plan: RunPlan) -> tuple[Manifest, str]:
    seed = fresh_secret() if plan.seed is None else plan.seed
    run_folder.clear_scratch(folder, keep=None)
    run_folder.write_seed(folder, seed)
    if plan.note:
        write_note(folder, plan.note)
    shutil.rmtree(folder / ENTRANTS, ignore_errors=True)  # of a start that was killed before its manifest
    return structs.replace(plan.draft, commitment=commit(plan.draft, seed)), seed


def _go_on(folder: Path, plan: RunPlan, stored: Manifest) -> tuple[Manifest, str]:
    refuse_unknown(stored.methods)
    if changes := changed_terms(stored, plan.draft):
        refuse_change(folder, changes)
    seed = run_folder.stored_seed(folder) if plan.seed is None else plan.seed
    if commit(stored, seed) != stored.commitment:
        is_other = seed != run_folder.stored_seed(folder)
        refuse_change(folder, ["the seed differs" if is_other else f"{SEED} or the manifest is damaged"])
    run_folder.clear_scratch(folder, keep=checksums.FILE)
    return stored, seed


class _Games:
    """Gives each fixture's outcome: from its log if that is there, else by playing and storing the game."""

    def __init__(
        self,
        folder: Path,
        manifest: Manifest,
        seed: str,
        copies: EntrantCopies,
        executor: Executor,
        spectator: Spectator,
        resumed: bool,
        exits: ExitStack,
    ) -> None:
        self.store = open_store(folder, manifest.config)
        self._output = exits.enter_context(closing(OutputWriter(folder, seed)))
        self._checksums = exits.enter_context(closing(checksums.Checksums(folder)))
        self._ruleset, self._limits = manifest.ruleset(), manifest.limits()
        # A season's batches are hidden all at once, so that the launchers can stay from one to the next.
        self._hidden = str(folder.resolve().parent if manifest.config.shared_entrants else folder.resolve())
        self._copies = copies
        self._executor = executor
        self._spectator = spectator
        self._resumed = resumed
        self._warned = ""

    def outcomes(self, played: Mapping[Slot, Outcome], fixtures: Iterator[Fixture], record: Record) -> None:
        def settle(fixture: Fixture, game: GameRecord, played: bool) -> None:
            self.store.settle(fixture.index, fixture.slot)
            record(game)
            self._spectator.game_done(played)

        known: list[tuple[Fixture, Outcome]] = []

        def jobs() -> Iterator[tuple[Fixture, Job]]:
            for fixture in fixtures:
                if game := self._stored_game(fixture) if self._resumed else None:
                    settle(fixture, game, played=False)
                elif played and fixture.slot in played:
                    known.append((fixture, played[fixture.slot]))
                else:
                    seats = tuple(self._copies.entrants[bot] for bot in fixture.bots)
                    yield (
                        fixture,
                        Job(seats, fixture.seed, self._ruleset, self._limits, fixture.labels, self._hidden),
                    )

        for fixture, outcome in self._copies.checked(chain(self._executor.play(jobs()), known)):
            self._output.add(fixture.slot, fixture.bots, outcome.seats)
            self._checksums.add(fixture, outcome.log)
            # The log comes last: once it is there, the game is not played again.
            self.store.write(fixture.slot, outcome.log)
            faults = (seat.fault for seat in outcome.seats)
            settle(fixture, fixture.record(outcome.result, faults, outcome.turns), played=True)

    def _stored_game(self, fixture: Fixture) -> GameRecord | None:
        try:
            known = self._checksums.known_record(fixture, self.store.data(fixture.slot))
            return known or referee_log(self.store, self._ruleset, fixture)
        except MissingLog:
            return None
        except CheckFailed as error:
            if str(error) != self._warned:  # a torn pack loses many games for one cause
                self._warned = str(error)
                self._spectator.warn(f"{error} What is lost is played again.")
            return None
