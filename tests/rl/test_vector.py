from pathlib import Path

import numpy as np
import pytest

from windcity_arena import Game, IllegalMove, load_ruleset
from windcity_arena.builtin import RandomBot, windcity_bots
from windcity_arena.game import bot_seed
from windcity_arena.rl import as_bot, vector_env
from windcity_arena.sdk import create

BOTS = Path(__file__).parents[2] / "bots"
ODD = {
    **load_ruleset("classic").as_dict(),
    "board": {"width": 7, "sea_rows": 1, "strip_rows": 3, "stations_per_part": 2},
    "setups": [{"players": 3, "strips": 2, "houses_per_strip": 3, "max_beach": 1}],
    "start_money": 3,
    "max_turns": 30,
    "insurance": {"plain": 0, "premium": 2},
    "house_value": {"plain": 9, "premium": 4},
}


def any_allowed(observation, rng):
    return (observation["action_mask"] * (1 + rng.random(observation["action_mask"].shape))).argmax(1)


def first_games(envs, seed):
    """Each table's first game, the learner's seat, its steps, and what came with the last one."""
    rng, (observation, _) = np.random.default_rng(seed), envs.reset(seed=seed)
    games, seats, steps, ends = envs.games, envs.seats, [[] for _ in envs.games], {}
    while len(ends) < envs.num_envs:
        actions, before = any_allowed(observation, rng), observation
        observation, rewards, ended, truncated, infos = envs.step(actions)
        assert not truncated.any()
        assert not rewards[~ended].any()
        for table in set(range(envs.num_envs)) - ends.keys():
            steps[table].append(({key: part[table] for key, part in before.items()}, actions[table]))
            if ended[table]:
                last = observation["observation"][table]
                ends[table] = rewards[table], infos["score"][table], infos["place"][table], last
    return [(games[table], seats[table], steps[table], ends[table]) for table in sorted(ends)]


@pytest.mark.parametrize("rival", ["random", "greedy"])
@pytest.mark.parametrize(("players", "ruleset"), [(2, "standard"), (4, "contest"), (5, "classic"), (3, ODD)])
def test_a_policy_meets_the_same_observations_and_rivals_as_when_it_plays_as_a_bot(players, ruleset, rival):
    envs = vector_env(3, players, ruleset, opponents=rival)
    for table, (played, seat, steps, (reward, score, place, last)) in enumerate(first_games(envs, 7)):

        def policy(observation, steps=steps):
            expected, action = steps.pop(0)
            assert (observation["observation"] == expected["observation"]).all()
            assert (observation["action_mask"] == expected["action_mask"]).all()
            return action

        game = Game(players, 7 + table, ruleset)
        classes = [as_bot(policy) if each == seat else windcity_bots()[rival] for each in range(players)]
        bots = [create(bot, bot_seed(game.seed, each), {}) for each, bot in enumerate(classes)]
        while decision := game.decision:
            game.apply(
                getattr(bots[decision.seat], decision.kind)(game.view(decision.seat), decision.options)
            )
        assert not steps
        assert game.events == played.events
        places = game.result.places
        assert (score, place) == (game.scores[seat], places[seat])
        assert reward == pytest.approx(np.sign(np.array(places) - place).sum() / (players - 1))
        assert (last == envs.encoding.observe(game.view(seat))["observation"]).all()


def test_an_ended_table_is_dealt_anew_by_the_next_step_whatever_its_action():
    envs, rng = vector_env(1, opponents="random", seat=1), np.random.default_rng(0)
    (observation, _), ended = envs.reset(seed=3), [False]
    while not ended[0]:
        assert observation in envs.observation_space
        observation, _, ended, _, _ = envs.step(any_allowed(observation, rng))
    _, rewards, ended, _, infos = envs.step([-5])
    assert (rewards[0], ended[0], infos) == (0, False, {})
    assert (envs.games[0].seed, envs.games[0].turn, envs.seats) == ("3/1", 0, [1])


def test_a_reset_mask_deals_only_its_tables_anew():
    envs, rng = vector_env(3, opponents="random"), np.random.default_rng(0)
    with pytest.raises(RuntimeError, match="without a reset_mask first"):
        envs.reset(options={"reset_mask": np.array([True, False, False])})
    (before, _), ended = envs.reset(seed=1), np.zeros(3, bool)
    while not ended.any():
        before, _, ended, _, _ = envs.step(any_allowed(before, rng))
    games = envs.games
    after, _ = envs.reset(seed=50, options={"reset_mask": ended})
    assert [game.seed for game in envs.games] == [str(n + (50 if ended[n] else 1)) for n in range(3)]
    assert [new is not old for new, old in zip(envs.games, games, strict=True)] == ended.tolist()
    assert (after["observation"][~ended] == before["observation"][~ended]).all()
    games = envs.games
    envs.step(any_allowed(after, rng))
    assert envs.games == games  # the next step does not deal them a second time
    with pytest.raises(ValueError, match="needs 3 booleans"):
        envs.reset(options={"reset_mask": [0, 1, 1]})


def test_gymnasiums_own_wrapper_counts_the_episodes():
    from gymnasium.wrappers.vector import RecordEpisodeStatistics

    envs, rng = RecordEpisodeStatistics(vector_env(3, opponents="random")), np.random.default_rng(0)
    observation, _ = envs.reset(seed=0)
    while envs.episode_count < 4:
        observation, *_ = envs.step(any_allowed(observation, rng))
    assert set(envs.return_queue) <= {-1, 0, 1}
    assert min(envs.length_queue) > 12


@pytest.mark.parametrize("wrong", [-1, 10**6, "masked", 1.5])
def test_one_illegal_action_changes_no_table(wrong):
    envs = vector_env(2, opponents="random")
    observation, _ = envs.reset(seed=1)
    legal, before = observation["action_mask"].argmax(1), [game.events for game in envs.games]
    with pytest.raises(IllegalMove):
        envs.step([legal[0], observation["action_mask"][1].argmin() if wrong == "masked" else wrong])
    assert [game.events for game in envs.games] == before


def test_a_folders_bot_finds_its_modules_at_every_decision(tmp_path):
    (tmp_path / "late_helper.py").write_text("CHOICE = 0")
    (tmp_path / "bot.py").write_text(
        "from windcity_arena import Bot\nclass Late(Bot):\n    def place(self, view, options):\n"
        "        import late_helper\n        open('placed', 'w').close()\n"
        "        return options[late_helper.CHOICE]"
    )
    envs = vector_env(1, opponents=tmp_path)
    observations, _ = envs.reset(seed=0)
    for _ in range(3):
        observations, *_ = envs.step(observations["action_mask"].argmax(axis=1))
    assert (tmp_path / "placed").exists()


def test_opponents_are_drawn_from_names_files_folders_and_classes():
    folder = Path.cwd()
    envs = vector_env(24, opponents=["greedy", BOTS / "careful.py", str(BOTS / "breeze"), RandomBot])
    envs.reset(seed=0)
    assert len({type(seat.bot) for table in envs._tables for seat in table._rivals if seat}) == 4
    assert set(envs.seats) == {0, 1}
    assert Path.cwd() == folder
    with pytest.raises(ValueError, match="none of the built-in bots: random, greedy"):
        envs.set_opponents("gready")
    with pytest.raises(TypeError, match="as_bot"):
        envs.set_opponents(len)
