"""A tournament's results, as reporters and the Python API see them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from windcity_arena.records.game_record import GameRecord
from windcity_arena.results.layout import inside, log_name
from windcity_arena.results.manifest import Manifest
from windcity_arena.results.standings import Standing
from windcity_arena.results.tally import Match
from windcity_arena.results.times import TimeSummary, summarise_times

if TYPE_CHECKING:
    from windcity_arena.ratings.elo import Ratings


@dataclass(frozen=True)
class PlayedRound:
    number: int
    matches: list[Match]
    byes: tuple[str, ...]


@dataclass(frozen=True, repr=False)
class Results:
    """All of it follows from the manifest and the logs in `folder`."""

    folder: Path
    manifest: Manifest
    standings: list[Standing]
    """The rows of `leaderboard.json`."""
    rounds: list[PlayedRound]
    games: list[GameRecord]
    """In the order of the schedule."""
    ratings: "Ratings"
    finished: bool = True
    """If false, this holds the games played so far."""

    @property
    def name(self) -> str:
        return self.manifest.config.name

    def rows(self) -> list[dict[str, Any]]:
        """A row for each seat of each game, as in `games.csv`. `pandas.DataFrame` takes it as it is."""
        return list(self.iter_rows())

    def iter_rows(self) -> Iterator[dict[str, Any]]:
        for game in self.games:
            slot, id_ = game.slot, game.slot.id
            for seat, bot in enumerate(game.bots):
                yield {
                    "game": id_,
                    "round": slot.round,
                    "table": slot.table,
                    "deal": slot.deal,
                    "players": len(game.bots),
                    "seat": seat,
                    "bot": bot,
                    "score": game.scores[seat],
                    "place": game.places[seat],
                    "points": round(game.points(seat), 6),
                    "fault": game.faults[seat],
                    "end": game.end,
                    "turns": game.turns,
                }

    def log_path(self, game: GameRecord) -> Path:
        return inside(self.folder, log_name(game.slot, self.manifest.config.compress))

    def times(self) -> dict[str, TimeSummary]:
        """Each bot's use of time and memory; empty if the folder came without `output/`."""
        return summarise_times(self.folder, self.manifest.bots)

    def __repr__(self) -> str:
        return f"<Results of {self.name!r}: {len(self.standings)} bots, {len(self.games)} games>"
