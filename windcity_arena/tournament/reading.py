"""Reads a results folder by walking its schedule and refereeing each log."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import islice
from pathlib import Path
from types import TracebackType
from typing import NamedTuple, Self

from windcity_arena.base import CheckFailed, GameRecord, InputError, quote
from windcity_arena.execution import ProcessPool, default_workers
from windcity_arena.game import Game, Log, LogError, Ruleset, recheck, replay_exactly
from windcity_arena.results import (
    GAMES_PER_PACK,
    MANIFEST,
    SEED,
    GameList,
    GameStore,
    Manifest,
    MissingLog,
    Results,
    open_store,
    read_manifest,
    read_rulings,
)
from windcity_arena.tournament.groups import competitors_of
from windcity_arena.tournament.ranking import results_of
from windcity_arena.tournament.run_folder import stored_seed
from windcity_arena.tournament.schedule import Fixture, Record, Schedule

Progress = Callable[[int, int], None]
_WORTH_A_POOL = 1_000
"""Fewer games than this are refereed in about the time that workers take to start."""


def referee_log(store: GameStore, ruleset: Ruleset, fixture: Fixture) -> GameRecord:
    """The record of a fixture's log, which must be that very game and legal throughout."""
    if len(fixture.bots) not in ruleset.table_sizes:
        raise CheckFailed(
            f"{store.folder / MANIFEST}: its ruleset has no setup for {len(fixture.bots)} players."
        )
    game = Game(len(fixture.bots), fixture.seed, ruleset)
    if not replay_exactly(store.data(fixture.slot), game, fixture.bots, fixture.labels):
        game = _referee_closely(store.read(fixture.slot), ruleset, fixture)
    result = game.result
    assert result is not None
    return fixture.record(result, game.faults, game.turn)


def _referee_closely(log: Log, ruleset: Ruleset, fixture: Fixture) -> Game:
    for key, expected in (fixture.labels | {"seed": fixture.seed, "bots": fixture.bots}).items():
        if (found := getattr(log.header, key)) != expected:
            raise LogError(
                log.source, 1, f"`{key}` is {quote(found)}, but the schedule gives {quote(expected)}."
            )
    if log.ruleset.json != ruleset.json:
        raise LogError(log.source, 1, "its ruleset is not the tournament's.")
    return recheck(log)


class BadLog(NamedTuple):
    problem: str
    is_missing: bool


def _referee_logs(store: GameStore, ruleset: Ruleset, fixtures: list[Fixture]) -> list[GameRecord | BadLog]:
    found: list[GameRecord | BadLog] = []
    for fixture in fixtures:
        try:
            found.append(referee_log(store, ruleset, fixture))
        except CheckFailed as error:
            found.append(BadLog(str(error), isinstance(error, MissingLog)))
    return found


class LogReferee:
    """Referees a folder's logs round after round, on several cores if there are many."""

    def __init__(
        self, folder: Path, manifest: Manifest, total: int, workers: int | None, progress: Progress | None
    ) -> None:
        self.store = open_store(folder, manifest.config)
        self._task = partial(_referee_logs, self.store, manifest.ruleset())
        self._total = total
        self._done = 0
        self._progress = progress
        self._exits = ExitStack()
        workers = workers or default_workers()
        is_large = workers > 1 and total >= _WORTH_A_POOL
        self._map = self._exits.enter_context(ProcessPool(workers)).map if is_large else map
        self._batch = GAMES_PER_PACK // 10
        if is_large and manifest.config.store == "packed":  # a worker unpacks a pack from its start
            self._batch = GAMES_PER_PACK // (1 if total >= 4 * workers * GAMES_PER_PACK else 2)

    def outcomes(self, fixtures: Iterator[Fixture]) -> Iterator[GameRecord | BadLog]:
        """In the order of the fixtures."""
        for batch in self._map(self._task, iter(lambda: list(islice(fixtures, self._batch)), [])):
            yield from batch
            self._done += len(batch)
            if self._progress:
                self._progress(self._done, self._total)

    def surplus(self, games: GameList) -> Iterator[str]:
        """What the store holds besides these games."""
        return self.store.surplus(games, self._map)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._exits.close()


def walk_logs(folder: Path, progress: Progress | None = None, workers: int | None = None) -> Schedule:
    """The schedule with its logged games, or those so far if unfinished. A wrong log is an error."""
    manifest = read_manifest(folder)
    if manifest.seed is None and not (folder / SEED).exists():
        raise InputError(
            f"{folder}: the run is unfinished, so only its organiser, who has {SEED}, can read it."
        )
    schedule = Schedule(manifest, stored_seed(folder) if manifest.seed is None else manifest.seed)
    with LogReferee(folder, manifest, schedule.total, workers, progress) as referee:

        def stored_games(fixtures: Iterator[Fixture], record: Record) -> None:
            for found in referee.outcomes(fixtures):
                if isinstance(found, GameRecord):
                    record(found)
                elif manifest.seed is not None or not found.is_missing:
                    raise CheckFailed(found.problem)

        schedule.walk(stored_games)
    return schedule


def read_results(folder: Path, progress: Progress | None = None, workers: int | None = None) -> Results:
    schedule = walk_logs(folder, progress, workers)
    manifest = schedule.manifest
    rulings = read_rulings(folder, competitors_of(manifest))
    return results_of(schedule, folder, manifest, rulings, finished=manifest.seed is not None)
