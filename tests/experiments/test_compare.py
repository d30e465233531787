"""`compare` with real games. The test's error rates are in tournament/test_sequential.py."""

import json

import pytest


@pytest.fixture
def compare(arena):
    return lambda *arguments: json.loads(arena("compare", *arguments, "--seed", "s", "--json").stdout)


def test_the_verdict_follows_the_order_of_the_bots(compare):
    ahead, behind = compare("greedy", "random"), compare("random", "greedy")
    assert (ahead["verdict"], behind["verdict"]) == ("stronger", "not_stronger")
    assert 0 < ahead["interval"][0] < ahead["difference"] <= ahead["interval"][1]
    assert behind["difference"] < -0.5


def test_a_bot_is_not_stronger_than_itself(compare):
    found = compare("random", "random")
    assert (found["verdict"], found["difference"]) == ("not_stronger", 0)


def test_the_result_does_not_depend_on_the_workers(compare):
    table = "greedy", "random", "--table-size", 4, "--fill", "random"
    found = compare(*table, "--workers", 1)
    assert found == compare(*table, "--workers", 3)
    assert found["bots"] == ["greedy", "random", "random", "random"]
    assert found["games"] == 4 * found["deals"]


def test_it_stops_undecided_when_the_games_run_out(compare):
    found = compare("greedy", "random", "--max-games", 5)
    assert (found["verdict"], found["games"]) == ("undecided", 4)


def test_a_bot_that_did_worse_is_told_so(arena):
    assert "It did worse" in arena("compare", "random", "greedy", "--seed", "s").stdout


def test_forfeits_are_named(arena):
    arena.bot("broken", "def place(self, view, options):\n    return 1 / 0")
    assert "ZeroDivisionError" in arena("compare", "broken", "random", "--max-games", 2).stderr


@pytest.mark.parametrize("flags", [("--margin", "nan"), ("--alpha", 0.9), ("--max-games", 1)])
def test_impossible_options_are_bad_input(arena, flags):
    assert flags[0].removeprefix("--") in arena("compare", "greedy", "random", *flags, status=2).stderr
