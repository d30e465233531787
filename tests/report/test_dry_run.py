"""`run --dry-run`. How near its time comes is for the benchmark `dry-run`."""

import json

import pytest

from windcity_arena import load_results

CONFIGS = {
    "a site": {"report": True, "deals": 8, "table_size": 3},
    "packed halving": {"format": "halving", "games": 60, "deals": None, "table_size": 2, "store": "packed"},
    "a benchmark": {"format": "benchmark", "references": ["greedy"], "deals": 2, "compress": True},
}


@pytest.mark.parametrize("name", CONFIGS)
def test_it_counts_the_games_comes_near_the_disk_and_writes_nothing(arena, name):
    arena.bot("loud", "def plan(self, view, options):\n    print('x' * 200)\n    return options[0]")
    bots = ["loud", "random", {"name": "other", "bot": "random"}]
    config = arena.config(bots, isolation="none", **CONFIGS[name])
    before = sorted(arena.folder.rglob("*"))
    estimate = json.loads(arena("run", config, "--dry-run", "--json", "--workers", 1).stdout)
    assert sorted(arena.folder.rglob("*")) == before
    arena("run", config, "--out", "out", "--workers", 1)
    size = sum(path.stat().st_size for path in (arena.folder / "out").rglob("*") if path.is_file())
    assert estimate["games"] == len(load_results(arena.folder / "out").games)
    assert size / 2 < estimate["bytes"] < size * 2


def test_a_sleeper_counts_for_the_time_that_it_takes(arena):
    arena.bot("sleeper", "def __init__(self):\n    time.sleep(0.05)", "import time")
    config = arena.config(["sleeper", "random"], deals=100_000)
    estimate = json.loads(arena("run", config, "--dry-run", "--json", "--workers", 2).stdout)
    assert estimate["seconds"] > 200_000 * 0.04 / 2
