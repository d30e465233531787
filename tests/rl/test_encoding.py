import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest

from windcity_arena.game import arrange
from windcity_arena.rl import Encoding, as_bot
from windcity_arena.rl.steps import Steps

HOUSES = [(0, 4, 1), (0, 5, 1), (1, 5, 1, "duplex"), (3, 6, 1), (2, 6, 0), (9, 9, 2, "insured")]


def position(**changes):
    return arrange(
        **{"stone": (0, 3), "houses": HOUSES, "players": 3, "card": 1, "ruleset": "classic", **changes}
    )


def steps_of(game):
    kind, seat, options = game.decision
    return Steps(Encoding(game.players, game.ruleset), game.view(seat), kind, options)


@pytest.mark.parametrize(
    ("players", "actions", "size"), [(2, 176, 1555), (3, 176, 1703), (4, 224, 2379), (5, 272, 3151)]
)
def test_the_layout_that_trained_weights_rely_on_is_fixed(players, actions, size):
    encoding = Encoding(players, "classic")
    assert (encoding.actions, encoding.size) == (actions, size)
    assert list(encoding.shapes) == [
        *("board", "decision", "mover", "bankrupt", "money", "score", "turn", "bank", "card", "outcomes")
    ]
    assert encoding.action("place", (2, 4)) == 50
    assert encoding.action("plan", (1, 2)) == actions - 27
    assert encoding.action("order", (5, 1, 3)) == actions - 3


def test_an_observation_shows_the_table_from_its_own_seat():
    encoding, game = Encoding(3, "classic"), position(money=[10, 20, 30], stations=[(5, 1)], bank=9)
    parts = encoding.split(encoding.observe(game.view(1))["observation"])
    cells = [[(column, row) for row, column in np.argwhere(plane)] for plane in parts["board"]]
    assert cells[:3] == [[(0, 4), (0, 5), (1, 5), (3, 6)], [(9, 9)], [(2, 6)]]
    assert dict(zip(encoding.marks, cells[3:], strict=True)) == {
        "duplex": [(1, 5)],
        "insured": [(9, 9)],
        "premium": [(0, 4), (1, 5)],
        "station": [(5, 1)],
        "stone": [(0, 3)],
        "reach": list(game.view(1).reach),
        "chosen": [],
    }
    assert parts["mover"].tolist() == [0, 0, 1]
    assert parts["money"].tolist() == [1, 1.5, 0.5]
    assert parts["score"].tolist() == [4, 2, 1]
    assert parts["bank"].tolist() == [0.25]
    assert not parts["card"].any()


def test_the_mover_sees_its_card_and_what_each_plan_would_do():
    encoding = Encoding(3, "classic")
    parts = encoding.split(steps_of(position()).observe()["observation"])
    assert parts["card"][1] == pytest.approx([-2 / 12, 0, 0, 2 / 20, 0])
    # North first takes a rival's beach house; east first reaches an empty beach, for the bonus.
    outcome = parts["outcomes"][encoding.plans.index((1, 3, 5))]
    assert outcome == pytest.approx([0, 20 / 2 / 20, 3 / 2 / 20, 6 / 20, 1, 1 / 12, 0])


def test_observations_are_equal_where_only_secrets_differ():
    games = position(card=1, seed="one"), position(card=24, seed="other", ruleset="classic")
    encoding = Encoding(3, "classic")
    for _ in ("before the plan", "after it"):
        for seat in (0, 1, 2):
            one, other = (encoding.observe(game.view(seat))["observation"] for game in games)
            assert np.array_equal(one, other) == (seat != 0)
        if games[0].decision.kind == "plan":
            games[0].apply((1,))
            games[1].apply((2, 3, 5))
    np.testing.assert_equal(*(steps_of(game).observe() for game in games))


@pytest.mark.parametrize("money", [0, 2, 3, 8, 9, 12, 18])
def test_the_steps_of_insuring_lead_to_every_affordable_set_and_no_other(money):
    game = position(money=[40, money, 40])
    game.apply((1,))

    def answers(taken):
        steps = steps_of(game)
        for action in taken:
            steps.take(action)
        if steps.finished:
            return {frozenset(steps.answer)}
        actions = np.flatnonzero(steps.observe()["action_mask"])
        assert len(actions) > 1
        return set().union(*(answers([*taken, action]) for action in actions))

    prices = {(0, 4): 6, (0, 5): 3, (1, 5): 6, (3, 6): 3}
    subsets = [frozenset(cells) for size in range(5) for cells in combinations(prices, size)]
    assert answers([]) == {cells for cells in subsets if sum(map(prices.get, cells)) <= money}


def test_without_the_extra_a_policy_still_plays_and_the_environment_says_what_to_install():
    script = """
import sys
sys.modules["pettingzoo"] = sys.modules["gymnasium"] = None
from windcity_arena import Game
from windcity_arena import rl
game = Game(2, "bare")
bot = rl.as_bot(lambda observation: observation["action_mask"].argmax())()
assert bot.start(game.view(0), game.decision.options) == game.decision.options[0]
rl.env()
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert run.stderr.endswith('In a clone of Wind City Arena, run: pip install ".[rl]"\n')


def test_the_adapter_builds_where_the_policy_says():
    game = arrange(stone=(0, 0), houses=[(1, 5, 0), (2, 6, 0)], bank=1, card=1, ruleset="classic")
    game.apply((5,))
    bot = as_bot(lambda observation: 6 * 12 + 2)()
    assert (game.decision.kind, bot.build(game.view(0), game.decision.options)) == ("build", (2, 6))
