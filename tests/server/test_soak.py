"""A served contest goes through a seeded series of mishaps to its final, and no team pays for any of them.

Set SOAK_SEED to try another series.
"""

import inspect
import os
import random
import shutil
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import pytest

from windcity_arena.lab.languages import TINY_BOTS
from windcity_arena.season import entering, now
from windcity_arena.tournament import read_results

COMPILER = '#!/bin/sh\nexec {} "$@"\n'
STRICTER_COMPILER = '#!/bin/sh\ncase $1 in -O2) echo "error: too old" >&2; exit 1;; esac\nexec {} "$@"\n'


class Contest:
    """Each mishap is a generator: it breaks something, and mends it when it is resumed."""

    def __init__(self, server, home, monkeypatch):
        self.server, self.season, self.monkeypatch = server, server.season, monkeypatch
        self.tools, self.site, self.cache, self.temporary = folders = [
            home / name for name in ("tools", "site", "cache", "tmp")
        ]
        for folder in (*folders, self.site / "gusts", self.site / "gusts-1.0.dist-info"):
            folder.mkdir()
        (self.site / "gusts/__init__.py").write_text("")
        (self.site / "gusts-1.0.dist-info/RECORD").write_text("gusts/__init__.py,,\n")
        self.real = {name: shutil.which(name) for name in ("cc", "node")}
        self.install("cc", COMPILER)
        (self.tools / "node").symlink_to(self.real["node"])
        self.environment = os.environ | {
            "PATH": f"{self.tools}{os.pathsep}{Path(sys.executable).parent}",
            "PYTHONPATH": str(self.site),
            "WINDCITY_CACHE": str(self.cache),
            "TMPDIR": str(self.temporary),
        }
        server.start(env=self.environment)
        self.teams = {name: server.team(name) for name in ("C", "Node", "Needy", "Hog", "Plain")}
        uploads = {
            "C": ((TINY_BOTS / "gale.c").read_text(), "gale.c"),
            "Node": ((TINY_BOTS / "gale.js").read_text(), "gale.js"),
            "Needy": (server.bot("needy", "import gusts"),),
            "Hog": (server.bot("hog", "hoard = b'x' * 90_000_000"),),
            "Plain": (server.bot("plain"),),
        }
        for name, upload in [(name, self.teams[name].upload(*each)) for name, each in uploads.items()]:
            verdict = self.teams[name].verdict(upload)
            assert verdict["status"] == "accepted", verdict["report"]

    def install(self, name, script):
        (new := self.tools / "new").write_text(script.format(self.real[name]))
        new.chmod(0o755)
        new.rename(self.tools / name)

    def edit(self, old, new):
        path = self.server.folder / "season.yaml"
        (edited := path.with_name(".edited")).write_text(path.read_text().replace(old, new, 1))
        edited.rename(path)

    def current(self, team):
        return self.season.state().find(team).current

    def until_told(self, team, failure):
        """Waits for the journal's word on the team, and holds the pages to it."""
        self.server.until(lambda: self.season.state().failure(self.current(team)) == failure)
        assert ("sits out" in self.teams[team].get("me").text) == bool(failure)
        assert (f"<bdi>{team}</bdi> sits out" in self.server.organiser.get("organiser").text) == bool(failure)

    def health(self):
        return self.teams["Plain"].get("healthz").json()["status"]

    def during_a_batch(self, action):
        """Lets the ladder run, acts in mid-batch, and pauses it once a further batch has been played."""
        self.season.resume()
        self.server.until(lambda: self.season.state().running)
        before = self.season.state().batches
        next(action, None)
        self.server.until(lambda: self.season.state().batches > before)
        self.season.pause()

    def compiler_upgrade(self):
        self.install("cc", STRICTER_COMPILER)
        self.until_told("C", "check")
        yield
        self.install("cc", COMPILER)
        self.until_told("C", None)

    def lost_library(self):
        self.site.rename(aside := self.site.with_name("aside"))
        self.until_told("Needy", "check")
        yield
        aside.rename(self.site)
        self.until_told("Needy", None)

    def lower_memory(self):
        self.edit("batch:", "limits: {memory: 80MB}\nbatch:")
        self.until_told("Hog", "check")
        yield
        self.edit("limits: {memory: 80MB}\n", "")
        self.until_told("Hog", None)

    def lost_language(self):
        (self.tools / "node").unlink()
        team = self.teams["Node"]
        upload = team.upload((TINY_BOTS / "gale.js").read_text() + "// again\n", "gale.js")
        self.until_told("Node", "machine")
        self.server.until(lambda: team.api(f"entries/{upload.json()['id']}").json()["report"])
        yield
        (self.tools / "node").symlink_to(self.real["node"])
        assert team.verdict(upload)["sha256"] == self.current("Node").sha256

    def lost_copy(self):
        home = (self.server.folder / self.current("Plain").entrant.source).parent
        home.rename(aside := self.tools.with_name("copy"))
        self.until_told("Plain", "copy")
        yield
        aside.rename(home)

    def cleaned_cache(self):
        """As `find CACHE -type f -mtime +14 -delete` two weeks on, which spares only the records in use."""
        for path in list(self.cache.rglob("*")):
            if path.is_file() and path.name != "build.json":
                path.unlink(missing_ok=True)
        yield

    def wrong_clock(self):
        with self.monkeypatch.context() as patch:
            patch.setattr(entering, "now", lambda: now() + timedelta(days=1))
            early = self.server.arena.write("early.py", self.server.bot("early"))
            assert self.season.enter(early, "Plain").accepted
        assert self.teams["Plain"].enter(self.server.bot("late"))["current"]
        yield

    def misspelt_setting(self):
        self.edit("batch:", "bacth_size: 3\nbatch:")
        self.server.until(lambda: "bacth_size" in self.server.organiser.get("organiser").text)
        assert self.health() == "degraded"
        yield
        self.edit("bacth_size: 3\n", "")

    def kill_during_a_check(self):
        team = self.teams["Plain"]
        upload = team.upload(self.server.bot("killed"))
        self.server.until(lambda: list(self.temporary.glob("*/work/entry")))
        self.server.process.kill()
        self.server.process.wait()
        port = self.server.address.rstrip("/").rpartition(":")[2]
        self.server.start("--port", port, env=self.environment)
        assert team.verdict(upload)["status"] == "accepted"
        yield

    def two_exports(self):
        command = self.server.arena.argv("export", self.server.folder, target := self.tools.with_name("out"))
        both = [subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) for _ in "ab"]
        self.season.pause()
        assert sorted(process.wait() for process in both) == [0, 2]
        assert (target / "journal.jsonl").exists()
        self.season.resume()
        yield


