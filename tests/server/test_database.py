"""A database that a release wrote opens in every later one."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

SAMPLE = Path(__file__).parents[1] / "data" / "server-1.1.0.sql"
CHECK_MIGRATIONS = """
import pathlib
from django.core.management import call_command
from windcity_arena.server.database import open_database
from windcity_arena.server.folders import Folders
open_database(Folders(pathlib.Path()))
call_command("makemigrations", "--check", "--dry-run")
"""


def with_database(server, script):
    (server.folder / "server").mkdir()
    with closing(sqlite3.connect(server.folder / "server/server.sqlite3")) as database:
        database.executescript(script)
    return server


@pytest.mark.slow
def test_the_first_releases_accounts_reports_and_queue_still_work(new_server, arena):
    server = with_database(new_server().create(), SAMPLE.read_text(encoding="utf-8"))
    arena.write("contest/queue/00000000000000b2/gale.py", server.bot("gale"))
    team, organiser = server.start().visitor("wc_sample"), server.visitor()
    assert team.api("entries/00000000000000a1").json()["report"] == "Refused: it has a fault.\n"
    entered = server.until(lambda: server.season.state().find("Zoë & co"))
    assert entered.current.entered.isoformat() == "2026-12-01T13:00:00+00:00"
    organiser.post("sign-in/sample-link")
    assert "abcd-efgh-jkmn" in organiser.get("organiser").text

    other_browser = server.visitor()
    other_browser.session.cookies.update(organiser.session.cookies)
    assert other_browser.get("organiser").status_code == 200
    organiser.post("sign-out", action="everywhere")
    assert other_browser.get("organiser").status_code == 303


def test_a_later_releases_database_is_refused(new_server, arena):
    later = (
        "INSERT INTO django_migrations (app, name, applied) VALUES ('server', '9999_later', '2999-01-01');"
    )
    with_database(new_server().create(), SAMPLE.read_text(encoding="utf-8") + later)
    assert "a later release wrote this" in arena("invite", "contest", "Gale", status=2).stderr


def test_every_change_of_the_models_has_its_migration(arena):
    subprocess.run([sys.executable, "-c", CHECK_MIGRATIONS], cwd=arena.folder, check=True)
