"""`compare_bots` and `tune_bot`: what `windcity compare` and `windcity tune` do."""

import json
import os
import re
import secrets
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from windcity_arena.base import Entrant, InputError, Node, Warn
from windcity_arena.base.defaults import CURRENT, RELEASE_1, Defaults
from windcity_arena.execution import MAX_WORKERS, Executor, default_workers, open_executor
from windcity_arena.game import digest
from windcity_arena.lab.compare import Method, RunningComparison
from windcity_arena.lab.comparison import Comparison
from windcity_arena.lab.contenders import BotArgument, contenders, other_seats
from windcity_arena.lab.kept import Remembering, keep, stored_deals
from windcity_arena.lab.listener import Listener
from windcity_arena.lab.table import play_deals, refuse_bots_that_never_start, with_distinct_names
from windcity_arena.lab.tuning.journal import stored_settings
from windcity_arena.lab.tuning.ranges import Number, checked_ranges
from windcity_arena.lab.tuning.search import TrialPlayer
from windcity_arena.lab.tuning.tune import DEFAULT_GAMES, Tuner, Tuning, refuse_unknown_options
from windcity_arena.ratings import DEFAULT_MARGIN
from windcity_arena.referee import Terms
from windcity_arena.report import ReportOptions, find_reporters, publish
from windcity_arena.results import ENTRANTS, MANIFEST, MAX_GAMES, SEED, Results, read_manifest
from windcity_arena.tournament import defaults_in, resolve_terms

StrPath = str | os.PathLike[str]
ConfigArgument = Mapping[str, Any] | StrPath | Terms | None
DEFAULT_MAX_GAMES = 4000


def compare_bots(
    first: BotArgument,
    second: BotArgument,
    *,
    games: int | None = None,
    corrected: bool | None = None,
    margin: float = DEFAULT_MARGIN,
    alpha: float = 0.05,
    beta: float = 0.05,
    max_games: int = DEFAULT_MAX_GAMES,
    table_size: int | None = None,
    fill: Sequence[BotArgument] = (),
    ruleset: Any = None,
    config: ConfigArgument = None,
    isolation: str | None = None,
    seed: str | int | None = None,
    out: StrPath | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    listener: Listener | None = None,
) -> Comparison:
    """Does what `windcity compare` does. A bot is a name, a path, or a dict as in a config's `bots`.

    With `games` it plays that many, and `corrected` is on by default. Without, it stops when a sequential
    test has its answer. Raises `InputError` for bad input, and `ArenaError` if the machine fails.
    """
    listener, workers = listener or Listener(), _workers(workers)
    terms = _terms(
        config, ruleset, isolation, listener.warn, CURRENT if out is None else defaults_in(Path(out))
    )
    others = other_seats(table_size, _several(fill), terms)
    corrected = games is not None if corrected is None else corrected
    deals = _deals(games, max_games, 2 + len(others), listener)
    reads_logs = corrected or games is not None or out is not None
    method = Method(deals, games is None, corrected, reads_logs, margin, alpha, beta)
    seed = _seed(seed)
    with contenders([first, second, *others], terms, listener.warn) as offers:
        bots = [offer.entrant for offer in offers]
        table = with_distinct_names(bots)
        with closing(open_executor(terms.isolation, workers, cluster, table, listener.warn)) as executor:
            if out is None:
                seed = seed or secrets.token_hex(16)
                running = _play(table, method, seed, terms, executor, workers, listener)
                found = running.result([bot.name for bot in bots], seed)
            else:
                running, results = _play_and_keep(
                    table, method, seed, terms, Path(out), executor, workers, listener
                )
                found = _with_paths(
                    running.result([bot.name for bot in bots], results.manifest.seed or ""), results
                )
    running.warn_of_forfeits(listener.warn)
    return found


def _play(
    table: list[Entrant],
    method: Method,
    seed: str,
    terms: Terms,
    executor: Executor,
    workers: int,
    listener: Listener,
) -> RunningComparison:
    running = RunningComparison([bot.name for bot in table], method)
    tables = ((deal, table) for deal in range(1, method.deals + 1))
    with closing(play_deals(tables, seed, terms, executor)) as deals:
        running.count(deals, workers, listener.compared)
    return running


def _play_and_keep(
    table: list[Entrant],
    method: Method,
    seed: str | None,
    terms: Terms,
    folder: Path,
    executor: Executor,
    workers: int,
    listener: Listener,
) -> tuple[RunningComparison, Results]:
    reporters = find_reporters(ReportOptions(True, False, workers))
    running, deals = None, method.deals
    if (folder / MANIFEST).exists():
        deals = read_manifest(folder).config.deals if method.sequential else deals
    elif folder.exists() and (not folder.is_dir() or _holds_other_files(folder)):
        raise InputError(f"--out: {folder} holds something else. Name a new or empty folder.")
    elif method.sequential:
        executor, seed = Remembering(executor), seed or secrets.token_hex(16)
        running = _play(table, method, seed, terms, executor, workers, listener)
        deals = running.deals
    else:
        refuse_bots_that_never_start(next(play_deals([(1, table)], "trial", terms, executor)))
    with closing(executor):
        results = keep(
            table,
            deals,
            seed,
            terms,
            folder,
            executor,
            lambda kept: publish(kept, reporters, listener.warn),
            listener,
        )
    if running is None:
        running = RunningComparison([bot.name for bot in table], method)
        running.count(stored_deals(results), workers, listener.compared)
    if method.sequential and (deals > method.deals or (deals < method.deals and running.progress < 1)):
        raise InputError(
            f"--out: {folder} holds a test with another --max-games, --margin, --alpha or --beta. "
            "Name another folder."
        )
    return running, results


