from collections import Counter
from itertools import combinations

import pytest

from windcity_arena.results import Tallies


def design(make, bots, size):
    """How many tables there are, each bot's matches, and each pair's meetings."""
    format_ = make("round-robin", bots, size, tables="balanced")
    tables = list(format_.pair(1, Tallies.of(format_.field.bots)).tables)
    assert all(len(set(table)) == size for table in tables)
    assert format_.seats() == len(tables) * size
    matches = Counter(bot for table in tables for bot in table)
    meetings = Counter(pair for table in tables for pair in combinations(sorted(table), 2))
    assert len(meetings) == bots * (bots - 1) // 2
    return len(tables), set(matches.values()), set(meetings.values())


def test_all_is_the_default_and_seats_each_combination_once(play):
    played = play("round-robin", 6, 4)
    assert played.format.resolved_settings() == {"tables": "all"}
    assert len(played.tables) == len({frozenset(table) for table in played.tables}) == 15


def test_an_enormous_round_is_listed_only_as_it_is_read(make):
    format_ = make("round-robin", 10_000, 5)
    tables = format_.pair(1, Tallies.of(format_.field.bots)).tables
    assert next(iter(tables)) == ("b0", "b1", "b2", "b3", "b4")


@pytest.mark.parametrize(
    ("bots", "size"),
    [
        *((bots, 3) for bots in range(7, 100) if bots % 6 in (1, 3)),
        *((bots, 4) for bots in (13, 16, 25, 28, 37, 40, 49, 52, 61, 64)),
        *((bots, 5) for bots in (21, 25, 41, 45, 61)),
    ],
)
def test_each_pair_meets_once_in_an_exact_design(make, bots, size):
    tables = bots * (bots - 1) // (size * (size - 1))
    assert design(make, bots, size) == (tables, {(bots - 1) // (size - 1)}, {1})


@pytest.mark.parametrize("size", [2, 3, 4, 5])
def test_every_pair_meets_evenly_and_all_bots_play_equally_often(make, size):
    for bots in [*range(size, 45), 100, 101]:
        _, [matches], meetings = design(make, bots, size)
        assert max(meetings) - min(meetings) <= 1
        assert matches <= (bots - 1) / (size - 1) + size


@pytest.mark.parametrize("size", [3, 4, 5])
def test_a_large_field_needs_few_more_tables_than_its_pairs_fill(make, size):
    tables, matches, meetings = design(make, 300, size)
    assert tables < 1.1 * 300 * 299 / (size * (size - 1))
    assert len(matches) == 1
    assert meetings == {1, 2}


def test_advice_counts_the_games_of_a_balanced_round(make):
    advice = make("round-robin", 13, 4, deals=100).advice()
    assert advice == "With `tables: balanced` every pair still meets, in 5,200 games."


def test_there_is_no_advice_where_balanced_saves_nothing(make):
    assert make("round-robin", 500, 2).advice() is None
    assert make("round-robin", 13, 4, tables="balanced").advice() is None
