"""The ladder's rows. They follow from the journal alone."""

import json
from itertools import count
from typing import Any, TypedDict

from windcity_arena.season.state import State
from windcity_arena.season.values import Team, Version

PROVISIONAL_WIDTH = 100
"""An interval wider than ±50 Elo."""


class VersionFigures(TypedDict):
    version: int
    sha256: str | None
    """None for a house bot that is built in or installed."""
    provisional: bool
    games: int
    rating: int
    rating_low: int
    rating_high: int


class LadderRow(VersionFigures):
    rank: int | None
    """None for a house bot, and for a version that has not played."""
    bot: str
    house: bool


class VersionRow(VersionFigures):
    entered: str
    current: bool


def standings(state: State, ranks_everyone: bool = False) -> list[LadderRow]:
    """In order of the interval's lower end. Teams that are level on it share a rank."""

    def order(version: Version) -> tuple[int, int, str]:
        rating = state.rating_of[version.player]
        return -rating.low, -rating.rating, version.team

    rows: list[LadderRow] = []
    ranks: dict[int, int] = {}  # by the lower end
    places = count(1)
    for version in sorted(state.field(), key=order):
        figures, house = _figures(state, version), state.teams[version.team].house
        is_ranked = ranks_everyone or (figures["games"] > 0 and not house)
        rank = ranks.setdefault(figures["rating_low"], next(places)) if is_ranked else None
        rows.append({"rank": rank, "bot": version.team, **figures, "house": house})
    return rows


def version_rows(state: State, team: Team) -> list[VersionRow]:
    return [
        {
            **_figures(state, version),
            "entered": version.entered.isoformat(),
            "current": version == team.current,
        }
        for version in team.versions
    ]


def _figures(state: State, version: Version) -> VersionFigures:
    rating, low, high = state.rating_of[version.player]
    return {
        "version": version.number,
        "sha256": version.sha256,
        "provisional": high - low > PROVISIONAL_WIDTH,
        "games": state.games_of[version.player],
        "rating": rating,
        "rating_low": low,
        "rating_high": high,
    }


def leaderboard(state: State) -> dict[str, Any]:
    """As `leaderboard.json`, which has the journal's format."""
    return {
        "format": state.methods.format,
        "name": state.settings.name,
        "head": state.head,
        "batches": state.batches,
        "games": state.games,
        "standings": standings(state, state.rules.ranks_everyone),
    }


def leaderboard_json(state: State) -> bytes:
    return json.dumps(leaderboard(state), indent=1).encode() + b"\n"