def _holds_other_files(folder: Path) -> bool:
    """A run that was killed before it wrote its manifest leaves only hidden files, its seed and copies."""
    return any(not name.startswith(".") and name not in (ENTRANTS, SEED) for name in os.listdir(folder))


def _with_paths(found: Comparison, results: Results) -> Comparison:
    assert found.breakdown is not None
    wanted = {loss.game for loss in found.breakdown.worst}
    paths = {game.slot.id: str(results.log_path(game)) for game in results.games if game.slot.id in wanted}
    worst = [replace(loss, log=paths[loss.game]) for loss in found.breakdown.worst]
    return replace(found, folder=results.folder, breakdown=replace(found.breakdown, worst=worst))


def tune_bot(
    bot: BotArgument,
    options: Mapping[str, Sequence[Number]],
    *,
    against: BotArgument | None = None,
    games: int = DEFAULT_GAMES,
    corrected: bool = True,
    table_size: int | None = None,
    fill: Sequence[BotArgument] = (),
    ruleset: Any = None,
    config: ConfigArgument = None,
    isolation: str | None = None,
    seed: str | int | None = None,
    out: StrPath | bool | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    listener: Listener | None = None,
) -> Tuning:
    """Does what `windcity tune` does. `options` is like `{"depth": (1, 6), "greed": (0.0, 2.5)}`.

    With `out`, a folder, the search is kept there and resumes. `out=True` picks one as the command does.
    """
    listener, workers = listener or Listener(), _workers(workers)
    ranges, games, seed = checked_ranges(options), Node(games, "--games").integer(1, MAX_GAMES), _seed(seed)
    terms = _terms(config, ruleset, isolation, listener.warn, CURRENT)
    rivals = [] if against is None else [against]
    others = other_seats(table_size, _several(fill), terms)
    with contenders([bot, *rivals, *others], terms, listener.warn) as offers:
        refuse_unknown_options(offers[0], ranges)
        bots = with_distinct_names([offer.entrant for offer in offers])
        player = TrialPlayer(bots[0], bots[1] if rivals else None, bots[1 + len(rivals) :], terms)

        def folder_of(tuner: Tuner) -> Path | None:
            if out is not True:
                return Path(out) if out else None
            name = re.sub(r"\W+", "-", bots[0].name).strip("-")[:40]
            return Path(f"results/tune-{name}-{digest(json.dumps([tuner.settings(), seed])).hex()[:8]}")

        # A tuning that release 1 began goes on under that release's defaults.
        old_terms = _terms(config, ruleset, terms.isolation, lambda _: None, RELEASE_1)
        tuner = Tuner(replace(player, terms=old_terms), ranges, games, corrected)
        folder = folder_of(tuner)
        if not folder or stored_settings(folder) != json.loads(json.dumps(tuner.settings())):
            tuner = Tuner(player, ranges, games, corrected)
        with closing(open_executor(terms.isolation, workers, cluster, bots, listener.warn)) as executor:
            return tuner.run(seed, folder_of(tuner), executor, workers, listener)


def _terms(
    config: ConfigArgument, ruleset: Any, isolation: str | None, warn: Warn, defaults: Defaults
) -> Terms:
    if isinstance(config, Terms):
        return config
    return resolve_terms(config, warn, ruleset=ruleset, isolation=isolation, defaults=defaults)


def _deals(games: int | None, max_games: int, size: int, listener: Listener) -> int:
    if games is None:
        if max_games < size:
            raise InputError(f"--max-games: one deal takes {size} games. Allow at least that many.")
        return max_games // size
    deals, rest = divmod(Node(games, "--games").integer(1, MAX_GAMES), size)
    if not deals:
        raise InputError(f"--games: one deal takes {size} games. Ask for at least that many.")
    if rest:
        listener.warn(f"A deal takes {size} games, so {deals * size:,} are played.")
    return deals


def _several(bots: Sequence[BotArgument]) -> Sequence[BotArgument]:
    return [bots] if isinstance(bots, str | os.PathLike | Mapping) else bots


def _workers(workers: int | None) -> int:
    return default_workers() if workers is None else Node(workers, "workers").integer(1, MAX_WORKERS)


def _seed(seed: str | int | None) -> str | None:
    return None if seed is None else Node(seed, "--seed").text()
