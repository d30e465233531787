"""Which ruleset a name, a config or a working folder means."""

import json
from pathlib import Path

import pytest

from windcity_arena import InputError, load_ruleset
from windcity_arena.base import Node
from windcity_arena.game.arena import MARKER, MARKER_TEXT
from windcity_arena.game.ruleset_reader import ruleset_setting
from windcity_arena.tournament import resolve_terms

OWN = json.dumps({**load_ruleset().as_dict(), "name": "own"})


@pytest.fixture
def here(arena, monkeypatch):
    monkeypatch.chdir(arena.folder)
    return arena


def chosen(config=None, ruleset=None):
    return resolve_terms(config and Path(config), print, ruleset=ruleset, isolation="none").ruleset.name


@pytest.mark.parametrize("typed", ["contest", "Contest", " CONTEST "])
def test_contest_is_built_in_however_it_is_typed(here, typed):
    assert load_ruleset(typed).name == chosen(ruleset=typed) == "contest"


def test_a_users_own_file_comes_first_but_builtin_and_the_default_are_ours(here):
    here.write("contest", OWN)
    here.write("classic", OWN)
    assert load_ruleset("contest").name == chosen(ruleset="contest") == "own"
    assert load_ruleset("classic").name == chosen(ruleset="classic") == "own"
    assert load_ruleset("builtin:classic").name == chosen(ruleset="Builtin:Classic") == "classic"
    here.write("standard", OWN)
    assert load_ruleset().name == chosen() == "standard"
    assert ruleset_setting(Node("contest", "cup.yaml"), Path("elsewhere")).name == "contest"


def test_a_folder_named_contest_hides_nothing(here):
    here.write("contest/cup.yaml", "")
    assert load_ruleset("contest").name == chosen(ruleset="contest") == "contest"


def test_an_unknown_ruleset_is_refused_with_the_names(here):
    with pytest.raises(InputError, match=r"--ruleset: there is no file 'contets'. Give `standard`, `cl"):
        chosen(ruleset="contets")


def test_only_a_marked_arena_supplies_its_ruleset(here, monkeypatch):
    here.write("configs/rules.yaml", OWN)
    here.write("configs/tournament.yaml", "\ufeffRuleset: rules.yaml\r\nbots: 7\r\nunknown: key\r\n")
    assert chosen() == "standard"
    here.write(MARKER, MARKER_TEXT)
    assert chosen() == "own"
    assert chosen(ruleset="contest") == "contest"
    assert chosen(config=here.config(["random", "greedy"])) == "standard"
    assert chosen(config="cup.yaml", ruleset="contest") == "contest"
    monkeypatch.chdir("configs")
    assert chosen() == "own"
    here.write("configs/tournament.yaml", "bots: [random]\n")
    assert chosen() == "standard"


def test_a_broken_or_missing_config_is_never_passed_over_in_silence(here, capsys):
    here.write(MARKER, MARKER_TEXT)
    assert chosen() == load_ruleset().name
    assert "tournament.yaml is gone" in capsys.readouterr().out
    here.write("configs/tournament.yaml", "name: cup\nruleset: lost.yaml\n")
    with pytest.raises(InputError, match=r"tournament.yaml, line 2: .*lost.yaml.*this arena's terms"):
        chosen()
    assert chosen(ruleset="classic") == "classic"


def test_play_in_a_new_arena_uses_the_default_ruleset(arena):
    arena("init")
    arena("play", "random", "random", "--isolation", "none", "--log", "game.jsonl")
    header = json.loads((arena.folder / "game.jsonl").read_text().splitlines()[0])
    assert header["ruleset"] == load_ruleset().as_dict()
