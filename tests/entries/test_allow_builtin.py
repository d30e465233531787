"""A hand-in may build only on the built-in bots that `allow_builtin` lists."""

import hashlib
import json
from dataclasses import replace

import pytest
from click.testing import CliRunner

from windcity_arena import load_ruleset
from windcity_arena.base import Limits
from windcity_arena.cli import main
from windcity_arena.cli.entry_terms import entry_terms
from windcity_arena.entries import EntryStore, checking, enter
from windcity_arena.referee import Terms
from windcity_arena.starters import CONFIG, init_arena

pytestmark = pytest.mark.sandbox

TERMS = Terms(load_ruleset("contest"), Limits(), "sandbox", 2, (2,), ("random", "greedy"))
TOP = "from windcity_arena import Bot, builtin\nfrom windcity_arena.builtin import Expert, Greedy, Search\n"
IN_PLAN = "class Mine(Bot):\n    def plan(self, view, options):\n        {}\n        return options[0]\n"
SUBCLASS = "class Mine(Expert): pass\n"
CAUGHT = """class Mine(Bot):
    def build(self, view, options):
        try:
            return Search().build(view, options)
        except BaseException:
            return options[0]
"""


@pytest.fixture
def hand_in(arena, monkeypatch):
    monkeypatch.setattr(checking, "_ENOUGH", 1)

    def run(code, team="Gale", known=(), **terms):
        source = arena.write("gale.py", TOP + code)
        return enter(source, team, EntryStore(arena.folder / "store"), replace(TERMS, **terms), known=known)

    return run


@pytest.mark.parametrize(
    ("code", "name"),
    [
        (SUBCLASS, "expert"),
        ("class Mine(Search):\n    def __init__(self): pass\n", "search"),
        ("helper = Search()\nclass Mine(Bot): pass\n", "search"),
        ("class Mine(Greedy):\n    rollouts = 1\n    _choose = Search._choose\n", "search"),
        (CAUGHT, "search"),
        (IN_PLAN.format("from windcity_arena.builtin.valuation import value; value(view)"), "expert"),
        (IN_PLAN.format("open(builtin.__path__[0] + '/expert/contest.npz', 'rb')"), "expert"),
    ],
    ids=["subclass", "own __init__", "at import", "one method", "late and caught", "valuation", "net's file"],
)
def test_any_use_of_a_stronger_bot_is_refused_with_the_cure(hand_in, code, name):
    verdict = hand_in(code)
    assert not verdict.accepted
    assert f"add `{name}` to `allow_builtin`" in verdict.why


def test_an_import_and_an_allowed_bot_are_harmless(hand_in):
    assert hand_in("import windcity_arena.builtin.valuation\nclass Mine(Greedy): pass\n").accepted
    assert "allows no built-in bot" in hand_in("class Mine(Greedy): pass\n", allow_builtin=()).why
    quick = "class Mine(Search):\n    def __init__(self): super().__init__(rollouts=1)\n"
    assert hand_in(quick, allow_builtin=("search",)).accepted


def test_an_accepted_entry_and_its_teams_name_stay_exempt(hand_in):
    assert "taken by a built-in bot" in hand_in(SUBCLASS, "Expert").why
    assert hand_in(SUBCLASS, "Expert", [hashlib.sha256((TOP + SUBCLASS).encode()).hexdigest()]).accepted


def test_check_fails_under_a_config_and_only_warns_without_one(arena, monkeypatch):
    arena.write("gale.py", TOP + IN_PLAN.format("Search()"))
    arena.config(["random", "greedy"])
    monkeypatch.chdir(arena.folder)
    monkeypatch.setattr(checking, "_STEERED_GAMES", 0)
    command = ["check", "gale.py", "--table-size", "2", "--json"]
    [fault] = json.loads(CliRunner().invoke(main, [*command, "--config", "cup.yaml"]).stdout)["faults"]
    assert (fault["reason"], fault["decision"], fault["line"]) == ("builtin", "plan", 5)
    alone = json.loads(CliRunner().invoke(main, command).stdout)
    assert alone["ok"]
    assert "It builds on the built-in bot `search`. A contest refuses that" in alone["warnings"][0]


def test_without_a_config_an_intake_has_the_arenas_rule(arena, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    init_arena(arena.folder)
    arena.write(CONFIG, "bots: [../bots]\nallow_builtin: [search]")
    assert entry_terms(arena.folder, None, False)[0].allow_builtin == ("search",)


@pytest.mark.slow
def test_intake_and_a_season_refuse_by_default(arena):
    source = arena.write("class/gale.py", TOP + SUBCLASS)
    assert "`allow_builtin`" in arena("intake", "class", "--workers", 1, status=1).stdout
    assert not (arena.folder / "bots/.refused").stat().st_mode & 0o077
    arena("season", "init", "cup")
    assert "`allow_builtin`" in arena("season", "enter", "cup", source, "--team", "Gale", status=1).text
