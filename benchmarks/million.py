"""Really plays a million games, verifies them and builds their site.

Usage: python benchmarks/million.py FOLDER [GAMES]

FOLDER needs 2 GB. The bots are two of `random` under the contest rules, without isolation, so the figures are
the arena's own cost.
"""

import sys
from pathlib import Path

from speed_scale import cost, size, write_config


def main() -> None:
    home, games = Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 1_000_000
    home.mkdir(parents=True)
    config, out = write_config(home / "million.yaml", games, 2, ruleset="contest"), home / "out"
    print(f"| {games:,} games | Minutes | CPU minutes | Of those, the organiser's | Its memory |")
    print("|---|--:|--:|--:|--:|")
    for name, *arguments in (["run", config, "--out", out], ["verify", out], ["report", out]):
        seconds, cpu, memory, own_cpu = cost(name, *arguments)
        minutes = " | ".join(f"{each / 60:.1f}" for each in (seconds, cpu, own_cpu))
        print(f"| `{name}` | {minutes} | {memory / 1e6:.0f} MB |", flush=True)
    for name in ("games", "output", "report"):
        files = [path for path in (out / name).rglob("*") if path.is_file()]
        print(f"{name}/: {size(iter(files)) / 1e6:,.0f} MB in {len(files):,} files")
    print(f"games.csv: {size(out.glob('games.csv')) / 1e6:,.0f} MB")


if __name__ == "__main__":
    main()
