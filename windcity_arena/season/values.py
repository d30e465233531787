"""What a `State` is made of: teams, their versions and ratings, and batches. None of these ever changes."""

from array import array
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from windcity_arena.results import StoredEntrant
from windcity_arena.season import events
from windcity_arena.season.events import Settings

ANCHOR_RATING = 1500


class Rating(NamedTuple):
    rating: int
    low: int
    high: int


UNRATED = Rating(ANCHOR_RATING, ANCHOR_RATING - 1000, ANCHOR_RATING + 1000)


@dataclass(frozen=True)
class Version:
    player: int
    """Its number among all the season's versions and house bots, from 0."""
    number: int
    """Among its team's versions, from 1."""
    entrant: StoredEntrant
    entered: datetime
    format: int
    """The format that the journal had when this version entered."""

    @property
    def team(self) -> str:
        return self.entrant.name

    @property
    def sha256(self) -> str | None:
        return self.entrant.sha256


@dataclass(frozen=True)
class Team:
    name: str
    house: bool
    chosen: datetime
    """When it last chose a version, or withdrew."""
    versions: tuple[Version, ...] = ()
    current: Version | None = None
    """None if it has withdrawn."""
    struck: str | None = None
    """The reason why it was struck, or None."""
    order: events.Order = (0, 0)
    """When it last chose a version. An upload from before that does not become current."""
    withdrawn: int | None = None
    """The number of the version that was current when it last withdrew."""
    former_names: tuple[tuple[str, int], ...] = ()
    """Each earlier name, with the last batch that was paired under that name."""


@dataclass(frozen=True)
class Batch:
    number: int
    finished: datetime
    seed: str
    games: int
    players: "array[int]"
    games_by_player: "array[int]"
    forfeits: tuple[tuple[int, int], ...]
    """Each player that forfeited, and how many games."""


@dataclass(frozen=True)
class RunningBatch:
    number: int
    tables: tuple[tuple[int, ...], ...]
    settings: Settings
    """As they were when it was paired."""


@dataclass(frozen=True)
class Snapshot:
    """The ladder after a batch, for charts: each team's version and its rating."""

    batch: int
    time: datetime
    ratings: dict[str, tuple[int, Rating]]
