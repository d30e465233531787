"""`windcity team`, against a real server."""

import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from windcity_arena.cli import main

NOTING = "def plan(self, view, options):\n        self.note('my-note')\n        return options[0]"
WITHOUT_EXTRAS = """
import sys
sys.modules.update(dict.fromkeys(["django", "django_ace", "uvicorn", "a2wsgi", "limits", "cachetools"]))
from windcity_arena.cli import main
main()
"""


@pytest.fixture
def run(server, arena, monkeypatch):
    """Runs a command as the team, in this process."""
    monkeypatch.chdir(arena.folder)

    def run_(team, *arguments, status=0, **environment):
        environment = {"WINDCITY_URL": server.address, "WINDCITY_TOKEN": team.token} | environment
        done = CliRunner().invoke(main, list(map(str, arguments)), env=environment, catch_exceptions=False)
        assert done.exit_code == status, done.output
        return json.loads(done.stdout) if "--json" in arguments else done.output

    return run_


def test_status_needs_no_extra(server):
    command = [sys.executable, "-c", WITHOUT_EXTRAS, "team", "status", "--json", "--to", server.address]
    status = json.loads(
        subprocess.check_output(command, env=os.environ | {"WINDCITY_TOKEN": server.ann.token})
    )
    [row] = [row for row in server.season.standings() if row["bot"] == "Ann"]
    assert row["rank"]
    assert [status[key] for key in ("team", "rank", "version", "uploads_left")] == ["Ann", row["rank"], 1, 3]


def test_games_are_filtered_and_fetched_with_the_teams_own_output(server, run, arena):
    played = server.season.games("Ann", limit=1000)

    def listed(*options):
        return [game["id"] for game in run(server.ann, "team", "games", "--json", *options)["games"]]

    assert listed() == listed("--version", 1) == [game.key for game in played]
    assert listed("--lost") == [game.key for game in played if game.places[game.bots.index("Ann")] > 1]
    assert listed("--rival", server.rival.name) == [
        game.key for game in played if server.rival.name in game.bots
    ]
    assert listed("--limit", 1) == [played[0].key]
    for game in run(server.ann, "team", "games", "--rival", server.rival.name, "--out", "got", "--json")[
        "games"
    ]:
        assert json.loads((arena.folder / game["log"]).read_text().partition("\n")[0])["bots"] == game["bots"]
        assert (arena.folder / game["output"]).read_text() == "printed-by-ann\n"
    assert "printed-by-rival" not in "".join(path.read_text() for path in arena.folder.glob("got/*"))


def test_a_replay_offers_its_log(server, arena):
    spectator = server.visitor()
    assert f'href="/{server.replay}/log"' in spectator.get(server.replay).text
    _, batch, game = server.replay.split("/")
    lines = spectator.get(f"{server.replay}/log").text.splitlines()
    assert list(map(json.loads, lines)) == server.season.read_log(int(batch), game)


@pytest.mark.slow
def test_a_trial_is_fetched_for_the_tools_and_then_made_current(server, run, arena):
    team = server.team()
    arena.write("gale.py", server.bot("gale", NOTING))
    challenge = run(
        team, "team", "challenge", "dice", "--bot", "gale.py", "--games", 2, "--out", ".", "--json"
    )
    assert challenge["games"] == 2
    assert challenge["points"] == sum(game["points"] for game in challenge["results"]) / 2
    assert run(team, "team", "status", "--json")["version"] is None
    log = challenge["results"][1]["log"]
    assert "my-note" in run(team, "replay", log)
    assert run(team, "review", log, "--samples", 2, "--workers", 1, "--json")["seat"] == 1
    assert "for seat 1" in arena("debug", log, "--bot", "gale.py").text
    assert "It is now the current version" in run(team, "team", "use", challenge["id"])

    arena.write("other.py", server.bot("other"))
    uploaded = run(team, "submit", "other.py", "--to", server.address, "--json")
    assert uploaded == team.api(f"entries/{uploaded['id']}").json()
    assert (uploaded["version"], uploaded["current"]) == (2, True)
    assert "Version 1 took" in run(team, "team", "challenge", "v2", "--version", 1, "--games", 1)
    assert run(team, "team", "use", 1, "--json")["version"] == 1
    assert server.season.state().find(team.name).current.number == 1
    assert team.api(f"entries/{uploaded['id']}").json()["current"] is False
    server.season.withdraw(team.name)


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["status", "--to", " "], 2, "set WINDCITY_URL"),
        (["use", "9"], 2, "Ann has no version 9"),
        (["use", "latest"], 2, "is no version"),
        (["use", "0" * 16], 2, "no such challenge"),
        (["games", "--rival", "nobody"], 2, "There is no team 'nobody'"),
        (["games", "--version", "9"], 2, "Ann has no version 9"),
        (["games", "--out", "broken.py"], 2, "Give --out a folder"),
        (["challenge", "nobody"], 2, "There is no rival 'nobody'"),
        (["challenge", "dice", "--bot", "broken.py", "--version", "1"], 2, "either --version or --bot"),
        (["challenge", "dice", "--bot", "broken.py"], 1, 'File "broken.py", line 1'),
    ],
)
def test_a_slip_is_named(server, run, arena, arguments, status, words):
    arena.write("broken.py", "1 / 0")
    assert words in run(server.ann, "team", *arguments, status=status)
