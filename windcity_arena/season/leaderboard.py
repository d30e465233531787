"""The ladder's rows. They follow from the journal, in whole numbers."""

import json
from typing import Any, TypedDict

from windcity_arena.season.state import State, Team, Version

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
    rank: int
    bot: str
    house: bool


class VersionRow(VersionFigures):
    entered: str
    current: bool


def standings(state: State) -> list[LadderRow]:
    """Ranked by the interval's lower end. Rows that are level on it share a rank."""

    def order(version: Version) -> tuple[int, int, str]:
        rating = state.rating_of[version.player]
        return -rating.low, -rating.rating, version.team

    rows: list[LadderRow] = []
    for place, version in enumerate(sorted(state.field(), key=order), 1):
        figures = _figures(state, version)
        level = bool(rows) and rows[-1]["rating_low"] == figures["rating_low"]
        rank, house = rows[-1]["rank"] if level else place, state.teams[version.team].house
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
    return {
        "format": 1,
        "name": state.settings.name,
        "head": state.head,
        "batches": state.batches,
        "games": state.games,
        "standings": standings(state),
    }


def leaderboard_json(state: State) -> bytes:
    return json.dumps(leaderboard(state), indent=1).encode() + b"\n"
