"""What the organiser can do for one team, and what they should know of it.

A team that has not entered is not in the journal. So whoever knows of such teams, as the server does, passes
their names as `invited`.
"""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from windcity_arena.base import InputError, quote, suggest
from windcity_arena.entries import same_name_key, team_name
from windcity_arena.season import events
from windcity_arena.season.deadline import utc_text
from windcity_arena.season.journal import Journal, now
from windcity_arena.season.lookalikes import TakenNames
from windcity_arena.season.state import State
from windcity_arena.season.values import Version


def proper_name(state: State, typed: str, invited: Collection[str] = ()) -> str:
    """See `Season.team_name`."""
    typed = " ".join(typed.split())
    if (team := state.find(typed)) and team.house:
        raise InputError(f"{quote(team.name)} is a house bot. Choose another name.")
    if same_name_key(present := state.present_name(typed)) != same_name_key(typed):
        raise InputError(f"{quote(typed)} is now called {quote(present)}. Use that, or another name.")
    if team:
        return team.name
    if known := _among(state, typed, invited):
        return known
    TakenNames([*state.teams, *map(state.present_name, invited)]).take(name := team_name(typed))
    return name


def rename(journal: Journal, team: str, new: str, invited: Collection[str]) -> str:
    with journal.writing() as state:
        old, new = _known(state, team, invited), team_name(new)
        others = [name for name in {*state.teams, *map(state.present_name, invited)} if name != old]
        if holder := _among(state, state.present_name(new), others):
            raise InputError(f"The name {quote(new)} is taken by {quote(holder)}. Choose another.")
        TakenNames(others).take(new)
        if new != old:
            journal.record(events.Renamed(time=now(), team=old, name=new))
    return new


def extend(journal: Journal, team: str, until: datetime | None, invited: Collection[str]) -> str:
    with journal.writing() as state:
        name, moment = _known(state, team, invited), now()
        if until is None and name not in state.extensions:
            raise InputError(f"{name} has no extension.")
        if until and until <= moment:
            raise InputError(f"{utc_text(until)} has passed. Give a time to come.")
        if until and state.deadline and until <= state.deadline:
            raise InputError(f"Everyone has until {utc_text(state.deadline)}. Give a later time.")
        if until != state.extensions.get(name):
            journal.record(events.Extended(time=moment, team=name, until=until))
    return name


def grant_uploads(journal: Journal, team: str, uploads: int, invited: Collection[str]) -> None:
    with journal.writing() as state:
        journal.record(events.UploadsGranted(time=now(), team=_known(state, team, invited), uploads=uploads))


class StruckTwin(NamedTuple):
    version: Version
    struck: Version
    """A struck team's version that has the same bytes."""

    def __str__(self) -> str:
        return (
            f"Version {self.version.number} of {self.version.team} has the same bytes as version "
            f"{self.struck.number} of {self.struck.team}, which is struck."
        )


def struck_twins(state: State) -> list[StruckTwin]:
    """The versions of teams on the ladder that a struck team has also entered."""
    struck = defaultdict[str | None, list[Version]](list)
    for team in state.teams.values():
        for version in team.versions if team.struck is not None else ():
            struck[version.sha256].append(version)
    playing = (state.teams[version.team] for version in state.field())
    versions = (version for team in playing if not team.house for version in team.versions)
    return [StruckTwin(version, twin) for version in versions for twin in struck.get(version.sha256, [])[:1]]


def _known(state: State, typed: str, invited: Collection[str]) -> str:
    teams = [team.name for team in state.teams.values() if not team.house]
    teams += [*map(state.present_name, invited), *state.extensions]
    if known := _among(state, state.present_name(typed), teams):
        return known
    if house := state.find(typed):
        raise InputError(f"{house.name} is a house bot. To change one, edit season.yaml.")
    raise InputError(
        f"There is no team {quote(typed)}. {suggest(typed, teams) if teams else 'None has entered.'}"
    )


def _among(state: State, typed: str, names: Collection[str]) -> str | None:
    key = same_name_key(typed)
    return next((name for name in map(state.present_name, names) if same_name_key(name) == key), None)
