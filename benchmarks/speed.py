"""The arena beside its peers, measured in one run. `make bench` installs the compiled engine and runs this.

python benchmarks/speed.py [PART...]
"""

import platform
import sys

import speed_arena
import speed_engine
import speed_rl
import speed_scale
import speed_seats

from windcity_arena.execution import default_workers
from windcity_arena.lab.doctor import engine_build

PARTS = {
    "engine": speed_engine.playouts,
    "playout": speed_engine.quick_player,
    "rl": speed_rl.environments,
    "copy": speed_engine.copies,
    "game": speed_arena.one_game,
    "protocol": speed_seats.protocol,
    "libraries": speed_seats.libraries,
    "workers": speed_arena.two_workers,
    "help": speed_arena.start_up,
    "logs": speed_scale.logs,
    "large": speed_scale.large,
    "ratings": speed_scale.ratings,
}


def main() -> None:
    chosen = sys.argv[1:] or list(PARTS)
    if not set(chosen) <= set(PARTS):
        sys.exit(f"Choose parts from: {', '.join(PARTS)}.")
    print(f"Python {platform.python_version()}, {default_workers()} cores, {engine_build()} engine\n")
    print("| Measure | Ours | Beside | Theirs | Ours / theirs |\n|---|--:|---|--:|--:|")
    for name in chosen:
        for measure, ours, peer, theirs, unit in PARTS[name]():
            cells = measure, figure(ours, unit), peer, figure(theirs, unit), f"{ours / theirs:.2f}"
            print("|", " | ".join(cells), "|", flush=True)


def figure(value: float, unit: str) -> str:
    return f"{value:,.{0 if value >= 100 else 1}f} {unit}".strip()


if __name__ == "__main__":
    main()
