from pathlib import Path

import pytest
import yaml

from windcity_arena.game.arranging import arrange

CASES = yaml.safe_load((Path(__file__).parents[1] / "data" / "rule-examples.yaml").read_text())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_a_turn_goes_as_the_example_says(case):
    turn = case["turn"]
    game = arrange(**case["given"], card=turn["card"], ruleset="classic")
    while game.decision and game.turn == 1:
        game.apply(turn.get(game.decision.kind))

    view = game.view(0)
    move = next(event for event in game.events if event["type"] == "move")
    assert move["order"] == turn["order"]
    found = {
        "stone": list(view.stone),
        "lost": move["lost"],
        "money": [game.view(seat).money for seat in (0, 1)],
        "bank": view.bank,
        "duplexes": [list(cell) for cell, house in view.houses.items() if house.duplex],
        "end": game.result and game.result.end,
        "scores": game.scores,
    }
    assert {key: found[key] for key in case["then"]} == case["then"]
