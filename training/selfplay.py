"""Compiles selfplay.c and calls it. It needs a C compiler as `cc`."""

import ctypes
import json
import math
import subprocess
import tempfile
from ctypes import c_char_p, c_float, c_int, c_uint64, c_void_p
from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np

from windcity_arena import Cell, Ruleset, load_ruleset
from windcity_arena.builtin.danger import danger_of

MOST_SAMPLES = 261  # of one game: the start, 60 houses and 200 turns
TURN_LIMIT = 3  # WC_TURN_LIMIT
FLAGS = "-O3 -march=native -fno-math-errno -funsafe-math-optimizations -ffinite-math-only -fPIC"


@cache
def library(width: int) -> ctypes.CDLL:
    source, engine = Path(__file__).with_suffix(".c"), files("windcity_arena") / "starters/files/engine"
    with tempfile.TemporaryDirectory() as folder:
        built = f"{folder}/selfplay"
        flags = [*FLAGS.split(), f"-DWIDTH={width}", f"-I{engine}"]
        # Linked in a step of its own, or the flags would change floating point for the whole process.
        subprocess.run(["cc", *flags, "-c", source, "-o", f"{built}.o"], check=True)
        subprocess.run(["cc", "-shared", f"{built}.o", "-o", f"{built}.so", "-lm"], check=True)
        loaded = ctypes.CDLL(f"{built}.so")
    loaded.wc_rules_read.argtypes, loaded.wc_rules_read.restype = [c_char_p], c_void_p
    loaded.play.argtypes = [c_void_p, c_void_p, c_uint64, c_void_p]
    loaded.gradient.argtypes, loaded.gradient.restype = [*[c_void_p] * 4, c_int], c_float
    loaded.value_of.argtypes = [c_void_p] * 3
    return loaded


def new_samples(width: int, count: int) -> np.ndarray:
    """An array of selfplay.c's `Sample`."""
    numbers = ("players", "rows", "inland", "turns_left", "stone", "mover", "bank", "favourite", "over")
    fields = [(name, "i4") for name in numbers]
    fields += [(name, "i4", 5) for name in ("money", "score", "ruined", "unplaced")]
    return np.zeros(count, [*fields, ("squares", "u1", 24 * width), ("target", "f4", 5)])


def new_match(width: int) -> ctypes.Structure:
    class Match(ctypes.Structure):
        """As in selfplay.c."""

        _fields_ = (
            ("rules", c_void_p),
            ("guesses", c_int),
            ("insures", c_int * 5),
            ("casual", c_int * 5),
            ("stride", c_int),
            *[(name, c_float) for name in ("hedge", "explore", "lambda_", "insight")],
            ("threat", c_float * width * 14),
            *[(name, c_int) for name in ("turns", "turns_at_sea", "end", "bankruptcies", "policies")],
            ("points", c_float * 5),
            ("luck", c_float * 5),
        )

    return Match()


def check_fit(ruleset: Ruleset) -> None:
    """The net's tables and the arrays in the C code are sized for the printed game."""
    board, printed = ruleset.board, load_ruleset()
    same = ("setups", "house_value", "max_turns")
    if (
        any(getattr(ruleset, key) != getattr(printed, key) for key in same)
        or (board.strip_rows, board.stations_per_part) != (4, 1)
        or board.sea_rows > 4
    ):
        raise SystemExit(
            f"The trainer cannot play {ruleset.name!r}. Keep `standard`'s {', '.join(same)}, strip_rows and "
            "stations_per_part, and use at most 4 sea_rows."
        )


class SelfPlay:
    """Games at one table size. Set up `match`, call `play`, and read the result from `match`."""

    def __init__(self, ruleset: Ruleset, players: int, guesses: int, hedge: float) -> None:
        check_fit(ruleset)
        width, danger = ruleset.board.width, danger_of(ruleset)
        self.players, self.library = players, library(width)
        self.samples = new_samples(width, MOST_SAMPLES)
        self.match = match = new_match(width)
        greeting = json.dumps({"players": players, "ruleset": ruleset.as_dict()})
        match.rules = self.library.wc_rules_read(greeting.encode())
        match.guesses, match.hedge, match.insures[:] = min(guesses, 25), hedge, [1] * 5
        sideways = [act.steps for card in ruleset.deck for act in card.actions if act.do in ("east", "west")]
        match.stride = math.gcd(width, *sideways)
        for north in range(-4, 8):  # the first and last rows stand for all that are further, and stay 0
            match.threat[north + 5][:] = [
                danger.threat(Cell(0, 0), Cell(east, north)) for east in range(width)
            ]

    def play(self, weights: np.ndarray, seed: int) -> np.ndarray:
        """The game's samples, which the next game overwrites."""
        match, samples = ctypes.addressof(self.match), self.samples.ctypes.data
        return self.samples[: self.library.play(weights.ctypes.data, match, seed, samples)]
