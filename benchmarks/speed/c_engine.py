"""The C engine and the Python engine, in the same random playouts of four seats under `classic`."""

import ctypes
import json
import subprocess
from functools import partial
from pathlib import Path
from random import Random

from benchmarks.measuring import ROOT, Ratio, rates
from benchmarks.speed.engine import wind_city
from windcity_arena import Game, load_ruleset

ENGINE_FOLDER = ROOT / "windcity_arena/starters/files/engine"
GAMES = 200


def playouts(size):
    library, source = Path("engine.so").absolute(), Path(__file__).with_suffix(".c")
    flags = ["-O2", "-shared", "-fPIC", "-fno-semantic-interposition", f"-I{ENGINE_FOLDER}"]
    subprocess.run(["cc", *flags, "-o", library, source], check=True)
    c = ctypes.CDLL(str(library))
    c.wc_rules_read.restype = c.wc_game_new.restype = ctypes.c_void_p
    c.play_at_random.restype = ctypes.c_long
    ruleset = load_ruleset("classic")
    rules = ctypes.c_void_p(
        c.wc_rules_read(json.dumps({"players": 4, "ruleset": ruleset.as_dict()}).encode())
    )
    game = ctypes.c_void_p(c.wc_game_new(rules))
    width = ruleset.board.width
    cells = [
        row * width + column for seed in range(GAMES) for column, row in Game(4, seed, ruleset).first_stations
    ]
    in_c = partial(c.play_at_random, game, GAMES, (ctypes.c_int * len(cells))(*cells), len(cells) // GAMES)

    ours, theirs = rates(size, in_c, partial(wind_city, Random(1).random))
    yield Ratio("Decisions a second of the C engine", ours, "The Python engine", theirs)
