"""What a tournament format is: something that seats the next round, given the results so far."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, ClassVar

from windcity_arena.base.defaults import Defaults
from windcity_arena.results import Match, Tallies


@dataclass(frozen=True)
class Field:
    """The entrants, and the settings that a format may depend on."""

    bots: tuple[str, ...]
    """Names, in the config's order."""
    draw: tuple[str, ...]
    """The same names in an order drawn from the tournament's seed, for first rounds and ties."""
    table_size: int
    deals: int
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Those of the format's own `settings` that the config gives."""
    seeded: bool = False
    """Whether `draw` holds an earlier stage's ranking, the best first, and not a random order."""
    same_deals: bool = False
    """Whether all tables of a round get the same deals, so that a table seated twice repeats its games."""


@dataclass(frozen=True)
class Round:
    """Tables of 2 to 5 different bots, and bots that get a point without playing."""

    tables: Iterable[Sequence[str]]
    byes: Sequence[str] = ()
    deals: int | None = None
    """The deals at each table, if not the config's. A format that sets this must override `games`."""


class SettingError(ValueError):
    """Raised by a format's `__init__` to refuse the config's `key`; the arena adds the file and line."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


class Format(ABC):
    """Pairs rounds and orders the leaderboard.

    Resuming and `verify` call it again on the stored results, so it must depend on its arguments alone.
    """

    version: ClassVar[int] = 1
    """Goes into the manifest. Pairings and order must never change within a version."""
    settings: ClassVar[Mapping[str, type[int] | type[str] | type[list[str]] | tuple[str, ...]]] = {}
    """The format's own config keys: each a whole number, text, a list of texts, or one of some words."""
    buchholz: ClassVar[bool] = False
    """Whether the leaderboard has a Buchholz column."""
    ranks_by: ClassVar[str | None] = None
    """What `merit` goes by, in words that finish "Ranked by ..."."""
    rank_column: ClassVar[str | None] = None
    """The heading of `rank_figure`, if the rank does not go by points."""
    walkovers: ClassVar[bool] = False
    """Whether a match against a disqualified bot alone is won, or is void."""
    repeats_bots: ClassVar[bool] = False
    """Whether a bot may have several seats at a table."""
    full_tables: ClassVar[bool] = False
    """Whether every table has `table_size` seats. If not, entries are checked at smaller tables too."""
    sets_deals: ClassVar[bool] = False
    """Whether each `Round` gives its own `deals`, so that the config's has no effect."""
    is_bracket: ClassVar[bool] = False
    """Whether one bot goes on from each table, so that the rounds are shown as a bracket."""
    roles: ClassVar[tuple[str, ...]] = ()
    """The settings whose value is an entrant's name, such as `challenger`."""
    is_benchmark: ClassVar[bool] = False
    """Whether it marks each entrant against the bots of its setting `references`, which get no rank.

    A table of one entrant and one reference counts towards that entrant's mark. No entrant may change
    another's marks, so all tables get the same deals, and the field changes neither seed nor table size.
    """

    def __init__(self, field: Field) -> None:
        self.field = field

    @classmethod
    def at_version(cls, version: int) -> "type[Format] | None":
        """The class that pairs as `version` did. Override it to keep old folders verifiable."""
        return cls if version == cls.version else None

    @classmethod
    def default_settings(cls, bots: int, table_size: int, defaults: Defaults) -> Mapping[str, Any]:
        """Settings that a new tournament gets unless its config gives them. They go into the manifest."""
        return {}

    def resolved_settings(self) -> Mapping[str, Any]:
        """The settings with their defaults filled in, for the manifest."""
        return self.field.settings

    @abstractmethod
    def seats(self) -> int:
        """The sum of the sizes of all tables in all rounds. Each seat makes one game a deal."""

    def games(self) -> int:
        """How many games the tournament has."""
        return self.seats() * self.field.deals

    @abstractmethod
    def pair(self, number: int, tallies: Tallies) -> Round | None:
        """Round `number` (from 1), or None if the tournament is over."""

    def merit(self, bot: str, tallies: Tallies) -> tuple[Fraction | int, ...]:
        """The leaderboard goes by this, highest first. Bots with equal merit share a rank."""
        return tallies[bot].points, tallies[bot].mean_score

    def merit_after_rulings(self, bot: str, tallies: Tallies) -> tuple[Fraction | int, ...]:
        """As `merit`, once a disqualified bot is taken out of matches that were paired with it."""
        return self.merit(bot, tallies)

    def rank_figure(self, bot: str, tallies: Tallies) -> str:
        """A bot's merit as people read it."""
        return ", ".join(f"{float(part):.4g}" for part in self.merit(bot, tallies))

    def measures(self, bot: str, tallies: Tallies) -> Mapping[str, Fraction]:
        """The parts of `merit` that order bots that got equally far, by title, for tables of standings."""
        if type(self).merit is not Format.merit:
            return {}
        return {"points": tallies[bot].points, "mean score": tallies[bot].mean_score}

    def round_name(self, number: int) -> str:
        """Such as `semi-final`, or empty for a round that goes by its number."""
        return ""

    def still_in(self, tallies: Tallies) -> Sequence[str] | None:
        """Between rounds, the bots that can still win; None if the format puts nobody out."""
        return None

    def tie_break(self, match: Match) -> str | None:
        """What decided who went through, if points did not."""
        return None

    def advice(self) -> str | None:
        """A sentence on how to make this tournament smaller, shown when it is very large."""
        return None


class RankedPerMatch(Format):
    """For formats in which bots need not play equally many matches."""

    def merit(self, bot: str, tallies: Tallies) -> tuple[Fraction | int, ...]:
        return tallies[bot].points_per_match, tallies[bot].mean_score

    def rank_figure(self, bot: str, tallies: Tallies) -> str:
        return f"{float(tallies[bot].points_per_match):.3f}"

    def measures(self, bot: str, tallies: Tallies) -> Mapping[str, Fraction]:
        return {"points per match": tallies[bot].points_per_match, "mean score": tallies[bot].mean_score}


def even_sizes(bots: int, table_size: int) -> list[int]:
    """The fewest tables that seat `bots`, differing by at most one seat, the larger first."""
    tables = -(-bots // table_size)
    size, larger = divmod(bots, tables)
    return [size + 1] * larger + [size] * (tables - larger)


def snake(seeded: Sequence[str], count: int) -> list[tuple[str, ...]]:
    """Deals bots, the best first, into `count` piles and back: 1, 2, 3, 3, 2, 1, 1, ..."""
    piles: list[list[str]] = [[] for _ in range(count)]
    for index, bot in enumerate(seeded):
        lap, place = divmod(index, count)
        piles[count - 1 - place if lap % 2 else place].append(bot)
    return [tuple(pile) for pile in piles]
