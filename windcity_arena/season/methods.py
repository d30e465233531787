"""The versions of a season's methods.

The journal's first line names the methods, and an `upgrade` line changes them. Each line is checked under the
methods that were in force when it was written, so a released version is never edited or removed. To change a
method, add a version to its table and name it in `NEWEST`. A season moves on when it is next written to.

    format       `FORMATS`, here: the journal's rules, the leaderboard, and the final's defaults
    matchmaking  `matchmaking.VERSIONS`
    rating       `RATINGS`, here
"""

from dataclasses import dataclass
from typing import NamedTuple

from windcity_arena.base import defaults


class Methods(NamedTuple):
    format: int
    matchmaking: int
    rating: str


@dataclass(frozen=True)
class Rules:
    """What differs between the formats of the journal."""

    kinds: frozenset[str] | None
    """The kinds of line that it allows. None is every kind in `events`."""
    final_defaults: defaults.Defaults
    anchor_has_interval: bool
    ranks_everyone: bool
    """Whether `leaderboard.json` also ranks house bots, and versions that have not played."""
    has_allow_builtin: bool = True
    """Whether the setting `allow_builtin` applies to the versions that enter under this format."""
    trusts_the_clock: bool = False
    """Whether times decide which of a team's choices is the latest.

    If not, the order of the lines does, and a close that a wrong clock dated in the future can be corrected.
    """


_FIRST_KINDS = "settings entry drop return withdrawal ruling pause pairing batch close final final-result"

FORMATS = {
    1: Rules(
        kinds=frozenset([*_FIRST_KINDS.split(), "upgrade"]),
        final_defaults=defaults.RELEASE_1,
        anchor_has_interval=False,
        ranks_everyone=True,
        has_allow_builtin=False,
        trusts_the_clock=True,
    ),
    2: Rules(kinds=None, final_defaults=defaults.CURRENT, anchor_has_interval=True, ranks_everyone=False),
}

RATINGS = ("anchored-bradley-terry/1", "anchored-bradley-terry/2")
"""The methods of `ratings.anchored`, oldest first."""

NEWEST = Methods(format=2, matchmaking=2, rating=RATINGS[-1])
