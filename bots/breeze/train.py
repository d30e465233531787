"""Trains Breeze from zero weights by self-play with REINFORCE: python bots/breeze/train.py"""

import argparse
import json
from collections import defaultdict
from pathlib import Path

import numpy as np
from bot import WEIGHTS, features

from windcity_arena import load_ruleset, rl

BATCH = 10
RATE = 0.15


def play(env, weights, rng):
    """Plays a game, and returns for each kind of decision the direction that favours the winners' actions."""
    env.reset(seed=int(rng.integers(2**32)))
    taken = {agent: defaultdict(float) for agent in env.agents}
    gradient = defaultdict(float)
    for agent in env.agent_iter():
        observation, reward, over, _, _ = env.last()
        if over:
            # The rewards of a game add up to zero, so they need no baseline.
            for kind, direction in taken[agent].items():
                gradient[kind] += reward * direction
            env.step(None)
            continue
        kind, actions, rows = features(env.encoding, observation)
        merits = rows @ weights.setdefault(kind, np.zeros(rows.shape[1]))
        chances = np.exp(merits - merits.max())
        chances /= chances.sum()
        choice = rng.choice(len(actions), p=chances)
        taken[agent][kind] += rows[choice] - chances @ rows
        env.step(actions[choice])
    return gradient


def train(games, seed):
    rng = np.random.default_rng(seed)
    # Equal players soon learn to stall, and long games teach no more than short ones.
    short = {**load_ruleset().as_dict(), "max_turns": 30}
    envs = [rl.env(players=players, ruleset=short) for players in (2, 2, 2, 3, 4)]
    weights, squares = {}, defaultdict(float)
    for step in range(1, games // BATCH + 1):
        batch = [play(envs[game % len(envs)], weights, rng) for game in range(BATCH)]
        for kind in weights:
            # RMSProp: rare decisions and small features learn as fast as common and large ones.
            gradient = sum(game[kind] for game in batch)
            squares[kind] += (gradient**2 - squares[kind]) / min(step, 20)
            weights[kind] += RATE * gradient / (np.sqrt(squares[kind]) + 1e-3)
    return weights


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    if arguments.games < BATCH or arguments.seed < 0:
        parser.error(f"give at least {BATCH} games, and a seed of 0 or more")
    trained = train(arguments.games, arguments.seed)
    # Adding 0 turns -0.0, which comes and goes with the machine, into 0.0.
    lines = [f'  "{kind}": {json.dumps((trained[kind].round(3) + 0).tolist())}' for kind in sorted(trained)]
    arguments.out.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
    print(f"Wrote {arguments.out}")
