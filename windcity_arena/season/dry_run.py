"""`season final --dry-run`: who cannot play the final, and what it will cost. It changes nothing."""

import time
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from windcity_arena.base import InputError
from windcity_arena.entries import builtin_entrant
from windcity_arena.report import Forecast, estimate
from windcity_arena.results import Manifest
from windcity_arena.season import events
from windcity_arena.season.batches import playing_entrants
from windcity_arena.season.final import final_event
from windcity_arena.season.final_config import final_config
from windcity_arena.season.holding import final_folder
from windcity_arena.season.journal import now
from windcity_arena.season.methods import NEWEST
from windcity_arena.season.rechecks import find_unfit
from windcity_arena.season.state import State
from windcity_arena.tournament import make_plan

if TYPE_CHECKING:
    from windcity_arena.season.season import Season


class FinalForecast(NamedTuple):
    draft: Manifest
    cost: Forecast
    """With `greedy` in the seat of each team that cannot play."""
    unfit: dict[str, str]
    """The teams that cannot play, with why."""


def forecast_final(season: "Season", state: State, workers: int, beacon: str | None) -> FinalForecast:
    """`state` has the settings that the final would be played under."""
    if state.final not in ("none", "running"):
        raise InputError(f"{season.folder}: its final has been played already.")
    if state.methods != NEWEST:  # as the real final would do first
        state = state.copy()
        state.apply(events.Upgraded(time=now(), **NEWEST._asdict()), state.position)
    event = state.final_started or final_event(season.folder, state, beacon)
    finalists = state.versions(event.players)
    unfit = find_unfit(season, state, finalists, workers)
    entrants = [
        replace(builtin_entrant("greedy"), name=version.team)
        if version.team in unfit
        else playing_entrants(season.folder, state, [version.player])[0]
        for version in finalists
    ]
    start = time.monotonic()
    isolation = season.isolation(state.settings)
    config = replace(final_config(season.folder, state), isolation=isolation, beacon=None)
    plan = make_plan(config, None, season.warn, entrants=entrants)
    cost = estimate(plan, final_folder(season.folder, state), workers, True, time.monotonic() - start)
    unruled = {team: why for team, why in unfit.items() if state.teams[team].struck is None}
    return FinalForecast(plan.draft, cost, unruled)
