"""A batch as an ordinary tournament, and what the journal keeps of its results."""

from collections.abc import Iterable
from dataclasses import replace
from hashlib import sha256
from itertools import chain, groupby
from pathlib import Path

from windcity_arena.base import Entrant, Node, Warn
from windcity_arena.entries import installed_plugins
from windcity_arena.ratings import FORFEIT
from windcity_arena.referee import Isolation
from windcity_arena.results import Results
from windcity_arena.season.state import State
from windcity_arena.season.values import RunningBatch
from windcity_arena.tournament import RunPlan, make_plan, parse_config


def plan_batch(
    folder: Path, state: State, batch: RunningBatch, seed: str, isolation: Isolation, warn: Warn
) -> RunPlan:
    settings = batch.settings
    config = replace(
        parse_config(Node({}, "the batch"), with_bots=False),
        name=f"{settings.name}: batch {batch.number}",
        deals=1,
        same_deals=False,  # the ratings take each table as an independent sample
        ruleset=settings.rules(),
        limits=settings.game_limits(),
        isolation=isolation,
        store=settings.store,
    )
    players = players_of(batch)
    entrants = [
        replace(entrant, name=state.name_in(batch.number, player))
        for player, entrant in zip(players, playing_entrants(folder, state, players), strict=True)
    ]
    return make_plan(config, seed, warn, entrants=entrants, tables=named(state, batch), shared_entrants=True)


def players_of(batch: RunningBatch) -> list[int]:
    return sorted(set(chain(*batch.tables)))


def named(state: State, batch: RunningBatch) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(state.name_in(batch.number, player) for player in table) for table in batch.tables)


def playing_entrants(folder: Path, state: State, players: Iterable[int]) -> list[Entrant]:
    """Entries point to their copies in the season. Plugins get the package version that is installed now."""
    home, entrants = folder.resolve(), []
    for stored in (state.version_of[player].entrant for player in players):
        entrant = stored.as_entrant(home / stored.source if stored.has_files else None)
        for plugin in () if stored.has_files else installed_plugins():
            if plugin.source == stored.source:
                entrant = replace(entrant, version=plugin.version)
        entrants.append(entrant)
    return entrants


def places_of(results: Results) -> tuple[str, ...]:
    """In the form of `BatchFinished.places`."""
    tables, places = results.manifest.config.tables, []
    for table, games in groupby(results.games, key=lambda game: game.slot.table):
        words = []
        for game in games:
            seats = map(game.bots.index, tables[table - 1])
            words.append("".join(str(FORFEIT if game.faults[seat] else game.places[seat]) for seat in seats))
        places.append(" ".join(words))
    return tuple(places)


def logs_hash(results: Results) -> str:
    """The hash of all logs, in the order of the schedule. CRLF counts as LF, since git may convert it."""
    digest = sha256()
    for slot in results.games.slots():
        digest.update(results.store.data(slot).replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def milliseconds_of(results: Results, state: State, batch: RunningBatch) -> tuple[tuple[int, int], ...]:
    """How long each player kept a worker for a game, computing or asleep."""
    times = results.times()
    found = ((player, times.get(state.name_in(batch.number, player))) for player in players_of(batch))
    return tuple(
        (player, round(1000 * (used.cpu + used.idle) / used.games)) for player, used in found if used
    )
