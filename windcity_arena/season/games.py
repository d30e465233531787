"""Lists and opens the games of finished batches. Those of a running batch would give its seeds away."""

import csv
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from windcity_arena.base import CheckFailed, InputError, Slot, Warn, quote
from windcity_arena.results import (
    MANIFEST,
    GameStore,
    MissingLog,
    StoredConfig,
    inside,
    open_store,
    read_manifest,
)
from windcity_arena.season.layout import FINAL, batch_name
from windcity_arena.season.state import Batch, State


@dataclass(frozen=True)
class SeasonGame:
    """Each tuple has an item for each seat."""

    batch: int
    id: str
    bots: tuple[str, ...]
    versions: tuple[int, ...]
    scores: tuple[int, ...]
    places: tuple[int, ...]
    points: tuple[float, ...]
    faults: tuple[str | None, ...]

    @property
    def key(self) -> str:
        """Unique in the season."""
        return f"b{self.batch}-{self.id}"


def newest_games(
    folder: Path, state: State, players: set[int] | None, offset: int, warn: Warn
) -> Iterator[SeasonGame]:
    """The games of `players`, who are versions of one team, or all games. Skipped batches are not opened."""
    for batch in reversed(state.finished):
        if players is None:
            team, games = None, batch.games
        elif seated := players.intersection(batch.players):
            player = seated.pop()
            team, games = state.version_of[player].team, batch.games_by_player[batch.players.index(player)]
        else:
            continue
        if offset < games:
            try:
                listed = games_of(folder, state, batch)
            except CheckFailed as error:
                warn(str(error))
                listed = []
            yield from [game for game in reversed(listed) if team is None or team in game.bots][offset:]
        offset = max(offset - games, 0)


def games_of(folder: Path, state: State, batch: Batch) -> list[SeasonGame]:
    versions = (state.version_of[player] for player in batch.players)
    path = inside(folder, f"{batch_name(batch.number)}/games.csv")
    return _listed(
        path, batch.number, batch.seed, tuple((version.team, version.number) for version in versions)
    )


@lru_cache(maxsize=32)
def _listed(path: Path, batch: int, seed: str, versions: tuple[tuple[str, int], ...]) -> list[SeasonGame]:
    """`seed` is only part of the cache's key, since another season may later have the same path."""
    number = dict(versions)
    # The file puts apostrophes into names that a spreadsheet would take for formulas.
    names = {name.replace("'", ""): name for name in number} | {name: name for name in number}
    games = []
    try:
        with open(path, encoding="utf-8-sig", newline="") as file:
            for game, group in groupby(csv.DictReader(file), key=lambda row: row["game"]):
                rows = list(group)
                bots = tuple(names.get(row["bot"]) or names[row["bot"].replace("'", "")] for row in rows)
                games.append(
                    SeasonGame(
                        batch,
                        game,
                        bots,
                        versions=tuple(number[bot] for bot in bots),
                        scores=tuple(int(row["score"]) for row in rows),
                        places=tuple(int(row["place"]) for row in rows),
                        points=tuple(float(row["points"]) for row in rows),
                        faults=tuple(row["fault"] or None for row in rows),
                    )
                )
    except (FileNotFoundError, KeyError, ValueError, TypeError, AttributeError, csv.Error):
        raise CheckFailed(
            f"{path}: it is missing or damaged. `windcity leaderboard` on its folder writes it again."
        ) from None
    return games


def finished_folder(folder: Path, state: State, batch: int | str) -> Path:
    if batch == FINAL and state.final == "finished":
        return inside(folder, FINAL)
    if isinstance(batch, int) and 1 <= batch <= state.batches:
        return inside(folder, batch_name(batch))
    raise InputError(f"The season has no finished batch {quote(batch)}.")


@lru_cache(maxsize=64)
def _terms(results_folder: Path, changed: int) -> StoredConfig:
    """Cached, since a manifest is slower to read than a game. `changed` is only part of the cache's key."""
    return read_manifest(results_folder).config


def open_game(results_folder: Path, game: str) -> tuple[GameStore, Slot]:
    """The store that holds the game with this id, and its place there."""
    slot = Slot.parse(game)
    if slot is not None:
        changed = (
            (results_folder / MANIFEST).stat().st_mtime_ns if (results_folder / MANIFEST).exists() else 0
        )
        store = open_store(results_folder, _terms(results_folder, changed))
        with suppress(MissingLog):
            store.data(slot)
            return store, slot
    raise InputError(f"That batch has no game {quote(game)}.")
