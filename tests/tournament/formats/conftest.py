"""Plays a format to its end with made-up scores, as the runner would with real games."""

import hashlib
from dataclasses import dataclass
from itertools import combinations, count

import pytest

from windcity_arena.base import GameRecord, Slot
from windcity_arena.results import Tallies
from windcity_arena.tournament.formats import windcity_formats
from windcity_arena.tournament.formats.base import Field, Format, Round


def chance(*words):
    """A hash, so that golden values depend on no library's generator."""
    return int.from_bytes(hashlib.sha256(repr(words).encode()).digest()[:4])


@dataclass
class Tournament:
    format: Format
    tallies: Tallies
    rounds: list

    @property
    def tables(self):
        return [table for round_ in self.rounds for table in round_.tables]

    @property
    def meetings(self):
        return [self.tallies[a].met[b] for a, b in combinations(self.tallies, 2)]

    @property
    def ranking(self):
        return sorted(self.format.field.draw, key=self.merit, reverse=True)

    def merit(self, bot):
        return self.format.merit(bot, self.tallies)


def _make(name, bots, table_size, seed=0, deals=1, version=None, **settings):
    names = tuple(f"b{number}" for number in range(bots)) if isinstance(bots, int) else bots
    draw = tuple(sorted(names, key=lambda bot: chance(seed, bot)))
    kind = windcity_formats()[name]
    return (kind.at_version(version) if version else kind)(Field(names, draw, table_size, deals, settings))


def _play(name, bots, table_size, seed=0, results="luck", before_play=None, **settings):
    score = {
        "luck": lambda bot, slot: chance(seed, bot, slot.id) % 10,
        "skill": lambda bot, slot: int(bot[1:]),
        "level": lambda bot, slot: 0,
    }.get(results, results)
    format_ = _make(name, bots, table_size, seed, **settings)
    played = Tournament(format_, Tallies.of(format_.field.bots), [])
    for number in count(1):
        if (round_ := format_.pair(number, played.tallies)) is None:
            return played
        round_ = Round([tuple(table) for table in round_.tables], tuple(round_.byes))
        if before_play:
            before_play(played, round_)
        played.rounds.append(round_)
        for place, table in enumerate(round_.tables, 1):
            slot = Slot(number, place, 1, 1)
            scores = tuple(score(bot, slot) for bot in table)
            places = tuple(1 + sum(other > own for other in scores) for own in scores)
            game = GameRecord(slot, table, scores, places, (None,) * len(table), "made up", 1)
            played.tallies.add_match(table, [game])
        for bot in round_.byes:
            played.tallies.add_bye(bot, number)


@pytest.fixture
def make():
    return _make


@pytest.fixture
def play():
    return _play
