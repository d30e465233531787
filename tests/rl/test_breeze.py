"""The round trip: train in the environment, then play as a folder bot."""

import json
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from windcity_arena import Game
from windcity_arena.builtin.random_bot import RandomBot

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "bots" / "breeze"


def load(folder):
    return runpy.run_path(str(folder / "bot.py"))["Breeze"]


def wins(play, bot, players, games, ruleset=None):
    won = 0
    for seed in range(games):
        seat = seed % players
        classes = [bot if n == seat else RandomBot for n in range(players)]
        won += play(Game(players, seed, ruleset), classes, seed).result.places[seat] == 1
    return won


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_breeze_beats_random_play_from_any_working_folder(players, play, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert wins(play, load(FOLDER), players, 10) >= 8


def test_its_weights_play_another_ruleset(play, other_ruleset):
    assert wins(play, load(FOLDER), 3, 12, other_ruleset) >= 8


@pytest.mark.slow
def test_a_short_training_from_nothing_gives_a_bot_that_beats_random_play(play, tmp_path):
    for name in ("bot.py", "train.py"):
        shutil.copy(FOLDER / name, tmp_path)
    subprocess.run([sys.executable, tmp_path / "train.py", "--games", "60"], check=True)
    assert json.loads((tmp_path / "weights.json").read_text())["plan"][0] < 0  # it spares its own houses
    assert wins(play, load(tmp_path), 2, 20) >= 17


def test_the_code_in_the_manual_runs(play):
    page = (ROOT / "docs/author/rl.md").read_text(encoding="utf-8")
    names = {}
    for block in page.split("```python\n")[1:]:
        exec(block.split("```")[0], names)
    assert names["env"].game.result is not None
    assert play(Game(2, "manual"), [names["Cautious"], names["windcity_bots"]()["first"]]).result is not None


def test_it_loads_its_weights_in_the_sandbox_and_plays_as_it_does_outside(play, tmp_path):
    log = tmp_path / "game.jsonl"
    command = ["play", FOLDER, FOLDER, "--seed", "round trip", "--log", log, "--isolation", "sandbox"]
    subprocess.run([sys.executable, "-m", "windcity_arena", *command], cwd=tmp_path, check=True)
    lines = [json.loads(line) for line in log.read_text(encoding="utf-8").splitlines()]
    assert lines[1:] == play(Game(2, "round trip"), [load(FOLDER)] * 2).events
