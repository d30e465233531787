"""Compiles selfplay.c and calls it. It needs a C compiler as `cc`."""

import ctypes
import subprocess
import tempfile
from ctypes import c_float, c_int, c_int64, c_ubyte, c_uint64, c_void_p
from functools import cache
from pathlib import Path

import numpy as np

from windcity_arena import Cell, Ruleset
from windcity_arena.builtin.danger import danger_of
from windcity_arena.game import board_for
from windcity_arena.game.chance import deal_lap, deal_stations

MOST_SAMPLES = 260  # of one game: 200 turns and 60 houses
ENDS = ("north", "last_player", "turn_limit")


class Card(ctypes.Structure):
    _fields_ = (("count", c_int), ("actions", c_int * 4 * 5))


class Match(ctypes.Structure):
    """As in selfplay.c."""

    _fields_ = (
        *[(name, c_int) for name in ("players", "strips", "max_beach", "guesses")],
        ("insures", c_int * 5),
        ("wary", c_int * 5),
        ("casual", c_int * 5),
        ("hedge", c_float * 5),
        ("explore", c_float),
        ("lambda_", c_float),
        ("insight", c_float),
        ("threat", c_float * 12 * 14),
        ("deck", Card * 25),
        ("reach", c_ubyte * 252 * 20),
        ("stations", c_ubyte * 5),
        ("cards", c_ubyte * 200),
        *[(name, c_int) for name in ("turns", "end", "bankruptcies", "policies", "turns_at_sea", "duplexes")],
        ("scores", c_int * 5),
        ("points", c_float * 5),
        ("choice_count", c_int),
        ("choices", c_int * 2 * 4096),
    )


@cache
def library() -> ctypes.CDLL:
    with tempfile.TemporaryDirectory() as folder:
        flags = [
            "-O3",
            "-march=native",
            "-fno-math-errno",
            "-funsafe-math-optimizations",
            "-ffinite-math-only",
        ]
        source, built = Path(__file__).with_suffix(".c"), f"{folder}/selfplay"
        # Linked apart, or the flags would change floating point for the whole process.
        subprocess.run(["cc", *flags, "-fPIC", "-c", source, "-o", f"{built}.o"], check=True)
        subprocess.run(["cc", "-shared", f"{built}.o", "-o", f"{built}.so", "-lm"], check=True)
        loaded = ctypes.CDLL(f"{built}.so")
    loaded.play.argtypes = [c_void_p, c_void_p, c_uint64, c_void_p]
    loaded.gradient.argtypes = [c_void_p, c_void_p, c_void_p, ctypes.POINTER(c_int64), c_int]
    loaded.gradient.restype = c_float
    loaded.value_of.argtypes = [c_void_p, c_void_p, c_void_p]
    return loaded


def new_samples(count: int) -> np.ndarray:
    return np.zeros((count, library().sample_size()), np.uint8)


class SelfPlay:
    """Games at one table size, under a ruleset that differs from `classic` only in its 25 cards."""

    def __init__(self, ruleset: Ruleset, players: int, guesses: int, explore: float = 0, lambda_: float = 0):
        self.board = board = board_for(ruleset, players)
        self.match = match = Match(players, board.strips, board.max_beach, guesses, (1,) * 5)
        match.explore, match.lambda_ = explore, lambda_
        self._numbers = {card: number for number, card in enumerate(board.cards)}
        for card, table in zip(match.deck, board.cards.values(), strict=True):
            card.count = len(table.moves)
            for number, move in enumerate(table.moves):
                card.actions[number][:] = move.east, move.north, move.steps, move.price
        for north in range(-4, 8):  # the first and last rows stand for all that are further, and stay 0
            threat = danger_of(ruleset).threat
            match.threat[north + 5][:] = [threat(Cell(0, 0), Cell(east, north)) for east in range(12)]
        for row in range(board.rows):
            match.reach[row][: board.outside] = board.reach(row * board.width)

    def play(self, weights: np.ndarray, seed: int, samples: np.ndarray) -> int:
        """Plays the deal of `Game(seed=seed)`, fills `match` and the first `samples`, and says how many."""
        match, board = self.match, self.board
        match.stations[: board.strips + 1] = deal_stations(str(seed), board)
        match.cards[:] = [self._numbers[card] for lap in range(8) for card in deal_lap(str(seed), lap, board)]
        return library().play(weights.ctypes.data, ctypes.addressof(match), seed, samples.ctypes.data)


def gradient(weights: np.ndarray, into: np.ndarray, samples: np.ndarray, picks: np.ndarray) -> float:
    """Fills `into` with the gradient over `samples[picks]`, and gives their mean squared error."""
    pointer = picks.ctypes.data_as(ctypes.POINTER(c_int64))
    return library().gradient(weights.ctypes.data, into.ctypes.data, samples.ctypes.data, pointer, len(picks))
