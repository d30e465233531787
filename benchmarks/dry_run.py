"""How near `run --dry-run` comes to the time and disk of the run itself.

Usage: python benchmarks/dry_run.py
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

FIELD = [{"name": f"bot{number}", "bot": "random" if number % 2 else "greedy"} for number in range(11)]
SLOW = {"bot": "search", "options": {"rollouts": 30}}
CONFIGS = {
    "Swiss, 4 seats": {"format": "swiss", "bots": FIELD, "deals": 5},
    "Halving with one slow bot, packed": {
        "format": "halving",
        "games": 300,
        "table_size": 2,
        "bots": [*FIELD, SLOW],
        "store": "packed",
        "report": False,
    },
    "Benchmark, 2 seats": {"format": "benchmark", "references": ["greedy"], "bots": FIELD, "deals": 15},
}


def main() -> None:
    print("| Tournament | Games | Time, estimated / real | Disk, estimated / real |\n|---|--:|--:|--:|")
    for name, config in CONFIGS.items():
        with tempfile.TemporaryDirectory() as home:
            Path(home, "cup.yaml").write_text(json.dumps(config))
            command = [sys.executable, "-m", "windcity_arena", "run", "cup.yaml", "--out", "out"]
            dry = subprocess.run([*command, "--dry-run", "--json"], cwd=home, capture_output=True, check=True)
            estimate, start = json.loads(dry.stdout), time.monotonic()
            subprocess.run(command, cwd=home, capture_output=True, check=True)
            seconds = time.monotonic() - start
            size = sum(path.stat().st_size for path in Path(home, "out").rglob("*") if path.is_file())
        ratios = f"{estimate['seconds'] / seconds:.2f} | {estimate['bytes'] / size:.2f}"
        print(f"| {name} | {estimate['games']:,} | {ratios} |", flush=True)


if __name__ == "__main__":
    main()
