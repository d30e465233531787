"""`init` and `new` give something that works at once, and never overwrite."""

import json

import pytest


def test_a_new_arena_runs_at_once(arena):
    arena("init")
    arena("run", "configs/tournament.yaml", "--no-report")
    assert {row["bot"]: row["forfeits"] for row in arena.standings("results/tournament")} == {
        "starter": 0,
        "greedy": 0,
        "random": 0,
    }


def test_init_keeps_what_is_there_and_adds_no_bot_to_a_contest(arena):
    config = arena.write("configs/tournament.yaml", "bots: [mine, greedy]")
    arena.bot("mine", "pass")
    assert "Kept" in arena("init").stdout
    assert config.read_text() == "bots: [mine, greedy]"
    assert [path.name for path in (arena.folder / "bots").iterdir()] == ["mine.py"]


@pytest.mark.parametrize("name", ["json", "2 Fast-bot"])
def test_a_new_bot_passes_check_by_its_name(arena, name):
    arena("new", name)
    found = json.loads(arena("check", name, "--json").stdout)
    assert (found["bot"], found["faults"], found["warnings"]) == (name, [], [])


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
