from pathlib import Path

import pytest

from windcity_arena.base import GameRecord
from windcity_arena.results import Ruling
from windcity_arena.tournament.ranking import results_of


@pytest.fixture
def made_up(simulation):
    """Results on the real schedule, where `score(bot, fixture)` decides each game and None is a forfeit."""

    def results(bots, score=lambda bot, fixture: int(bot[1:]), struck=(), seed="seed", **config):
        def play(fixture):
            scores = [score(bot, fixture) for bot in fixture.bots]
            ranked = [-1 if own is None else own for own in scores]
            places = tuple(1 + sum(other > own for other in ranked) for own in ranked)
            faults = tuple("crash" if own is None else None for own in scores)
            autopilot = tuple(500 + fixture.index % 7 if own is None else own for own in scores)
            return GameRecord(fixture.slot, fixture.bots, autopilot, places, faults, "north", 1)

        names = [f"b{number}" for number in range(bots)] if isinstance(bots, int) else bots
        schedule = simulation.walk({"deals": 1} | config, names, play, seed)
        assert len(schedule.games()) == schedule.total
        rulings = [Ruling(action="strike", bot=bot, why="copied", time="") for bot in struck]
        return results_of(schedule, Path(), schedule.manifest, rulings)

    return results


@pytest.fixture
def ranks():
    return lambda results: {row["bot"]: row["rank"] for row in results.standings}
