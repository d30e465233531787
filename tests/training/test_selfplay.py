"""The trainer plays by the C engine, and has its own copy of the net, which must agree with `expert`'s."""

import importlib
import sys
from argparse import Namespace
from pathlib import Path

import numpy as np
import pytest

from windcity_arena import load_ruleset
from windcity_arena.builtin import expert
from windcity_arena.builtin.valuation import Company, value
from windcity_arena.game.board import HOUSE, OWNER, board_for
from windcity_arena.game.events import DRAW, PLACE
from windcity_arena.game.position import Position

pytestmark = [pytest.mark.needs("cc"), pytest.mark.slow]


@pytest.fixture(scope="module")
def trainer():
    folder = str(Path(__file__).parents[2] / "training")
    sys.path.insert(0, folder)
    yield importlib.import_module("train_expert")
    sys.path.remove(folder)


def as_position(sample, board):
    squares, seats = sample["squares"][: len(board.cells)].tolist(), range(board.players)
    homes = [
        tuple(cell for cell, square in enumerate(squares) if square & (HOUSE | OWNER) == HOUSE + seat)
        for seat in seats
    ]
    position = Position(board, squares, homes, *(sample[key][seats].tolist() for key in ("money", "ruined")))
    position.stone, position.bank, position.mover = (int(sample[key]) for key in ("stone", "bank", "mover"))
    position.turn = board.max_turns - int(sample["turns_left"])
    position.phase = PLACE if sample["unplaced"].any() else DRAW
    return position


@pytest.mark.parametrize("players", [2, 3, 4, 5])
@pytest.mark.parametrize(
    ("name", "company"),
    [
        ("standard", Company()),
        ("standard", Company(favourite=1)),
        ("standard", Company(casual=True)),
        ("contest", Company()),
    ],
)
def test_the_trainer_values_its_positions_as_expert_does(trainer, name, company, players):
    ruleset = load_ruleset(name)
    net = f"{name}-casual.npz" if company.casual else f"{name}.npz"
    weights = trainer.stored_weights(Path(expert.__file__).with_name(net), ruleset.board.width)
    games = trainer.SelfPlay(ruleset, players, guesses=4, hedge=0.5)
    games.match.casual[:] = [company != Company() and seat != company.favourite for seat in range(5)]
    samples, theirs = games.play(weights, players), np.zeros(5, np.float32)
    assert len(samples) >= games.match.turns > 5
    assert sum(games.match.points[:players]) == pytest.approx(players / 2)
    for number, sample in enumerate(samples):
        games.library.value_of(weights.ctypes.data, samples[number:].ctypes.data, theirs.ctypes.data)
        ours = value(as_position(sample, board_for(ruleset, players)), company)
        assert ours == pytest.approx(theirs[:players], abs=0.005)


def test_training_is_seeded_and_changes_the_weights(trainer, tmp_path):
    def train(name):
        settings = {"rate": 0.002, "trace": 0.7, "guesses": 1, "hedge": 0, "seed": 5, "start": None}
        settings |= {"sparring": 0.5, "casual": False, "steps": 10}
        trainer.train(Namespace(ruleset="standard", out=tmp_path / name, **settings))
        return trainer.stored_weights(tmp_path / name, 13)

    first = train("first.npz")
    assert (first == train("again.npz")).all()
    assert trainer.tables(first, 13)["home"].any()  # it starts at zero


def test_a_ruleset_that_the_net_has_no_room_for_is_refused(trainer):
    with pytest.raises(SystemExit, match="Keep `standard`'s"):
        trainer.SelfPlay(load_ruleset(load_ruleset().as_dict() | {"max_turns": 500}), 2, 1, 0)
