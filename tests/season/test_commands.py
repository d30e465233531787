"""The command line. It is called in this process, since starting one costs more than most commands."""

import json
import re
import shutil
import signal
from pathlib import Path

import pytest
from click.testing import CliRunner

from windcity_arena.cli import main
from windcity_arena.season import Season

STORED_HEAD = "ccf94261bee3343e6c2ffef9baf9abbefdf479ab23cb4a4c3a32d1900d8e82d1"


@pytest.fixture
def windcity(tmp_path, monkeypatch):
    def call(*arguments, status=0):
        done = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert done.exit_code == status, done.output
        return json.loads(done.stdout) if "--json" in arguments else done.output

    monkeypatch.chdir(tmp_path)
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    yield call
    for number, handler in handlers.items():
        signal.signal(number, handler)


def test_from_init_to_the_final(windcity, bots):
    Path("s.yaml").write_text("house: [random]\nbatch: 6\nfinal: {format: knockout, deals: 1}\n")
    commitment = windcity("season", "init", "new", "--config", "s.yaml").partition("Commitment: ")[2][:64]
    assert Path("new/season.yaml").read_text() == Path("s.yaml").read_text()
    assert "too few bots" in windcity("season", "play", "new", "--batches", 1, status=2)
    assert "version 1 of Gale" in windcity("season", "enter", "new", bots["gale-one"], "--team", "Gale")
    Path("broken.py").write_text("def (")
    assert "Version 1 plays on" in windcity("season", "enter", "new", "broken.py", "--team", "gale", status=1)
    assert "no such file" in windcity("season", "enter", "new", "absent.py", "--team", "gale", status=2)
    shown = windcity("season", "play", "new", "--batches", 2, "--workers", 2)
    assert "Batch 2: 6 games. Gale leads" in shown
    assert re.search(r"^ *1 +Gale", shown, re.M)
    assert re.search(r"^ *random +house", shown, re.M)
    assert "season is open" in windcity("season", "final", "new", status=2)
    windcity("season", "close", "new")
    assert "needs two teams" in windcity("season", "final", "new", status=2)
    assert "closed at" in windcity("season", "enter", "new", bots["gale-two"], "--team", "Gale", status=2)
    assert "after the close" in windcity("season", "play", "new", status=2)
    assert "hash of line 1" in windcity("verify", "new", "--commitment", commitment)


@pytest.mark.slow
def test_the_other_commands_take_a_seasons_folder(windcity, ended_season):
    folder = ended_season.folder
    written = (folder / "leaderboard.json").read_text()
    (folder / "leaderboard.json").unlink()
    assert "is missing" in windcity("verify", folder, status=1)
    assert windcity("leaderboard", folder, "--json") == json.loads(written)
    assert "=Mistral <b>" in windcity("leaderboard", folder)
    shutil.rmtree(folder / "report")
    assert "index.html" in windcity("report", folder)
    assert "28 games played the same" in windcity("reproduce", folder, "--workers", 1, "--no-sandbox")
    assert "identical" in windcity("screen", folder, "--json")
    assert "Gale is struck" in windcity("strike", folder, "gale", "--why", "Copied")
    assert "Ruling: Gale is struck" in windcity("verify", folder)


def test_feedback_has_only_the_teams_own_output(windcity, ended):
    windcity("feedback", ended, "--out", "out")
    text = b"".join(path.read_bytes() for path in Path("out/Gale").rglob("*") if path.is_file())
    assert b"gale-one" in text
    assert b"gale-two" in text
    assert b"mistral-one" not in text
    assert "Version 1 is rated" in Path("out/Gale/index.html").read_text()


def test_versions_pauses_and_withdrawals(windcity, season):
    rows = windcity("season", "versions", season.folder, "gale", "--use", 1, "--json")["versions"]
    assert [row["current"] for row in rows] == [True, False]
    assert "1 (current)" in windcity("season", "versions", season.folder, "gale")
    windcity("season", "pause", season.folder)
    assert "paused" in windcity("season", "play", season.folder, "--batches", 1, status=2)
    windcity("season", "resume", season.folder)
    windcity("season", "withdraw", season.folder, "gale")
    assert "Withdrawn: " in (season.folder / "report" / "index.html").read_text()
    windcity("season", "export", season.folder, "public")
    assert "Not checked: the entries' files" in windcity("verify", "public")


def test_a_stored_season_opens_whole(windcity):
    """It was made by release 1.1.0, and is never made again. It lacks its site and its secret."""
    folder = Path(__file__).parents[1] / "data" / "season-1.1.0"
    assert "OK: " in windcity("verify", folder, "--commitment", STORED_HEAD)
    season = Season(shutil.copytree(folder, "copy"))
    assert season.leaderboard() == json.loads((folder / "leaderboard.json").read_text())
    kinds = {json.loads(line)["kind"] for line in (folder / "journal.jsonl").read_text().splitlines()}
    assert len(kinds) == 12
    windcity("report", "copy")
    assert "won the final" in Path("copy/report/index.html").read_text()
    assert "played the same" in windcity("reproduce", "copy/batches/000001", "--workers", 1, "--no-sandbox")


def test_the_finals_site_cannot_be_given_the_bots_output(windcity, ended_season):
    assert "part of a season" in windcity("report", ended_season.folder / "final", "--bot-output", status=2)
    windcity("report", ended_season.folder / "final", "--workers", 1)
