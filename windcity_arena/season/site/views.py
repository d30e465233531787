"""The data that a season's pages show. All but the final's standings comes from a `State`."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import msgspec

from windcity_arena.base import MB, CheckFailed, read_bytes
from windcity_arena.game import JSON_ERRORS
from windcity_arena.report import Axis
from windcity_arena.results import inside
from windcity_arena.season.layout import FINAL, LEADERBOARD
from windcity_arena.season.leaderboard import (
    PROVISIONAL_WIDTH,
    LadderRow,
    VersionRow,
    standings,
    version_rows,
)
from windcity_arena.season.site import movement
from windcity_arena.season.state import State
from windcity_arena.season.values import ANCHOR_RATING, Rating, Snapshot, Team

CHART_WIDTH, CHART_HEIGHT = 1000, 240
_WIDEST_SHOWN = 150
"""An axis shows at most this many Elo of an interval on either side of its rating."""


class LadderView:
    """Each part is worked out when a page first asks for it, so a cached page costs nothing."""

    anchor_rating = ANCHOR_RATING
    provisional_reach = PROVISIONAL_WIDTH // 2

    def __init__(self, state: State) -> None:
        self._state = state
        self.anchor = state.version_of[state.anchor].team

    @cached_property
    def rows(self) -> list[LadderRow]:
        return standings(self._state)

    @cached_property
    def axis(self) -> Axis:
        return _axis([Rating(row["rating"], row["rating_low"], row["rating_high"]) for row in self.rows])

    @cached_property
    def leaders(self) -> list[str]:
        return [row["bot"] for row in self.rows if row["rank"] == 1]

    @cached_property
    def sitting_out(self) -> set[str]:
        return {version.team for version in self._state.field() if self._state.sits_out(version)}

    @cached_property
    def contenders(self) -> list[str]:
        return movement.contenders(self.rows) if self.leaders else []

    @cached_property
    def earlier(self) -> Snapshot | None:
        """The earlier ladder with which `moves` compares this one."""
        return movement.earlier_ladder(self._state)

    @cached_property
    def moves(self) -> dict[str, int | None]:
        return movement.places_gained(self._state, self.rows, self.earlier) if self.earlier else {}

    @cached_property
    def withdrawn(self) -> list[str]:
        teams = self._state.teams.values()
        return [team.name for team in teams if not (team.house or team.current) and team.struck is None]


class FinalPlace(msgspec.Struct):
    rank: int
    team: str = msgspec.field(name="bot")
    points: float = 0
    ranked_by: str = ""


class _FinalLeaderboard(msgspec.Struct):
    standings: list[FinalPlace]


class Stretch(NamedTuple):
    """One version's unbroken time on the ladder, as SVG paths. `start` is a fraction of the chart's width."""

    version: int
    start: float
    line: str
    band: str
    is_labelled: bool


@dataclass(frozen=True)
class Chart:
    axis: Axis
    stretches: list[Stretch]
    dates: list[tuple[float, str]]
    """Labels for the axis of time, each with its fraction of the width."""
    summary: str


@dataclass(frozen=True)
class TeamView:
    team: Team
    row: LadderRow | None
    """None if it is not on the ladder."""
    versions: list[VersionRow]
    """The newest first."""
    axis: Axis
    chart: Chart | None
    place: int | None
    """In the final, once that is public."""
    finalists: int


def final_standings(folder: Path, state: State) -> list[FinalPlace]:
    """Empty until the final is finished."""
    if state.final != "finished":
        return []
    path = inside(folder, f"{FINAL}/{LEADERBOARD}")
    try:
        places = msgspec.json.decode(read_bytes(path, 32 * MB), type=_FinalLeaderboard).standings
    except JSON_ERRORS:
        raise CheckFailed(
            f"{path}: it is damaged. `windcity leaderboard` on its folder writes it again."
        ) from None
    return [place for place in places if place.team in state.teams]


def team_view(
    state: State, team: Team | str, rows: list[LadderRow] | None = None, final: Sequence[FinalPlace] = ()
) -> TeamView:
    """Pass the standings as `rows` if they are at hand."""
    team = state.teams[team] if isinstance(team, str) else team
    row = next((row for row in rows or standings(state) if row["bot"] == team.name), None)
    axis = _axis([state.rating_of[version.player] for version in team.versions])
    place = next((place.rank for place in final if place.team == team.name), None)
    return TeamView(team, row, version_rows(state, team)[::-1], axis, _chart(state, team), place, len(final))


def _axis(ratings: list[Rating]) -> Axis:
    low = min(max(each.low, each.rating - _WIDEST_SHOWN) for each in ratings)
    high = max(min(each.high, each.rating + _WIDEST_SHOWN) for each in ratings)
    margin = max((high - low) // 20, 15)
    return Axis(low - margin, high + margin)


class _Point(NamedTuple):
    start: float
    end: float
    version: int
    rating: Rating


def _chart(state: State, team: Team) -> Chart | None:
    """Each snapshot of the ladder covers the batches since the one before."""
    snapshots = [each for each in state.snapshots if each.batch < state.batches]
    ratings = [each.ratings.get(team.name) for each in snapshots]
    times = [(each.batch, each.time) for each in snapshots]
    if state.finished:
        current = team.current if team.struck is None else None
        playing = current and state.games_of[current.player]
        ratings.append((current.number, state.rating_of[current.player]) if current and playing else None)
        times.append((state.batches, state.finished[-1].finished))
    first = next((index for index, rating in enumerate(ratings) if rating), None)
    if first is None:
        return None
    origin = times[first - 1][0] if first else 0
    edges = [0.0, *((batch - origin) / (state.batches - origin) for batch, _ in times[first:])]
    points = [
        _Point(edges[n], edges[n + 1], *each) if each else None for n, each in enumerate(ratings[first:])
    ]
    shown = [point for point in points if point]
    axis = _axis([point.rating for point in shown])
    stretches, labelled = [], -1.0
    for version, group in groupby(points, key=lambda point: point and point.version):
        if version and (run := list(filter(None, group))):
            has_room = run[0].start - labelled > 0.09
            labelled = run[0].start if has_room else labelled
            stretches.append(_stretch(run, axis, has_room))
    dates = _dates(list(zip(edges[1:], (time for _, time in times[first:]), strict=True)))
    summary = (
        f"The rating of {team.name} went from {shown[0].rating.rating} with version {shown[0].version} "
        f"to {shown[-1].rating.rating} with version {shown[-1].version}."
    )
    return Chart(axis, stretches, dates, summary)


def _stretch(run: list[_Point], axis: Axis, is_labelled: bool) -> Stretch:
    def trace(part: int) -> list[str]:
        xs = [run[0].start, *((point.start + point.end) / 2 for point in run), run[-1].end]
        heights = (1 - min(max(axis.at(point.rating[part]), 0), 1) for point in (run[0], *run, run[-1]))
        return [f"{x * CHART_WIDTH:.0f} {y * CHART_HEIGHT:.0f}" for x, y in zip(xs, heights, strict=True)]

    line, band = "M" + "L".join(trace(0)), "M" + "L".join(trace(1) + trace(2)[::-1]) + "Z"
    return Stretch(run[0].version, run[0].start, line, band, is_labelled)


def _dates(moments: list[tuple[float, datetime]]) -> list[tuple[float, str]]:
    """The first, the middle and the last, in UTC."""
    is_short = (moments[-1][1] - moments[0][1]).days < 3
    chosen = {0.0: moments[0][1], 1.0: moments[-1][1]}
    if len(moments) > 4:
        chosen[0.5] = min(moments, key=lambda moment: abs(moment[0] - 0.5))[1]
    return [
        (at, f"{time.day} {time:%b}" + f" {time:%H:%M}" * is_short) for at, time in sorted(chosen.items())
    ]
