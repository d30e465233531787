"""Lists and opens the games of finished batches. Those of a running batch would give its seeds away."""

import csv
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, groupby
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
from windcity_arena.season.state import State
from windcity_arena.season.values import Batch, Team, Version

MOST_SEARCHED = 1_000
"""A filter that must read the games looks at no more batches than this."""


@dataclass(frozen=True)
class SeasonGame:
    """Each tuple has an item for each seat."""

    batch: int | str
    """Its number, or "final"."""
    id: str
    bots: tuple[str, ...]
    """The teams' present names. The log has those that they had then."""
    versions: tuple[int, ...]
    """0 for a reference bot of the final."""
    scores: tuple[int, ...]
    places: tuple[int, ...]
    points: tuple[float, ...]
    faults: tuple[str | None, ...]

    @property
    def key(self) -> str:
        """Unique in the season."""
        return f"b{self.batch}-{self.id}"


@dataclass(frozen=True)
class GameFilter:
    team: Team
    version: int | None = None
    rival: Team | None = None
    lost: bool = False
    """Only games that it forfeited, or in which a rival came before it."""
    forfeited: bool = False

    @property
    def needs_reading(self) -> bool:
        """Whether a batch's table of games must be read to know how many of them match this filter."""
        return bool(self.rival or self.lost or self.forfeited)

    def most_in(self, batch: Batch) -> int:
        """An upper bound, from the journal alone, on the batch's games that match this filter."""
        if self.rival and not any(version.player in batch.players for version in self.rival.versions):
            return 0
        for version in self.team.versions:
            if self.version in (None, version.number) and version.player in batch.players:
                if self.forfeited:
                    return dict(batch.forfeits).get(version.player, 0)
                return batch.games_by_player[batch.players.index(version.player)]
        return 0

    def passes(self, game: SeasonGame) -> bool:
        if self.team.name not in game.bots:
            return False
        seat = game.bots.index(self.team.name)
        return (
            self.version in (None, game.versions[seat])
            and (not self.rival or self.rival.name in game.bots[:seat] + game.bots[seat + 1 :])
            and (not self.lost or game.places[seat] > 1 or bool(game.faults[seat]))
            and (not self.forfeited or bool(game.faults[seat]))
        )


def newest_games(
    folder: Path, state: State, wanted: GameFilter | None, offset: int, final: bool, warn: Warn
) -> Iterator[SeasonGame]:
    """Batches that are skipped, or that the journal rules out, are not opened."""
    the_final: list[Batch | None] = [None] if final and state.final == "finished" else []
    searched, needs_reading = 0, bool(wanted and wanted.needs_reading)
    for batch in chain(the_final, reversed(state.finished)):
        if batch:
            most = wanted.most_in(batch) if wanted else batch.games
            if not most or (offset >= most and not needs_reading):
                offset -= most
                continue
        if (searched := searched + needs_reading) > MOST_SEARCHED:
            return
        try:
            listed = games_of(folder, state, batch) if batch else games_of_final(folder, state)
        except CheckFailed as error:
            warn(str(error))
            listed = []
        found = [game for game in reversed(listed) if not wanted or wanted.passes(game)]
        yield from found[offset:]
        offset = max(offset - len(found), 0)


def ladder_forfeits(state: State, team: Team) -> Counter[int]:
    """How many games the team has forfeited on the ladder, by the number of the version."""
    numbers, found = {version.player: version.number for version in team.versions}, Counter[int]()
    for player, games in chain.from_iterable(batch.forfeits for batch in state.finished):
        if player in numbers:
            found[numbers[player]] += games
    return found


def version_in(state: State, team: Team, batch: int | str) -> Version:
    """The one with which the team played that finished batch, or the final."""
    final = state.final_started.players if state.final_started else ()
    players = state.finished[batch - 1].players if isinstance(batch, int) else final
    return next((version for version in team.versions if version.player in players), team.versions[-1])


def games_of(folder: Path, state: State, batch: Batch) -> list[SeasonGame]:
    versions = (state.version_of[player] for player in batch.players)
    seats = tuple((state.name_in(batch.number, each.player), each.team, each.number) for each in versions)
    path = inside(folder, f"{batch_name(batch.number)}/games.csv")
    return _listed(path, batch.number, batch.seed, seats)


def games_of_final(folder: Path, state: State) -> list[SeasonGame]:
    """Empty until the final is public."""
    if state.final != "finished" or not state.final_started:
        return []
    versions = (state.version_of[player] for player in state.final_started.players)
    seats = tuple((each.team, each.team, each.number) for each in versions)
    return _listed(inside(folder, f"{FINAL}/games.csv"), FINAL, state.head, seats)


@lru_cache(maxsize=32)
def _listed(
    path: Path, batch: int | str, key: str, seats: tuple[tuple[str, str, int], ...]
) -> list[SeasonGame]:
    """`seats` has each team's name in the file, its present name and its version.

    `key` is only for the cache, since another season may later have the same path.
    """
    number = {team: version for _, team, version in seats}
    # The file puts apostrophes into names that a spreadsheet would take for formulas.
    names = {name.replace("'", ""): team for name, team, _ in seats} | {name: team for name, team, _ in seats}

    def team_of(cell: str) -> str:
        team = names.get(cell) or names.get(cell.replace("'", ""))
        return team or (cell if batch == FINAL else names[cell])  # only a final can have reference bots

    games = []
    try:
        with open(path, encoding="utf-8-sig", newline="") as file:
            for game, group in groupby(csv.DictReader(file), key=lambda row: row["game"]):
                rows = list(group)
                bots = tuple(team_of(row["bot"]) for row in rows)
                games.append(
                    SeasonGame(
                        batch,
                        game,
                        bots,
                        versions=tuple(number.get(bot, 0) for bot in bots),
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
