"""A tournament's results, as reporters and the Python API see them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from windcity_arena.base import GameRecord
from windcity_arena.results.game_list import GameList
from windcity_arena.results.game_store import GameStore, open_store
from windcity_arena.results.leaderboard import Ranking, Standing
from windcity_arena.results.manifest import Manifest, StoredStage
from windcity_arena.results.rulings import Ruling, struck_by
from windcity_arena.results.tally import Match
from windcity_arena.results.times import TimeSummary, summarise_times

if TYPE_CHECKING:
    from windcity_arena.ratings import Ratings
    from windcity_arena.results.marks import Mark, Share


@dataclass(frozen=True)
class PlayedRound:
    number: int
    matches: list[Match]
    byes: tuple[str, ...]
    stage: int = 0
    """Its index in `Results.stages`."""
    through: tuple[str, ...] | None = None
    """Who is still in after it; None if the format puts nobody out, or the round is unfinished."""
    sat_out: tuple[str, ...] = ()
    """Who went through without playing."""
    tie_breaks: Mapping[int, str] = field(default_factory=dict)
    """By table: what decided a match that was level on points, such as `mean score`."""
    name: str = ""
    """What its format calls it, such as `semi-final`, if anything."""

    @property
    def title(self) -> str:
        return self.name.capitalize() or f"Round {self.number}"


@dataclass(frozen=True)
class PlayedGroup:
    name: str
    """A letter; empty if the stage has one group."""
    bots: tuple[str, ...]
    """In the order of the draw, or of the seeding."""
    standings: list[Standing]
    """Of this group's games alone, but with the ratings of the whole tournament."""
    ranking: Ranking
    through: tuple[str, ...]
    """Who went on to the next stage."""
    tie_break: str | None = None
    """If a tie decided who went on, what broke it: "the draw" or "seeding"."""


@dataclass(frozen=True)
class PlayedStage:
    terms: StoredStage
    groups: list[PlayedGroup]


@dataclass(frozen=True, repr=False)
class Results:
    """All of it follows from the manifest, the logs and the rulings in `folder`."""

    folder: Path
    manifest: Manifest
    standings: list[Standing]
    """The rows of `leaderboard.json`."""
    rounds: list[PlayedRound]
    games: GameList
    """In the order of the schedule. These and `rounds` are as they were played, whatever was ruled later."""
    ratings: "Ratings"
    finished: bool = True
    """If false, this holds the games played so far."""
    ranking: Ranking = field(default_factory=lambda: Ranking("Ranked by points, then mean score."))
    stages: list[PlayedStage] = field(default_factory=list)
    """Those that have begun; empty if the config has no `stages`."""
    rulings: list[Ruling] = field(default_factory=list)
    marks: "list[Mark]" = field(default_factory=list)
    """The rows of a benchmark's `marks.csv`."""
    mark_of: "Mapping[str, Share]" = field(default_factory=dict)
    """Each entrant's mark in a benchmark: its points against all the references together."""
    references: tuple[str, ...] = ()
    """A benchmark's reference bots. Like struck bots, they have no row in `standings`."""
    draws: list[tuple[str, ...]] = field(default_factory=list)
    """For each stage that has begun, its bots in the order of the draw or, after the first, the seeding."""

    @property
    def struck(self) -> dict[str, str]:
        """Why each disqualified bot is so."""
        return struck_by(self.rulings)

    @cached_property
    def store(self) -> GameStore:
        return open_store(self.folder, self.manifest.config)

    @property
    def name(self) -> str:
        return self.manifest.config.name

    @cached_property
    def ruleset(self) -> str:
        """The ruleset's name."""
        return self.manifest.ruleset().name

    @property
    def table_size(self) -> int:
        """Of the first stage, if there are several."""
        return self.manifest.config.table_size

    @property
    def played_under(self) -> str:
        """A sentence that names the ruleset and the table sizes."""
        sizes = " and ".join(dict.fromkeys(str(stage.table_size) for stage in self.manifest.stages))
        return f"Played under the ruleset {self.ruleset}, at tables of {sizes}."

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
        """In a packed folder no file has this path, but every command finds the game by it."""
        return self.store.path(game.slot)

    def read_log(self, game: GameRecord) -> list[dict[str, Any]]:
        """The lines of a game's log, its header first, however it is stored."""
        return self.store.events(game.slot)

    def times(self) -> dict[str, TimeSummary]:
        """Each bot's use of time and memory; empty if the folder came without `output/`."""
        return summarise_times(self.folder, self.manifest.bots)

    def __repr__(self) -> str:
        return f"<Results of {self.name!r}: {len(self.standings)} bots, {len(self.games)} games>"
