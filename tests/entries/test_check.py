"""`check` meets every decision, and says where each fault is and how to bring it back."""

import json
import os
import shlex

import pytest
from click.testing import CliRunner

from windcity_arena.cli import main
from windcity_arena.entries import checking
from windcity_arena.game import KINDS


@pytest.fixture
def check(arena):
    def run(*arguments, status=0):
        env = os.environ | {"TMPDIR": str(arena.folder)}
        return json.loads(arena("check", *arguments, "--json", status=status, env=env).stdout)

    return run


@pytest.mark.slow
def test_a_bot_with_only_defaults_is_led_through_every_decision_and_table(arena, monkeypatch):
    arena.bot("idle", "pass")
    monkeypatch.chdir(arena.folder)
    monkeypatch.setattr(checking, "DEALS", {"random": 5, "greedy": 5})
    monkeypatch.setattr(checking, "PATIENCE", 3600)  # or a busy machine would play fewer games
    found = json.loads(CliRunner().invoke(main, ["check", "idle", "--json"]).stdout)
    assert all(found["decisions"][kind] for kind in KINDS)
    assert (found["ok"], found["repeatable"], found["table_sizes"]) == (True, True, [2, 3, 4, 5])
    greedy, random = found["strength"]  # it met no other rival, and no larger table, often enough
    assert random["points"] > 0.5 > greedy["points"]
    assert (greedy["games"], random["games"]) == (10, 10)
    assert greedy["interval"][0] <= greedy["points"] < greedy["interval"][1]
    assert 0 < found["headroom"]["memory"]["used"] < found["headroom"]["memory"]["limit"] == 512


@pytest.mark.parametrize(
    ("kind", "line", "reason"),
    [
        ("build", "return options[99]", "crash"),
        ("renew", "return [(0, 0)]", "illegal"),
        ("order", "return None", "illegal"),
        ("plan", "while True: pass", "timeout"),
    ],
)
@pytest.mark.slow
def test_a_fault_comes_with_its_line_and_a_command_that_brings_it_back(arena, check, kind, line, reason):
    arena.bot("my bot", f"def {kind}(self, view, options):\n    {line}")
    config = arena.config(["my bot", "random"], limits={"move": 0.2, "bank": 0})
    [fault] = check("my bot", "--config", config, status=1)["faults"]
    assert (fault["reason"], fault["decision"], fault["file"]) == (reason, kind, "bots/my bot.py")
    assert fault["line"] == (6 if reason == "crash" else 5)  # where it raised, else where the method starts
    again = arena(*shlex.split(fault["command"])[1:]).text
    assert reason in again
    assert f"`{kind}`" in again


def test_a_bot_that_cannot_load_is_a_fault_at_its_line(arena, check):
    arena.bot("broken", "pass", top="import no_such_library")
    found = check("broken", status=1)
    [fault] = found["faults"]
    assert "A one-file bot" in found["warnings"][0]
    assert (fault["decision"], fault["line"]) == ("start-up", 2)


@pytest.mark.slow
def test_unrepeatable_play_a_misspelt_method_and_little_headroom_are_warnings(arena, check):
    body = """
        def __init__(self):
            self.ballast = b"x" * 80 * 2**20

        def place(self, view, options):
            return secrets.choice(options)

        def insurre(self, view, options):
            return self.cheapest(options)

        def cheapest(self, options):
            return options[:1]
    """
    arena.bot("sloppy", body, "import secrets")
    found = check("sloppy", "--config", arena.config(["sloppy", "random"], limits={"memory": 128}))
    assert (found["repeatable"], found["misspelt"]) == (False, {"insurre": "insure"})
    assert any("little headroom: memory" in warning for warning in found["warnings"])


@pytest.mark.slow
def test_a_configs_entrant_is_checked_with_its_options(arena, check):
    arena.bot("picky", "def __init__(self, depth=1):\n    assert depth < 3, 'too deep'")
    config = arena.config([{"name": "deep", "bot": "picky", "options": {"depth": 3}}, "random"])
    [fault] = check("deep", "--config", config, status=1)["faults"]
    assert "too deep" in fault["detail"]
    assert "too deep" in arena(*shlex.split(fault["command"])[1:]).text


@pytest.mark.slow
def test_play_that_depends_on_addresses_and_a_hidden_file_are_warnings(arena, check):
    arena.write("bots/hid/.weights", "1")
    source = """
        from windcity_arena import Bot

        open(".weights").read()

        class Hid(Bot):
            def place(self, view, options):
                return options[(id(Bot) >> 12) % len(options)]
    """
    arena.write("bots/hid/bot.py", source)
    found = check("hid")
    assert found["repeatable"] is False
    assert any("`.weights`" in warning for warning in found["warnings"])


@pytest.mark.slow
def test_idle_time_and_a_profile_are_reported_under_another_ruleset(arena, monkeypatch):
    arena.write(
        "bots/dozer/slow.py", "def churn():\n    total = 0\n    for n in range(40_000):\n        total += n"
    )
    source = """
        import time
        import slow
        from windcity_arena import Bot

        class Dozer(Bot):
            def __init__(self):
                self.rested = False

            def plan(self, view, options):
                assert view.ruleset.name == "contest"
                slow.churn()
                if not self.rested:
                    self.rested = not time.sleep(0.03)
                return options[0]
    """
    arena.write("bots/dozer/bot.py", source)
    config = arena.config(["dozer", "random"], limits={"game_idle": 20})
    options = "--config", config, "--ruleset", "contest", "--profile", "--json"
    monkeypatch.chdir(arena.folder)
    dozer = json.loads(CliRunner().invoke(main, ["check", "dozer", *map(str, options)]).stdout)
    assert dozer["ok"]
    assert dozer["headroom"]["game_idle"] == {"used": dozer["idle"], "limit": 20}
    assert dozer["idle"] > 0.02

    functions = {function["name"]: function for function in dozer["profile"]["functions"]}
    assert next(name for name, function in functions.items() if function["file"]) == "churn"
    assert functions["time.sleep"]["calls"] == dozer["profile"]["games"]
    churn, plan = functions["churn"], functions["Dozer.plan"]
    assert (churn["file"].endswith("bots/dozer/slow.py"), churn["line"]) == (True, 1)
    assert churn["calls"] == plan["calls"] > 0
    assert plan["own_seconds"] < churn["own_seconds"] < plan["total_seconds"]


@pytest.mark.parametrize(
    ("options", "sizes", "ok"),
    [((), [2, 3, 4, 5], False), (("--config", "cup.yaml"), [2], True), (("--table-size", "3"), [3], False)],
)
def test_the_table_sizes_are_the_options_or_the_configs_or_all(arena, monkeypatch, options, sizes, ok):
    arena.bot("duel", "def place(self, view, options):\n    assert view.players == 2\n    return options[0]")
    arena.config(["random", "greedy"], table_size=2)
    monkeypatch.chdir(arena.folder)
    monkeypatch.setattr(checking, "_STEERED_GAMES", 0)
    found = json.loads(
        CliRunner().invoke(main, ["check", "duel", "--ruleset", "contest", "--json", *options]).stdout
    )
    assert (found["ok"], found["table_sizes"], found["ruleset"]) == (ok, sizes, "contest")
    assert found["table_size"] == (sizes[0] if options else None)
    assert found["strength"] == []  # a test's check plays too few games to say anything
