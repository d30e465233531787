"""Keeps a comparison's games as an ordinary results folder, which resumes, verifies and has a site."""

import os
import secrets
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from windcity_arena.base import InputError, Node, Slot, shorten
from windcity_arena.lab.compare import Comparer, RunningComparison
from windcity_arena.lab.comparison import Comparison
from windcity_arena.lab.table import Deal, PlayedGame, fixtures_of, play_deals, refuse_bots_that_never_start
from windcity_arena.referee import Outcome
from windcity_arena.report import ReportOptions, find_reporters, publish
from windcity_arena.results import ENTRANTS, MANIFEST, SEED, Results, read_manifest, summarise_times
from windcity_arena.tournament import changed_terms, make_plan, parse_config, read_results, run


def compare_and_keep(comparer: Comparer, seed: str | None, folder: Path) -> Comparison:
    """Begins the comparison in `folder`, goes on with it, or reads it back if it is finished."""
    method, running, deals = comparer.method, None, comparer.method.deals
    played: dict[Slot, Outcome] = {}
    if (folder / MANIFEST).exists():
        stored = read_manifest(folder)
        deals = stored.config.deals if method.sequential else deals
        if len(stored.bots) == len(comparer.table):  # release 1 named a bot with options differently
            table = [replace(bot, name=name) for bot, name in zip(comparer.table, stored.bots, strict=True)]
            comparer = replace(comparer, table=table)
    elif folder.exists() and (not folder.is_dir() or _holds_other_files(folder)):
        raise InputError(f"--out: {folder} holds something else. Name a new or empty folder.")
    elif method.sequential:  # a manifest states its number of deals, so the test has to find that first
        seed = seed or secrets.token_hex(16)
        running = comparer.play(seed, played)
        deals = running.deals
    else:
        trial = play_deals([(1, comparer.table)], "trial", comparer.terms, comparer.executor)
        refuse_bots_that_never_start(next(trial))
    results = _run(comparer, deals, seed, folder, played)
    running = running or comparer.count(_stored_deals(results))
    if method.sequential and (deals > method.deals or (deals < method.deals and running.progress < 1)):
        raise InputError(
            f"--out: {folder} holds a test with another --max-games, --margin, --alpha or --beta. "
            "Name another folder."
        )
    return _with_folder(running, comparer, results)


def _holds_other_files(folder: Path) -> bool:
    """A run that was killed before it wrote its manifest leaves only hidden files, its seed and copies."""
    return any(not name.startswith(".") and name not in (ENTRANTS, SEED) for name in os.listdir(folder))


def _run(
    comparer: Comparer, deals: int, seed: str | None, folder: Path, played: Mapping[Slot, Outcome]
) -> Results:
    """The comparison's games, as a tournament of one table."""
    table, terms, listener = comparer.table, comparer.terms, comparer.listener
    keys = {
        "name": shorten(f"{table[0].name} against {table[1].name}", 200),
        "deals": deals,
        "isolation": terms.isolation,
    }
    config = replace(
        parse_config(Node(keys, "--out"), with_bots=False), ruleset=terms.ruleset, limits=terms.limits
    )
    # Its warnings are dropped: a short seed matters only in a contest, and the isolation has been reported.
    plan = make_plan(config, seed, lambda _: None, entrants=table, tables=[[bot.name for bot in table]])
    if (folder / MANIFEST).exists():
        stored = read_manifest(folder)
        if stored.seed is not None and seed in (None, stored.seed) and not changed_terms(stored, plan.draft):
            return read_results(folder)
    reporters = find_reporters(ReportOptions(True, False, comparer.workers))
    return run(
        plan,
        folder,
        comparer.executor,
        lambda results: publish(results, reporters, listener.warn),
        listener,
        played=played,
    )


def _stored_deals(results: Results) -> Iterator[Deal]:
    for deal, records in groupby(results.games, key=lambda record: record.slot.deal):
        seed = next(fixtures_of(results.manifest.bots, results.manifest.seed or "", deal)).seed
        yield [PlayedGame(record, seed, results.store.data(record.slot)) for record in records]


def _with_folder(running: RunningComparison, comparer: Comparer, results: Results) -> Comparison:
    """The result, with the paths of the worst losses and the times that the folder holds."""
    running.times = summarise_times(results.folder, running.names)
    found = comparer.result(running, results.manifest.seed or "")
    assert found.breakdown is not None
    wanted = {loss.game for loss in found.breakdown.worst}
    paths = {game.slot.id: str(results.log_path(game)) for game in results.games if game.slot.id in wanted}
    worst = [replace(loss, log=paths[loss.game]) for loss in found.breakdown.worst]
    return replace(found, folder=results.folder, breakdown=replace(found.breakdown, worst=worst))
