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

from windcity_arena.base import InputError, Node, Warn
from windcity_arena.base.defaults import CURRENT, RELEASE_1, Defaults
from windcity_arena.execution import MAX_WORKERS, default_workers, open_executor
from windcity_arena.game import digest
from windcity_arena.lab.compare import Comparer, Listener, Method
from windcity_arena.lab.comparison import Comparison
from windcity_arena.lab.contenders import BotArgument, contenders, other_seats
from windcity_arena.lab.kept import compare_and_keep
from windcity_arena.lab.table import named_by_options, with_distinct_names
from windcity_arena.lab.tuning.journal import stored_settings
from windcity_arena.lab.tuning.ranges import Number, checked_ranges
from windcity_arena.lab.tuning.search import TrialPlayer
from windcity_arena.lab.tuning.tune import DEFAULT_GAMES, Tuner, Tuning, check_option_names
from windcity_arena.ratings import DEFAULT_MARGIN
from windcity_arena.referee import Terms
from windcity_arena.results import MAX_GAMES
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
    defaults = CURRENT if out is None else defaults_in(Path(out))
    terms = _terms(config, ruleset, isolation, listener.warn, defaults)
    others = other_seats(table_size, _several(fill), terms)
    corrected = games is not None if corrected is None else corrected
    deals = _deals(games, max_games, 2 + len(others), listener)
    reads_logs = corrected or games is not None or out is not None
    method = Method(deals, games is None, corrected, reads_logs, margin, alpha, beta, defaults is RELEASE_1)
    seed = _seed(seed)
    with contenders([first, second, *others], terms, listener.warn) as offers:
        one, other, *rest = (offer.entrant for offer in offers)
        table = with_distinct_names([named_by_options(one, other), named_by_options(other, one), *rest])
        with closing(open_executor(terms.isolation, workers, cluster, table, listener.warn)) as executor:
            comparer = Comparer(table, method, terms, executor, workers, listener)
            if out is None:
                seed = seed or secrets.token_hex(16)
                found = comparer.result(comparer.play(seed), seed)
            else:
                found = compare_and_keep(comparer, seed, Path(out))
    return replace(found, bots=[*found.bots[:2], *(bot.name for bot in rest)])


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
        check_option_names(offers[0], ranges, listener.warn)
        bots = with_distinct_names([offer.entrant for offer in offers])
        player = TrialPlayer(bots[0], bots[1] if rivals else None, bots[1 + len(rivals) :], terms)

        def folder_of(tuner: Tuner) -> Path | None:
            if out is not True:
                return Path(out) if out else None
            name = re.sub(r"\W+", "-", bots[0].name).strip("-")[:40]
            return Path(f"results/tune-{name}-{digest(json.dumps([tuner.settings(), seed])).hex()[:8]}")

        # A tuning that release 1 began goes on under that release's defaults.
        old_terms = _terms(config, ruleset, terms.isolation, lambda _: None, RELEASE_1)
        old_others = player.others[: len(_several(fill)) if table_size is None else None]
        tuner = Tuner(
            replace(player, terms=old_terms, others=old_others), ranges, games, corrected, every_draw=True
        )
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
    terms = resolve_terms(config, warn, ruleset=ruleset, isolation=isolation, defaults=defaults)
    # Release 1 did not take a config's table size here.
    return replace(terms, table_size=2) if defaults is RELEASE_1 else terms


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
