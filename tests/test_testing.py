"""The helper that authors use in their own tests."""

from pathlib import Path

import pytest

from windcity_arena import Bot, IllegalMove
from windcity_arena.builtin import Greedy
from windcity_arena.game import KINDS
from windcity_arena.testing import ask, position

HOUSES = [(5, 4, 0), (2, 9, 0), (3, 9, 0), (8, 5, 0, "insured"), (6, 4, 1, "duplex")]


@pytest.mark.parametrize("kind", KINDS)
def test_seat_0_has_the_decision_that_was_asked_for(kind):
    houses = [] if kind in ("start", "place") else HOUSES
    game = position(
        kind, stone=(5, 0 if kind == "place" else 3), houses=houses, bank=1, players=3, ruleset="classic"
    )
    assert (game.decision.kind, game.decision.seat) == (kind, 0)
    answer = ask(Bot, game)
    assert answer == ([] if kind in ("renew", "insure") else game.decision.options[0])


def test_the_bot_sees_the_position_and_leaves_it_as_it_is():
    game = position(
        "plan", stone=(5, 3), card=4, houses=[(5, 4, 1), (0, 11, 0)], money=[7, 40], ruleset="classic"
    )
    view, before = game.view(0), game.events
    assert (view.money, view.card.id, view.houses[5, 4].owner) == (7, 4, 1)
    assert 1 in ask(Greedy, game)
    assert game.events == before


def test_a_bot_can_be_given_by_its_folder():
    game, here = position("plan", stone=(5, 3)), Path.cwd()
    assert ask(Path(__file__).parents[1] / "bots/surveyor", game) in game.decision.options
    assert Path.cwd() == here


def test_an_illegal_answer_and_an_impossible_position_are_explained():
    class Silent(Bot):
        def plan(self, view, options):
            pass

    with pytest.raises(IllegalMove, match="the answer to `plan` is illegal"):
        ask(Silent, position("plan"))
    with pytest.raises(ValueError, match="needs an insured house"):
        position("renew")
