"""The C engine beside the Python engine, in the same random playouts of four seats under `classic`.

Usage: python benchmarks/speed_c_engine.py      with the wheel installed, whose engine is compiled
"""

import ctypes
import json
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from random import Random

from speed_engine import rates, wind_city

from windcity_arena import Game, load_ruleset
from windcity_arena.game import game as engine_module

HERE = Path(__file__).parent
ENGINE_FOLDER = HERE.parent / "windcity_arena/starters/files/engine"
GAMES = 200


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        library = f"{scratch}/engine.so"
        flags = ["-O2", "-shared", "-fPIC", "-fno-semantic-interposition", f"-I{ENGINE_FOLDER}"]
        subprocess.run(["cc", *flags, "-o", library, HERE / "speed_c_engine.c"], check=True)
        c = ctypes.CDLL(library)
    c.wc_rules_read.restype = c.wc_game_new.restype = ctypes.c_void_p
    c.play_at_random.restype = ctypes.c_long
    ruleset = load_ruleset()
    rules = ctypes.c_void_p(
        c.wc_rules_read(json.dumps({"players": 4, "ruleset": ruleset.as_dict()}).encode())
    )
    game = ctypes.c_void_p(c.wc_game_new(rules))
    width = ruleset.board.width
    cells = [row * width + column for seed in range(GAMES) for column, row in Game(4, seed).first_stations]
    in_c = partial(c.play_at_random, game, GAMES, (ctypes.c_int * len(cells))(*cells), len(cells) // GAMES)

    rng = Random(1)
    c_rate, python_rate = rates(in_c, partial(wind_city, rng.random))
    kind = "plain" if engine_module.__file__.endswith(".py") else "compiled"
    print(f"C: {c_rate:,.0f} decisions a CPU second ({in_c() / GAMES:.0f} a game)")
    length = sum(wind_city(rng.random) for _ in range(GAMES)) / GAMES
    print(f"Python, {kind}: {python_rate:,.0f} ({length:.0f} a game)")
    print(f"Ratio: {c_rate / python_rate:.1f}")


if __name__ == "__main__":
    main()
