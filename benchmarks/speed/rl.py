"""The vector environment, compared with our PettingZoo environment, `connect_four` and Pgx's backgammon.

Every contender builds an observation and a mask at each step, and takes a random action that the mask allows.
"""

from functools import partial

import numpy as np

from benchmarks.measuring import Ratio, installed, rates
from windcity_arena import rl


def turn_by_turn(env, rng: np.random.Generator) -> int:
    """One game of an AEC environment. The steps of all its agents count."""
    env.reset()
    steps = 0
    for _ in env.agent_iter():
        observation, _, terminated, truncated, _ = env.last()
        if terminated or truncated:
            env.step(None)
        else:
            allowed = np.flatnonzero(observation["action_mask"])
            env.step(allowed[int(rng.random() * len(allowed))])
            steps += 1
    return steps


class Batches:
    """Steps of a vector environment. Only the learner's count, and not those that deal a new game."""

    def __init__(self, tables: int, players: int, opponents: str, rng: np.random.Generator) -> None:
        self.envs, self.rng = rl.vector_env(tables, players, "contest", opponents=opponents), rng
        self.observation, _ = self.envs.reset(seed=0)
        for _ in range(60):  # until the tables are no longer all at the same stage
            self()

    def __call__(self) -> int:
        mask = self.observation["action_mask"]
        allowed, counts = np.flatnonzero(mask.view(bool)), mask.sum(1, dtype=np.int16)
        picks = counts.cumsum() - 1 - (self.rng.random(len(mask)) * counts).astype(int)
        self.observation, _, ended, _, _ = self.envs.step(allowed[picks] % mask.shape[1])
        return len(mask) - int(ended.sum())


class PgxBatches:
    """The same for Pgx, which also picks the actions in its compiled step. Both players' steps count."""

    def __init__(self, tables: int, game: str) -> None:
        import jax
        import pgx
        from pgx.experimental import act_randomly, auto_reset

        env = pgx.make(game)

        def step(state, key):
            key, pick, chance = jax.random.split(key, 3)
            actions = act_randomly(pick, state.legal_action_mask)
            return jax.vmap(auto_reset(env.step, env.init))(
                state, actions, jax.random.split(chance, tables)
            ), key

        self.tables, self.step, self.key = tables, jax.jit(step), jax.random.PRNGKey(0)
        self.state = jax.jit(jax.vmap(env.init))(jax.random.split(self.key, tables))

    def __call__(self) -> int:
        self.state, self.key = self.step(self.state, self.key)
        self.state.observation.block_until_ready()
        return self.tables


def environments(size):
    rng = np.random.default_rng(1)
    fields = size.rows([(2, "random"), (4, "random"), (2, "greedy")])
    tables = size(256, 8)
    peers = {"Our PettingZoo environment": partial(turn_by_turn, rl.env(2, "contest"), rng)}
    if installed("pygame"):  # which `connect_four` imports
        from pettingzoo.classic import connect_four_v3

        peers["PettingZoo `connect_four`"] = partial(turn_by_turn, connect_four_v3.env(), rng)
    if installed("pgx"):
        peers["Pgx `backgammon`"] = PgxBatches(tables, "backgammon")
    found = rates(size, *peers.values(), *(Batches(tables, *field, rng) for field in fields))
    for (players, opponents), ours in zip(fields, found[len(peers) :], strict=True):
        what = f"Steps a second of the vector environment, against {players - 1} `{opponents}`"
        for peer, theirs in zip(peers, found, strict=False):
            yield Ratio(what, ours, peer, theirs)
