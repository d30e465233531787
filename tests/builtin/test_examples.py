"""The example entries in `bots/`, loaded as the arena loads them."""

import sys
import tomllib
from pathlib import Path

import pytest

from windcity_arena.builtin import Greedy, RandomBot
from windcity_arena.sdk import BOT_GROUP, FILE_MODULE, load_bots

BOTS = Path(__file__).parents[2] / "bots"
PACKAGE = BOTS / "package-example"
PROJECT = tomllib.loads((PACKAGE / "pyproject.toml").read_text(encoding="utf-8"))["project"]
PLUGINS = {
    "thrifty": ("file", str(BOTS / "thrifty.py")),
    "careful": ("file", str(BOTS / "careful.py")),
    "surveyor": ("folder", str(BOTS / "surveyor")),
    "northerly": ("installed", PROJECT["entry-points"][BOT_GROUP]["northerly"]),
}


@pytest.fixture(params=PLUGINS)
def example(request, monkeypatch):
    # Loading is meant for a process of its own, so put back what it changes.
    monkeypatch.syspath_prepend(PACKAGE)
    monkeypatch.chdir(BOTS)
    bots = load_bots(*PLUGINS[request.param])
    for module in (FILE_MODULE, "bot", "utils", "windcity_northerly"):
        sys.modules.pop(module, None)
    assert list(bots) == [request.param]
    return bots[request.param]


def test_an_example_plays_legally_at_any_table(play, example, ruleset):
    for players in (2, 3, 4, 5):
        game = play([example, Greedy, RandomBot, example, example][:players], "example", ruleset)
        assert game.events[-1]["type"] == "result"


def test_an_example_beats_random(share, example):
    assert share(example, RandomBot, players=2, deals=10) >= 0.7
