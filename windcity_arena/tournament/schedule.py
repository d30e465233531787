"""Which games a tournament plays. Running, resuming and auditing all walk this one schedule."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from windcity_arena.game.chance import digest
from windcity_arena.inputs.errors import InputError
from windcity_arena.inputs.text import printable, quote
from windcity_arena.records.game_record import GameRecord, Slot
from windcity_arena.results.manifest import MAX_GAMES, Manifest
from windcity_arena.results.model import PlayedRound, Results
from windcity_arena.results.standings import rank
from windcity_arena.results.tally import Tallies
from windcity_arena.tournament.formats.base import Field, Format, SettingError
from windcity_arena.tournament.plugins import known_formats

VERSION = 1
"""Of how game seeds, the draw and seat orders follow from the tournament's seed."""
MAX_ROUNDS = 10_000


@dataclass(frozen=True, slots=True)
class Fixture:
    slot: Slot
    bots: tuple[str, ...]
    seed: str

    @property
    def labels(self) -> dict[str, Any]:
        return {
            "id": self.slot.id,
            "round": self.slot.round,
            "table": self.slot.table,
            "deal": self.slot.deal,
        }


def game_seed(seed: str, round_: int, table: int, deal: int) -> str:
    """One-way, so that a published log tells nothing about the games to come."""
    return digest(seed, "game", round_, table, deal).hex()[:32]


def rotations(size: int, seed: str) -> list[list[int]]:
    """For each game of a deal, who sits in each seat. The circle differs by deal, so neighbours do too."""
    circle = sorted(range(size), key=lambda index: digest(seed, "seat", index))
    return [circle[turn:] + circle[:turn] for turn in range(size)]


def new_field(
    bots: Sequence[str], table_size: int, deals: int, settings: Mapping[str, Any], seed: str
) -> Field:
    draw = sorted(bots, key=lambda bot: digest(seed, "draw", bot))
    return Field(tuple(bots), tuple(draw), table_size, deals, settings)


@contextmanager
def blaming(format_: str) -> Iterator[None]:
    """A format can be a plugin, whose mistakes need a message too."""
    try:
        yield
    except (InputError, SettingError):
        raise
    except Exception as error:
        problem = printable(f"{type(error).__name__}: {error}")
        raise InputError(f"The format {quote(format_)} failed ({problem}). Mend its plugin.") from error


class Schedule:
    """Call `next_round`, `record` each of the `fixtures`, call `close_round`, and repeat."""

    def __init__(self, manifest: Manifest, seed: str) -> None:
        self._manifest = manifest
        self._seed = seed
        self._format = _stored_format(manifest, seed)
        with blaming(manifest.config.format):
            self.total = self._format.seats() * manifest.config.deals
        if self.total > MAX_GAMES:
            raise InputError(f"The manifest describes more than the limit of {MAX_GAMES:,} games.")
        self._tallies = Tallies.of(manifest.bots)
        self._rounds: list[PlayedRound] = []
        self._games: list[GameRecord] = []
        self._tables: list[tuple[str, ...]] = []
        self._byes: tuple[str, ...] = ()
        self._recorded: dict[int, list[GameRecord]] = {}

    def next_round(self) -> bool:
        number = len(self._rounds) + 1
        with blaming(self._manifest.config.format):
            paired = self._format.pair(number, self._tallies)
            if paired is None:
                return False
            self._tables, self._byes = [tuple(table) for table in paired.tables], tuple(paired.byes)
            for table in self._tables:
                if not 2 <= len(set(table)) == len(table) <= 5 or not all(map(self._tallies.get, table)):
                    raise ValueError(f"{quote(table)} is not a table of 2 to 5 different entrants")
            if not self._tables or not all(map(self._tallies.get, self._byes)) or number > MAX_ROUNDS:
                raise ValueError(f"round {number} has no table, a stranger's bye, or is over {MAX_ROUNDS:,}")
        return True

    def fixtures(self) -> Iterator[Fixture]:
        number = len(self._rounds) + 1
        for table, bots in enumerate(self._tables, 1):
            for deal in range(1, self._manifest.config.deals + 1):
                seed = game_seed(self._seed, number, table, deal)
                for rotation, seats in enumerate(rotations(len(bots), seed), 1):
                    yield Fixture(Slot(number, table, deal, rotation), tuple(bots[i] for i in seats), seed)

    def record(self, game: GameRecord) -> None:
        self._recorded.setdefault(game.slot.table, []).append(game)

    def close_round(self) -> None:
        number, matches = len(self._rounds) + 1, []
        for table in sorted(self._recorded):
            games = sorted(self._recorded.pop(table), key=lambda game: (game.slot.deal, game.slot.rotation))
            matches.append(self._tallies.add_match(self._tables[table - 1], games))
            self._games += games
        for bot in self._byes:
            self._tallies.add_bye(bot, number)
        self._rounds.append(PlayedRound(number, matches, self._byes))

    def results(self, folder: Path, manifest: Manifest, finished: bool = True) -> Results:
        from windcity_arena.ratings.elo import rate

        ratings = rate(manifest.bots, self._games)
        with blaming(manifest.config.format):
            standings = rank(self._tallies, self._format.merit, ratings, self._format.buchholz)
        return Results(folder, manifest, standings, self._rounds, self._games, ratings, finished)


def _stored_format(manifest: Manifest, seed: str) -> Format:
    from windcity_arena.ratings import elo as ratings
    from windcity_arena.results import tables

    terms, methods = manifest.config, manifest.methods
    known = known_formats().get(terms.format)
    format_ = known and known.at_version(methods.pairing)
    if format_ is None:
        raise InputError(
            f"The tournament's format is {quote(terms.format)}, version {methods.pairing}. "
            "Install or upgrade the package that has it."
        )
    if (methods.schedule, methods.rating, methods.tables) != (VERSION, ratings.METHOD, tables.VERSION):
        raise InputError(f"The manifest names methods that this release lacks: {quote(methods)}. Upgrade it.")
    try:
        with blaming(terms.format):
            return format_(new_field(manifest.bots, terms.table_size, terms.deals, terms.settings, seed))
    except SettingError as error:
        raise InputError(f"The manifest's setting {quote(error.key)} is not valid: {error}") from None
