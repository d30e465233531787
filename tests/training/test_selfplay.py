"""The trainer has its own copy of the rules and of the net, in C. Both must agree with the package's."""

import importlib
import sys
from argparse import Namespace
from itertools import takewhile
from pathlib import Path

import numpy as np
import pytest

from windcity_arena import Game, load_ruleset
from windcity_arena.builtin import expert
from windcity_arena.builtin.valuation import Company, value
from windcity_arena.game import TYPES, Replay

pytestmark = pytest.mark.needs("cc")


@pytest.fixture(scope="module")
def trainer():
    folder = str(Path(__file__).parents[2] / "training")
    sys.path.insert(0, folder)
    yield importlib.import_module("train_expert")
    sys.path.remove(folder)


def replayed(match, ruleset, seed):
    """The engine's game with the trainer's choices. The engine makes forced choices without asking."""
    game = Game(match.players, seed, ruleset)
    choices = [(TYPES[kind], what) for kind, what in match.choices[: match.choice_count]]
    while decision := game.decision:
        made = sum(
            len(line["cells"]) if "cells" in line else line["type"] not in ("draw", "settle")
            for line in game.events
        )
        kind, what = choices[made]
        if decision.kind in ("insure", "renew"):
            run = [cell for _, cell in takewhile(lambda c: c[0] == decision.kind, choices[made:])]
            game.apply([cell for cell in decision.options if cell.row * 12 + cell.column in run])
        elif kind in ("plan", "move"):
            game.apply([int(digit) for digit in str(what)])
        else:
            game.apply((what % 12, what // 12))
    return game


@pytest.mark.parametrize("players", [2, 3, 4, 5])
@pytest.mark.parametrize(
    ("name", "company"),
    [
        ("classic", Company()),
        ("contest", Company()),
        ("classic", Company(favourite=1)),
        ("contest", Company(casual=True)),
    ],
)
@pytest.mark.slow
def test_the_trainer_plays_by_the_rules_and_values_as_expert_does(trainer, name, company, players):
    ruleset = load_ruleset(name)
    net = f"{name}-casual.npz" if company.casual else f"{name}.npz"
    weights = trainer.first_weights(None, Path(expert.__file__).with_name(net))
    games, samples = trainer.SelfPlay(ruleset, players, guesses=4), trainer.new_samples(trainer.MOST_SAMPLES)
    games.match.casual[:] = [company != Company() and seat != company.favourite for seat in range(5)]
    games.match.insight = 0 if company.casual else trainer.INSIGHT
    for seed in range(1 if name == "classic" else 3):
        count, match = games.play(weights, seed, samples), games.match
        game = replayed(match, ruleset, seed)
        assert (game.turn, game.scores) == (match.turns, match.scores[:players])

        table, theirs = Replay(ruleset, players, game.first_stations), np.zeros(5, np.float32)
        for line in game.events:
            if line["type"] == "draw":
                sample = samples[count - match.turns + table.turn]
                trainer.library().value_of(weights.ctypes.data, sample.ctypes.data, theirs.ctypes.data)
                assert value(table.view(0), company) == pytest.approx(theirs[:players], abs=0.005)
            table.record(line)
        assert value(game) == pytest.approx(match.points[:players], abs=1e-6)


@pytest.mark.slow
def test_training_is_seeded_and_changes_the_weights(trainer, tmp_path):
    def train(name, steps):
        settings = {"rate": 0.002, "trace": 0.7, "guesses": 1, "hedge": 0, "seed": 5, "start": None}
        settings |= {"sparring": 0.5, "casual": False}
        trainer.train(Namespace(ruleset="contest", out=tmp_path / name, steps=steps, **settings))
        return trainer.first_weights(None, tmp_path / name)

    first = train("first.npz", 10)
    assert (first == train("again.npz", 10)).all()
    assert trainer.tables(first)["home"].any()  # it starts at zero
