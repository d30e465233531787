"""The vector environment beside our PettingZoo environment and PettingZoo's `connect_four`.

Usage: python benchmarks/speed_rl.py

Every contender builds an observation and a mask at each step, and takes a random action that the mask allows.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from speed_engine import Row, rates

from windcity_arena import rl

TABLES = 256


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

    def __init__(self, players: int, opponents: str, rng: np.random.Generator) -> None:
        self.envs, self.rng = rl.vector_env(TABLES, players, "contest", opponents=opponents), rng
        self.observation, _ = self.envs.reset(seed=0)
        for _ in range(60):  # until the tables are no longer all at the same stage
            self()

    def __call__(self) -> int:
        mask = self.observation["action_mask"]
        allowed, counts = np.flatnonzero(mask.view(bool)), mask.sum(1, dtype=np.int16)
        picks = counts.cumsum() - 1 - (self.rng.random(TABLES) * counts).astype(int)
        self.observation, _, ended, _, _ = self.envs.step(allowed[picks] % mask.shape[1])
        return TABLES - int(ended.sum())


def environments() -> Iterator[Row]:
    from pettingzoo.classic import connect_four_v3

    rng = np.random.default_rng(1)
    fields = [(2, "random"), (4, "random"), (2, "greedy")]
    theirs, single, *batched = rates(
        partial(turn_by_turn, connect_four_v3.env(), rng),
        partial(turn_by_turn, rl.env(2, "contest"), rng),
        *(Batches(players, opponents, rng) for players, opponents in fields),
    )
    for (players, opponents), ours in zip(fields, batched, strict=True):
        what = f"Steps a second of the vector environment, against {players - 1} `{opponents}`"
        yield what, ours, "PettingZoo `connect_four`", theirs, ""
        if (players, opponents) == fields[0]:
            yield what, ours, "Our PettingZoo environment", single, ""


if __name__ == "__main__":
    for what, ours, peer, theirs, _ in environments():
        print(f"| {what} | {ours:,.0f} | {peer} | {theirs:,.0f} | {ours / theirs:.2f} |")
