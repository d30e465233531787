"""Keeps a comparison's games as an ordinary results folder, which resumes, verifies and has a site."""

import contextlib
import pickle
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from windcity_arena.base import Entrant, Node, shorten
from windcity_arena.execution import Executor, Key
from windcity_arena.lab.table import Deal, PlayedGame
from windcity_arena.referee import Job, Outcome, Terms
from windcity_arena.results import MANIFEST, Results, read_manifest
from windcity_arena.tournament import (
    Spectator,
    changed_terms,
    game_seed,
    make_plan,
    parse_config,
    read_results,
    run,
)


def keep(
    table: Sequence[Entrant],
    deals: int,
    seed: str | None,
    terms: Terms,
    folder: Path,
    executor: Executor,
    publish: Callable[[Results], None],
    spectator: Spectator,
) -> Results:
    """Plays a tournament of one table, goes on with it, or reads it back if it is finished."""
    keys = {
        "name": shorten(f"{table[0].name} against {table[1].name}", 200),
        "deals": deals,
        "isolation": terms.isolation,
    }
    config = replace(
        parse_config(Node(keys, "--out"), with_bots=False), ruleset=terms.ruleset, limits=terms.limits
    )
    # It would warn of a short seed, which matters only in a contest, and of the isolation once more.
    plan = make_plan(config, seed, lambda _: None, entrants=table, tables=[[bot.name for bot in table]])
    if (folder / MANIFEST).exists():
        stored = read_manifest(folder)
        if stored.seed is not None and seed in (None, stored.seed) and not changed_terms(stored, plan.draft):
            return read_results(folder)
    return run(plan, folder, executor, publish, spectator)


def stored_deals(results: Results) -> Iterator[Deal]:
    for deal, records in groupby(results.games, key=lambda record: record.slot.deal):
        seed = game_seed(results.manifest.seed or "", 1, 1, deal)
        yield [
            PlayedGame(record, seed, results.store.data(record.slot), (None,) * len(record.bots))
            for record in records
        ]


class Remembering(Executor):
    """Plays no game twice. A folder must know its number of games, which a sequential test finds first."""

    def __init__(self, executor: Executor) -> None:
        self._executor = executor
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._offsets: dict[tuple[str, ...], int] = {}

    def play(self, jobs: Iterable[tuple[Key, Job]]) -> Iterator[tuple[Key, Outcome]]:
        known: list[tuple[Key, int]] = []

        def unknown() -> Iterator[tuple[tuple[Key, tuple[str, ...]], Job]]:
            for key, job in jobs:
                game = job.seed, *(bot.name for bot in job.entrants)
                if game in self._offsets:
                    known.append((key, self._offsets[game]))
                else:
                    yield (key, game), job

        for (key, game), outcome in self._executor.play(unknown()):
            self._offsets[game] = self._file.seek(0, 2)
            pickle.dump(outcome, self._file)
            yield key, outcome
        for key, offset in known:
            self._file.seek(offset)
            yield key, pickle.load(self._file)

    def close(self) -> None:
        with contextlib.closing(self._executor):
            self._file.close()
