import pickle

import pytest

from windcity_arena.base import GameRecord, Slot
from windcity_arena.results.game_list import GameList, MatchGames


def game(table, deal, rotation, score=5):
    bots = ("a", "b", "b") if rotation == 1 else ("b", "a", "b")
    return GameRecord(
        Slot(1, table, deal, rotation), bots, (score, 0, 1), (1, 3, 2), (None, "memory", None), "north", 9
    )


def test_it_reads_as_the_list_of_what_was_recorded_in_any_order():
    records = [game(1, 1, 1), game(1, 2, 3, score=10**12), game(3, 1, 2), game(3, 2, 1)]
    matches = [MatchGames(1, table, ("a", "b", "b"), 2) for table in (1, 2, 3)]
    for record in reversed(records):
        matches[record.slot.table - 1].record(record)
    games = GameList(matches)
    assert records == list(games) == list(pickle.loads(pickle.dumps(games)))
    assert (len(games), games[-1], games[1:3], games.index(records[2])) == (4, records[3], records[1:3], 2)
    assert [games.has(Slot(1, table, 1, 1)) for table in (0, 1, 2, 3, 4)] == [
        False,
        True,
        False,
        False,
        False,
    ]
    with pytest.raises(IndexError):
        games[4]
