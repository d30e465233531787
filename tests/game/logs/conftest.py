"""Logs to read: stored examples, and games of random bots."""

import random
from pathlib import Path

import pytest

from windcity_arena import Game
from windcity_arena.builtin import RandomBot
from windcity_arena.game import encode_log, parse_log
from windcity_arena.results import read_log

LOGS = Path(__file__).parents[2] / "data" / "logs"


@pytest.fixture(scope="session")
def example_log():
    return lambda name: read_log(LOGS / f"{name}.jsonl")


@pytest.fixture(scope="session")
def random_log():
    """A game of random bots. The first seat to be asked a decision of the kind `fault_at` crashes."""

    def play(seed, bots=("ann", "bob", "cy"), ruleset=None, fault_at=None):
        game, bot = Game(len(bots), seed, ruleset), RandomBot()
        bot.rng = random.Random(seed)
        while decision := game.decision:
            if decision.kind == fault_at and not any(game.faults):
                game.forfeit("crash")
            else:
                game.apply(getattr(bot, decision.kind)(game.view(decision.seat), decision.options))
        return parse_log(encode_log(game, bots), "log")

    return play
