import ast
from pathlib import Path

import pytest

import windcity_arena
from windcity_arena import builtin
from windcity_arena.builtin import Expert, Greedy, RandomBot, Search
from windcity_arena.sdk import load_bots


def test_the_builtins_load_through_the_plugin_hook():
    bots = load_bots("builtin", "windcity_arena.builtin")
    assert bots == {"random": RandomBot, "greedy": Greedy, "search": Search, "expert": Expert}


@pytest.mark.parametrize("name", ["random_bot", "greedy", "search", "danger", "routes"])
def test_the_simple_builtins_use_nothing_that_a_stranger_lacks(name):
    for node in ast.walk(ast.parse(Path(builtin.__file__).with_name(f"{name}.py").read_text("utf-8"))):
        if isinstance(node, ast.Import):
            assert not [alias.name for alias in node.names if alias.name.startswith("windcity_arena")]
        elif isinstance(node, ast.ImportFrom) and node.module == "windcity_arena":
            assert all(hasattr(windcity_arena, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module.startswith("windcity_arena"):
            assert node.module.startswith("windcity_arena.builtin.")
        elif isinstance(node, ast.Attribute) and node.attr.startswith("_"):
            assert ast.unparse(node.value) == "self"


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_every_answer_is_legal_under_any_ruleset(play, ruleset, players):
    for seed in range(3):
        rivals = [(Greedy, RandomBot)[(seed + seat) % 2] for seat in range(1, players)]
        game = play([Search, *rivals], f"legal-{seed}", ruleset, rollouts=12)
        assert game.events[-1]["type"] == "result"


def test_a_seed_decides_the_game(play):
    first, again = [play([Search, Greedy, RandomBot], "same", rollouts=12).events for _ in range(2)]
    assert first == again


def test_play_is_the_same_compiled_or_plain_and_on_every_machine(play):
    games = [
        play([Search, Greedy, Greedy, RandomBot], f"pinned-{seed}", "classic", rollouts=24)
        for seed in range(2)
    ]
    assert [(game.turn, game.scores) for game in games] == [
        (29, [149, 137, 133, 0]),
        (17, [165, 158, 150, 90]),
    ]
