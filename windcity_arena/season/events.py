"""What a line of the journal can say. docs/organiser/seasons.md describes the format.

A *player* is one version of one team. Players are numbered from 0 in order of appearance.

To add a kind of line, add its class to `AnyEvent` and its rule to `State.apply`. Format 1 will refuse it.
"""

from datetime import datetime
from functools import lru_cache
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, json, structs

from windcity_arena.base import Limits, Node, defaults
from windcity_arena.game import Ruleset, read_ruleset
from windcity_arena.results import StoredEntrant, StoredLimits

MAX_BATCH = 20_000
MAX_HOUSE = 20
MAX_ANNOUNCEMENT = 2_000
MAX_ABOUT = 20_000
MAX_GRANT = 1_000

_PLACES = r"\A(" + "|".join(" ".join([f"[1-9]{{{size}}}"] * size) for size in range(2, 6)) + r")\Z"

Time = Annotated[datetime, Meta(tz=True)]
Hash = Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]
Count = Annotated[int, Meta(ge=0, le=2**40)]
Elo = Annotated[int, Meta(ge=-(10**6), le=10**6)]
Figures = tuple[tuple[Count, Elo, Elo, Elo], ...]
"""Player, rating, and the two ends of its interval, for each player whose figures have changed."""
Order = tuple[Count, Count]
"""When a choice was made, without a clock: the journal's length then, and the server's count of uploads."""
Failure = Literal["copy", "machine", "check", "final"]
SITTING_OUT: dict[Failure, str] = {
    "copy": "Its stored copy is lost or damaged.",
    "machine": "The contest's machine can no longer build or run it.",
    "check": "It no longer passes its check, since the machine or the settings have changed.",
    "final": "It does not pass its check under the final's limits.",
}
"""What anyone may know of why a version cannot play. With `final`, it still plays on the ladder."""


class Settings(Struct, frozen=True, kw_only=True):
    """`season.yaml`, resolved so that it depends on no other file."""

    name: str
    table_size: Annotated[int, Meta(ge=2, le=5)]
    house: Annotated[tuple[StoredEntrant, ...], Meta(min_length=1, max_length=MAX_HOUSE)]
    batch: Annotated[int, Meta(ge=1, le=MAX_BATCH)]
    entries_a_day: int | None
    closes: Time | None
    final: dict[str, Any]
    limits: StoredLimits
    isolation: Literal["auto", "sandbox", "process", "none"]
    store: Literal["files", "packed"]
    ruleset: dict[str, Any]
    typed: dict[str, str]
    """A hash of what stood under each key of the file. Only a key that is edited is read again."""
    allow_builtin: tuple[str, ...] = defaults.ALLOW_BUILTIN
    """The built-in bots that an entry may build on. Format 1 does not have this key, or those below."""
    challenges: bool = True
    challenge_games_an_hour: int = defaults.CHALLENGE_GAMES_AN_HOUR
    """For each team."""
    opens: Time | None = None
    """The server takes no upload before this."""

    def rules(self) -> Ruleset:
        return _read_rules(json.encode(self.ruleset))

    def without_challenges(self) -> "Settings":
        """The settings on which a result can depend, for comparing."""
        return structs.replace(self, challenges=False, challenge_games_an_hour=0, typed={})

    def game_limits(self) -> Limits:
        return Limits(**structs.asdict(self.limits))


@lru_cache(maxsize=8)
def _read_rules(text: bytes) -> Ruleset:
    return read_ruleset(Node(json.decode(text), "the journal", path="ruleset", strict=False))


class Event(Struct, frozen=True, kw_only=True, tag_field="kind"):
    time: Time

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)


class Opened(Event, frozen=True, kw_only=True, tag="open"):
    """The first line. Its hash is the season's commitment."""

    format: int
    matchmaking: int
    rating: str
    seeds: Hash
    """The hash of the first batch's seed, which is the hash of the second's, and so on."""
    final_secret: Hash
    """The hash of the secret from which the final's seed is made."""
    settings: Settings


class Upgraded(Event, frozen=True, kw_only=True, tag="upgrade"):
    """The lines after this one follow these methods."""

    format: int
    matchmaking: int
    rating: str


class Reseeded(Event, frozen=True, kw_only=True, tag="seeds"):
    """A new chain of seeds begins, because the next seeds of the old one may have been published."""

    why: Literal["upgrade", "backup"]
    salt: Hash
    """The new chain follows from this and the season's secret."""
    seeds: Hash
    """The hash of the seed of the next batch to finish."""


