"""The standings after each round, held to who really played on, and figures that explain every rank."""

import random
from itertools import pairwise

import pytest

from windcity_arena.results import written
from windcity_arena.tournament import last_round_after, stage_tables, tables_after

GROUPS = {"stages": [{"groups": 2, "advance": 2}, {"format": "knockout"}]}


def lucky(bot, fixture):
    return random.Random(f"{bot} {fixture.index}").randrange(4)


def level_on_points(bot, fixture):
    """Seat 0 always wins, so only the scores differ, and hardly."""
    return 10_000 * (fixture.bots[0] == bot) + int(bot[1:]) * (fixture.slot.deal == 1)


@pytest.mark.parametrize("size", [2, 3])
def test_each_round_of_a_halving_has_its_cut(made_up, size):
    results = made_up(13, lucky, format="halving", games=400, table_size=size)
    tables = tables_after(results, range(1, len(results.rounds) + 1))
    for played, following in pairwise(results.rounds):
        [table] = tables[played.number]
        through = {bot for match in following.matches for bot in match.bots}
        assert {line.bot for line in table.lines} == {bot for match in played.matches for bot in match.bots}
        assert {line.bot for line in table.lines[: len(through)]} == through
        assert {line.bot for line in table.lines if line.is_through} == through
        for line in table.lines:
            games = [game for game in results.games if game.slot.round <= played.number]
            points = [game.points(game.bots.index(line.bot)) for game in games if line.bot in game.bots]
            assert line.games == len(points)
            assert float(line.figures["points per game"]) == pytest.approx(
                sum(points) / len(points), abs=6e-4
            )


def test_a_halving_names_its_tie_break_and_no_two_ranks_read_the_same(made_up):
    results = made_up(8, level_on_points, format="halving", games=600, table_size=2)
    assert [tables[0].tie_break for tables in tables_after(results, [1, 2, 3]).values()] == ["mean score"] * 3
    assert len({row["ranked_by"] for row in results.standings}) == 8
    assert results.standings[0]["ranked_by"].startswith("round 3, 0.500 a game, mean score 5000.")
    level = made_up(8, lambda *_: 1, format="halving", games=600, table_size=2)
    assert tables_after(level, [1])[1][0].tie_break == "the draw"


def test_figures_get_the_decimals_that_their_order_needs():
    rows = [{"points": 0.53612, "mean score": 9}, {"points": 0.53608, "mean score": 9.001}]
    assert written(rows) == [
        {"points": "0.53612", "mean score": "9.0"},
        {"points": "0.53608", "mean score": "9.0"},
    ]


def test_a_ruling_leaves_a_groups_table_as_it_was_played(made_up):
    played, struck = (made_up(8, table_size=2, struck=bots, **GROUPS) for bots in ([], ["b7"]))
    assert stage_tables(struck, 0) == stage_tables(played, 0)
    for table in stage_tables(struck, 0):
        assert [line.is_through for line in table.lines] == [True, True, False, False]
        assert list(table.lines[0].figures) == ["points", "mean score", "points per match"]
    assert [each.title for each in played.rounds] == ["Round 1", "Semi-final", "Final"]
    assert played.draws[1][0] == "b7"


def test_the_last_round_after_all_its_deals_is_the_leaderboard(made_up):
    results = made_up(7, lucky, format="swiss", table_size=2, deals=3)
    matches, [table] = last_round_after(results, 3)
    assert matches == results.rounds[-1].matches
    assert [(line.rank, line.bot) for line in table.lines] == [
        (r["rank"], r["bot"]) for r in results.standings
    ]
    assert {match.games for match in last_round_after(results, 1)[0]} == {(2, 2)}
