"""A team's forfeits, each with what its bot said."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from windcity_arena.base import CheckFailed, InputError
from windcity_arena.season import Season, SeasonGame, Team, games_of_final, ladder_forfeits


@dataclass(frozen=True)
class Forfeit:
    game: SeasonGame
    version: int
    reason: str
    details: str
    """Such as the traceback. Empty if the game's output is no longer kept."""


@dataclass(frozen=True)
class ForfeitCounts:
    ladder: Counter[int]
    """By version."""
    final: int


def count_forfeits(season: Season, team: Team) -> ForfeitCounts:
    state, final = season.state(), []
    with suppress(CheckFailed):  # a damaged table is for `verify` to report
        final = [game for game in games_of_final(season.folder, state) if team.name in game.bots]
    lost = sum(bool(game.faults[game.bots.index(team.name)]) for game in final)
    return ForfeitCounts(ladder_forfeits(state, team), lost)


def latest_forfeits(season: Season, team: Team, offset: int, limit: int) -> list[Forfeit]:
    """Those of the final come first."""
    if team.house:  # a house bot may have been given the name of an account that has not entered
        return []
    found = []
    for game in season.games(team.name, offset=offset, limit=limit, forfeited=True, final=True):
        seat = game.bots.index(team.name)
        try:
            output = season.read_output(game.batch, game.id, team.name).get(seat)
        except (CheckFailed, InputError):  # a damaged log is for `verify` to report
            output = None
        details = output.fault if output else ""
        found.append(Forfeit(game, game.versions[seat], game.faults[seat] or "", details))
    return found
