"""The defaults, which are the same in a config, a season, an author's commands and the Python API."""

from dataclasses import dataclass

RULESET = "standard"

TABLE_SIZE = 2
"""At a larger table, two bots can work together against a third."""
DEALS = 10
GAME_IDLE = 30.0
"""Seconds that a bot may sleep in one game."""
ALLOW_BUILTIN = ("random", "greedy")
"""The built-in bots that a hand-in may build on."""
HOUSE = ("greedy", "search", "expert")
"""The built-in bots on a season's ladder."""
CHALLENGE_GAMES_AN_HOUR = 300
"""The unranked games that a contest server plays for each team."""


@dataclass(frozen=True)
class Defaults:
    """The defaults that differ between releases. What is stored keeps those of the release that began it."""

    ruleset: str
    table_size: int
    same_deals: bool
    most_tables: int | None
    """A round-robin plays every possible table up to this many, and is balanced beyond. None is no limit."""
    game_idle: float | None


CURRENT = Defaults(RULESET, TABLE_SIZE, same_deals=True, most_tables=1_000, game_idle=GAME_IDLE)
RELEASE_1 = Defaults("classic", 4, same_deals=False, most_tables=None, game_idle=None)


def of_release(version: str) -> Defaults:
    """The defaults of the release with this version, such as a manifest's."""
    return RELEASE_1 if version.startswith("1.") else CURRENT