class SettingsChanged(Event, frozen=True, kw_only=True, tag="settings"):
    settings: Settings
    reopens: bool
    """Whether it undoes a close, because it moves the deadline into the future or removes it."""


class Entered(Event, frozen=True, kw_only=True, tag="entry"):
    entrant: StoredEntrant
    """Its name is the team's."""
    received: Time
    receipt: str | None
    milliseconds: Count
    """Its time per game, as measured in its check."""
    conditions: Hash | None = None
    """As in `Checked`. Format 1 does not have this key or the next."""
    order: Order | None = None


class Checked(Event, frozen=True, kw_only=True, tag="check"):
    """A version was checked again."""

    player: Count
    conditions: Hash
    """A hash of the terms, and of all the software that the version runs on."""
    failure: Failure | None


class Dropped(Event, frozen=True, kw_only=True, tag="drop"):
    """The organiser refused an upload that had come in time, without a check."""

    team: str
    received: Time
    receipt: str


class WentBack(Event, frozen=True, kw_only=True, tag="return"):
    team: str
    version: int


class Withdrawn(Event, frozen=True, kw_only=True, tag="withdrawal"):
    team: str


class WithdrawalUndone(Event, frozen=True, kw_only=True, tag="undo-withdrawal"):
    team: str


class Renamed(Event, frozen=True, kw_only=True, tag="rename"):
    """The team need not have entered yet. That holds for an extension and for more uploads too."""

    team: str
    name: Annotated[str, Meta(min_length=1, max_length=100)]


class Extended(Event, frozen=True, kw_only=True, tag="extension"):
    team: str
    until: Time | None
    """None ends the extension."""


class UploadsGranted(Event, frozen=True, kw_only=True, tag="uploads"):
    """For the next 24 hours, the team's daily limit is higher by `uploads`."""

    team: str
    uploads: Annotated[int, Meta(ge=1, le=MAX_GRANT)]


class Announced(Event, frozen=True, kw_only=True, tag="announcement"):
    text: Annotated[str, Meta(min_length=1, max_length=MAX_ANNOUNCEMENT)]


class AboutChanged(Event, frozen=True, kw_only=True, tag="about"):
    text: Annotated[str, Meta(max_length=MAX_ABOUT)]


class Ruled(Event, frozen=True, kw_only=True, tag="ruling"):
    team: str
    struck: bool
    why: str
    figures: Figures


class Paused(Event, frozen=True, kw_only=True, tag="pause"):
    paused: bool


class BatchStarted(Event, frozen=True, kw_only=True, tag="pairing"):
    number: int
    tables: tuple[tuple[Count, ...], ...]


class BatchFinished(Event, frozen=True, kw_only=True, tag="batch"):
    number: int
    seed: Hash
    commitment: Hash
    """Of the batch's manifest."""
    logs: Hash
    places: tuple[Annotated[str, Meta(pattern=_PLACES)], ...]
    """For each table a word for each game, with a digit for each player: its place, or 9 for a forfeit."""
    milliseconds: tuple[tuple[Count, Count], ...]
    """Each player, and its time per game."""
    figures: Figures


class Voided(Event, frozen=True, kw_only=True, tag="void"):
    """The unfinished batch, or the unfinished final, is given up as if it had not begun."""

    number: int | None
    """The batch's, which the next batch takes again. None for the final."""
    why: str


class Closed(Event, frozen=True, kw_only=True, tag="close"):
    pass


class FinalStarted(Event, frozen=True, kw_only=True, tag="final"):
    players: tuple[Count, ...]
    config: dict[str, Any]
    """The settings' `final`, or the default for so many teams."""
    beacon: str | None
    held: bool = False
    """Whether its result stays private until a `reveal` line. Format 1 does not have this key."""


class FinalFinished(Event, frozen=True, kw_only=True, tag="final-result"):
    commitment: Hash
    logs: Hash


class Revealed(Event, frozen=True, kw_only=True, tag="reveal"):
    pass


AnyEvent = (
    Opened
    | Upgraded
    | Reseeded
    | SettingsChanged
    | Entered
    | Checked
    | Dropped
    | WentBack
    | Withdrawn
    | WithdrawalUndone
    | Renamed
    | Extended
    | UploadsGranted
    | Announced
    | AboutChanged
    | Ruled
    | Paused
    | BatchStarted
    | BatchFinished
    | Voided
    | Closed
    | FinalStarted
    | FinalFinished
    | Revealed
)
