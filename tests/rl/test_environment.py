import zlib
from random import Random

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from windcity_arena import Game, IllegalMove, rl

# PettingZoo knows by name which of its own environments have masks, and advises all others against a dict.
pytestmark = pytest.mark.filterwarnings("ignore:Observation (is not a NumPy|space for each agent probably)")


def play_out(env, policy):
    rewards = {}
    for agent in env.agent_iter():
        observation, reward, over, cut, _ = env.last()
        assert not cut
        assert over or reward == 0
        rewards[agent] = reward
        env.step(None if over else policy(observation))
    return [rewards[agent] for agent in env.possible_agents]


def by_checksum(observation):
    """A policy that any difference between two observations would throw off."""
    actions = np.flatnonzero(observation["action_mask"])
    return actions[zlib.crc32(observation["observation"].tobytes()) % len(actions)]


@pytest.mark.parametrize(("players", "standard"), [(2, True), (3, True), (4, True), (5, True), (3, False)])
def test_it_passes_pettingzoos_own_tests(players, standard, other_ruleset):
    ruleset = None if standard else other_ruleset
    env = rl.env(players, ruleset)
    for seat, agent in enumerate(env.possible_agents):
        env.action_space(agent).seed(seat)
    api_test(env, num_cycles=300)
    seed_test(lambda: rl.env(players, ruleset), num_cycles=100)


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_the_environment_and_the_adapter_make_the_same_moves(players, other_ruleset, play):
    ruleset = other_ruleset if players == 3 else None
    env, met = rl.env(players, ruleset), set()
    for seed in range(3):
        env.reset(seed=seed)
        play_out(env, by_checksum)
        game = play(Game(players, seed, ruleset), [rl.as_bot(by_checksum)] * players)
        assert game.events == env.game.events
        met |= {event["type"] for event in game.events}
    assert met >= {"renew", "insure"}


def test_the_reward_is_a_tournaments_points_stretched_from_minus_one_to_one():
    env = rl.env(players=4)
    env.reset(seed=1)
    while not env.terminations["seat_0"]:
        env.step(by_checksum(env.last()[0]))
    end, scores, places = env.game.result
    assert env.infos["seat_2"] == {"score": scores[2], "place": places[2], "end": end}
    points = [(sum(p > place for p in places) + (places.count(place) - 1) / 2) / 3 for place in places]
    assert play_out(env, None) == pytest.approx([2 * share - 1 for share in points])
    with pytest.raises(RuntimeError, match="reset"):
        env.step(0)


def test_games_after_a_seeded_reset_differ_and_repeat():
    def deals(env):
        seeds = []
        for seed in (7, None, None):
            env.reset(seed=seed)
            seeds.append(env.game.seed)
        return seeds

    env = rl.env(players=2)
    assert deals(env) == deals(env) == ["7", "7/1", "7/2"]


def test_an_action_outside_the_mask_is_refused_and_changes_nothing():
    env, rng = rl.env(players=3), Random(0)
    env.reset(seed=0)
    while env.game.result is None:
        before = env.last()[0]
        masked = rng.choice(np.flatnonzero(before["action_mask"] == 0))
        for action in (masked, -1, env.encoding.actions, None, 1.0, "1"):
            with pytest.raises(IllegalMove):
                env.step(action)
        np.testing.assert_equal(env.last()[0], before)
        env.step(by_checksum(before))


def test_a_waiting_seat_cannot_tell_which_plan_was_made_or_which_houses_are_being_picked():
    first, last = envs = rl.env(players=2), rl.env(players=2)

    def kind(env):
        return env.game.decision.kind

    def step(env, index):
        env.step(np.flatnonzero(env.last()[0]["action_mask"])[index])

    for env, index in zip(envs, (0, -1), strict=True):
        env.reset(seed=0)
        while kind(env) != "plan":
            step(env, 0)
        step(env, index)
        assert (kind(env), env.agent_selection) == ("insure", "seat_1")
    np.testing.assert_equal(first.observe("seat_1"), last.observe("seat_1"))
    mover = first.observe("seat_0")
    assert not np.array_equal(mover["observation"], last.observe("seat_0")["observation"])
    assert not mover["action_mask"].any()
    step(first, 0)
    np.testing.assert_equal(first.observe("seat_0"), mover)


def test_the_board_is_drawn_as_text():
    env = rl.env(players=2, ruleset="classic", render_mode="ansi")
    env.reset(seed=0)
    env.step(1)
    env.step(4 * 12 + 2)
    lines = env.render().split("\n")
    assert (lines[-1].split()[:2], lines[-5].split()[2]) == (["~", "@"], "1")
    assert env.render().count("*") == 3


def test_a_mistaken_argument_is_named():
    with pytest.raises(ValueError, match="players, not 6"):
        rl.env(players=6)
    with pytest.raises(ValueError, match="render_mode"):
        rl.env(render_mode="human")
    with pytest.raises(RuntimeError, match="reset"):
        rl.env().observe("seat_0")
