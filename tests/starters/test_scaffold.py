"""`init` and `new` give something that works at once, and never overwrite."""

import json
import os

import pytest

from windcity_arena.game import arena_config, load_ruleset
from windcity_arena.tournament import read_config


def test_a_new_arena_runs_at_once(arena):
    arena("init")
    arena("run", "configs/tournament.yaml", "--no-report")
    assert {row["bot"]: row["forfeits"] for row in arena.standings("results/tournament")} == {
        "starter": 0,
        "greedy": 0,
        "random": 0,
    }
    config = read_config(arena.folder / "configs/tournament.yaml")
    assert (config.ruleset.name, config.same_deals, config.limits.game_idle) == (
        load_ruleset().name,
        True,
        30,
    )
    assert arena_config(arena.folder / "bots") == config.path


def test_init_keeps_what_is_there_and_adds_no_bot_to_a_contest(arena):
    config = arena.write("configs/tournament.yaml", "bots: [mine, greedy]")
    arena.bot("mine", "pass")
    assert "Kept" in arena("init").stdout
    assert config.read_text() == "bots: [mine, greedy]"
    assert [path.name for path in (arena.folder / "bots").iterdir()] == ["mine.py"]
    assert arena_config(arena.folder) is None


@pytest.mark.slow
@pytest.mark.parametrize("name", ["json", "2 Fast-bot"])
def test_a_new_bot_passes_check_by_its_name(arena, name):
    arena("new", name)
    found = json.loads(arena("check", name, "--json").stdout)
    warnings = [warning for warning in found["warnings"] if "The check took over" not in warning]
    assert (found["bot"], found["faults"], warnings) == (name, [], [])


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("Mine", "exists already"),
        ("greedy", "a built-in bot"),
        ("human", "a person's seat"),
        ("../up", "cannot name an entry"),
        ("bot", "cannot name an entry"),
        ("nul", "cannot name an entry"),
    ],
)
def test_new_refuses_a_name_that_is_taken_or_unsafe(arena, name, words):
    arena.bot("mine", "pass")
    before = sorted(arena.folder.rglob("*"))
    assert words in arena("new", name, status=2).stderr
    assert sorted(arena.folder.rglob("*")) == before


def test_new_writes_a_folder_for_another_language_even_without_its_compiler(arena):
    done = arena("new", "gale.cpp", "--language", "C++", env=os.environ | {"PATH": str(arena.folder)})
    assert "bot.cpp" in done.stdout
    assert "'c++' is not on PATH" in done.stderr
    assert os.listdir(arena.folder / "bots") == ["gale"]
    assert (arena.folder / "bots/gale/windcity_engine.h").is_file()
    assert "exists already" in arena("new", "Gale", "--language", "go", status=2).stderr


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--language", "rsut"], "Did you mean 'rust'"),
        (["--language", "java", "--search"], "cpp, rust or go"),
    ],
)
def test_new_refuses_a_starter_that_there_is_not(arena, flags, words):
    assert words in arena("new", "gale", *flags, status=2).stderr
    assert not (arena.folder / "bots").exists()
