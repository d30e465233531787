"""Breeze plays a linear policy that train.py learned in the reinforcement learning environment."""

import json
from pathlib import Path

import numpy as np

from windcity_arena.rl import PolicyBot

WEIGHTS = Path(__file__).with_name("weights.json")


def features(encoding, observation):
    """The kind of decision, its legal actions, and a row of numbers for each of them.

    No number depends on the size of the board or the table, so one set of weights plays any game.
    """
    parts = encoding.split(observation["observation"])
    kind = encoding.kinds[parts["decision"].argmax()]
    actions = np.flatnonzero(observation["action_mask"])
    if kind in ("plan", "order"):
        own_loss, rival_loss, earned, price, buys, north, ends = parts["outcomes"][
            actions - encoding.first_plan
        ].T
        lead = np.tanh(parts["score"][0] - parts["score"][1:].max())
        ruin = price > parts["money"][0] + earned
        rival_loss = rival_loss / (encoding.players - 1)
        columns = [own_loss, rival_loss, 4 * earned, 4 * price, buys, ruin, 4 * north * lead, ends * lead]
        return kind, actions, np.stack(columns, axis=1)

    marks = dict(zip(encoding.marks, parts["board"][encoding.players :], strict=True))
    row, column = np.divmod(actions[actions != encoding.done], encoding.width)
    stone_row = marks["stone"].argmax() // encoding.width
    columns = [
        np.ones(len(row)),
        row == encoding.ruleset.board.sea_rows,
        2 * row / encoding.rows,
        2 * abs(row - stone_row) / encoding.rows,
        marks["premium"][row, column],
        marks["reach"][row, column],
        np.full(len(row), min(parts["money"][0], 2)),
    ]
    rows = np.zeros((len(actions), len(columns)))  # `done` comes last, and keeps its zeros
    rows[: len(row)] = np.stack(columns, axis=1)
    return kind, actions, rows


class Breeze(PolicyBot):
    def __init__(self):
        # Relative to this file: in a tournament the working folder is somewhere else.
        self.weights = json.loads(WEIGHTS.read_text(encoding="utf-8"))

    def act(self, observation):
        kind, actions, rows = features(self.encoding, observation)
        # Rounded, so that a machine's last digit does not choose between equal actions.
        return actions[(rows @ self.weights[kind]).round(6).argmax()]
