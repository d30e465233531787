"""The server's machine and settings change, and the organiser and the teams are told."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from windcity_arena.starters import starter_files

UNKNOWN = "command: [frobnicate, bot.frob]\n"


def zipped(files):
    from windcity_arena.audit import zipped

    return b"".join(zipped(files.items()))


@pytest.mark.slow
@pytest.mark.needs("node")
def test_an_upload_in_a_lost_language_waits_and_costs_nothing(new_server, tmp_path):
    (tools := tmp_path / "tools").mkdir()
    server = new_server(entries_a_day=2).create()
    server.start(env=os.environ | {"PATH": f"{tools}{os.pathsep}{Path(sys.executable).parent}"})
    assert "Languages     Python\n" in server.log
    team, entry = server.team("Gale"), zipped(starter_files("js", "gale"))
    assert "starters/js.zip" not in team.get("enter").text
    assert team.get("starters/js.zip").status_code == 404

    receipt = team.upload(entry, "gale.zip").json()["id"]
    waiting = server.until(lambda: (found := team.api(f"entries/{receipt}").json())["report"] and found)
    assert waiting["status"] == "queued"
    assert "'node' at present" in waiting["report"]
    assert "nstall" not in waiting["report"]
    assert "Waits for the organiser" in team.get("me").text
    server.until(lambda: "nodejs" in server.organiser.get("organiser").text)
    assert team.get("healthz").json() == {"status": "degraded"}

    unknown = team.verdict(team.upload(zipped({"bot.yaml": UNKNOWN.encode(), "bot.frob": b"1"}), "frob.zip"))
    assert unknown["status"] == "refused"
    assert "does not have the program 'frobnicate'" in unknown["report"]
    later = team.enter(server.bot("later"))

    (tools / "node").symlink_to(shutil.which("node"))
    server.until(lambda: team.api(f"entries/{receipt}").json()["status"] == "accepted")
    assert server.season.state().find("Gale").current.sha256 == later["sha256"]
    assert "starters/js.zip" in team.get("enter").text


@pytest.mark.slow
def test_a_lower_limit_is_told_to_the_team_and_the_organiser_while_the_ladder_is_paused(new_server):
    server = new_server().create().start()
    hog = server.team("Hog")
    entry = hog.enter(server.bot("hog", "hoard = b'x' * 110_000_000"))
    head = server.season.state().head

    def asked():
        page = server.organiser.post("organiser/settings", **{"limits.memory": "100MB"}).text
        return "no longer passes its check" in page and page

    assert "Hog" in server.until(asked)
    assert server.season.state().head == head

    settings = server.folder / "season.yaml"
    before = settings.read_text()
    settings.write_text(f"{before}limits: {{memory: 100MB}}\nbatch_size: 3\n")
    page = server.until(lambda: "sits out" in (text := server.organiser.get("organiser").text) and text)
    assert "memory" in page
    assert "batch_size" in page
    assert "Hog sits out" in server.log

    own = hog.get("me").text
    assert "Fault: memory" in own
    assert "Accepted" not in own
    assert "cannot play" in hog.get(f"entries/{entry['id']}").text
    public = server.visitor().get("team?name=Hog").text
    assert "sits out" in public
    assert "printed-by-hog" not in public

    server.organiser.post("organiser/season", action="close")
    settings.write_text(before)
    server.until(lambda: "sits out" not in hog.get("me").text)
    assert "Traceback" not in server.log