MISHAPS = [method for method in vars(Contest).values() if inspect.isgeneratorfunction(method)]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*unknown key")
@pytest.mark.needs("cc", "node")
def test_a_contest_outlasts_a_series_of_mishaps(new_server, arena, tmp_path_factory, monkeypatch):
    server = new_server(entries_a_day=20).create()
    contest = Contest(server, tmp_path_factory.mktemp("machine"), monkeypatch)
    season, draw = contest.season, random.Random(int(os.environ.get("SOAK_SEED", 1)))

    # Each comes twice, to break and to mend, so that they overlap.
    series = [mishap(contest) for mishap in MISHAPS] * 2
    draw.shuffle(series)
    for mishap in series:
        print(mishap.__name__)
        contest.during_a_batch(mishap)
    server.until(lambda: contest.health() == "ok")

    # One is not mended, and the final waits for a ruling on it.
    team, mishap = draw.choice([("C", contest.compiler_upgrade), ("Needy", contest.lost_library)])
    contest.during_a_batch(mishap())
    server.organiser.post("organiser/season", action="final")
    server.until(lambda: "not every team can play" in server.organiser.get("organiser").text)
    assert season.state().final == "none"
    server.organiser.post("organiser/team", action="withdraw", team=team)
    server.organiser.post("organiser/season", action="final")
    server.until(lambda: season.state().final == "finished")
    server.stop()

    final = read_results(server.folder / "final")
    assert set(final.manifest.bots) == contest.teams.keys() - {team}
    ladder = season.games(limit=10**6)
    assert {bot for game in ladder for bot in game.bots} >= contest.teams.keys()
    assert [game for game in (*ladder, *final.games) if any(game.faults)] == []
    assert "as lost" not in arena("verify", server.folder).text
    assert [*contest.temporary.iterdir(), *server.folder.glob("entrants/.incoming-*")] == []
    assert "Traceback" not in server.log
