"""A killed server, a full disk, an endless check, and a machine without a sandbox."""

import json
import os
import shutil
import signal
import socket
import subprocess
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
import yaml

from windcity_arena.base import hash_entry
from windcity_arena.entries import enter
from windcity_arena.season import Season, entering, final

SLEEPER = "import time\ntime.sleep(3600)\n"
RANDOM = "from windcity_arena.builtin.random_bot import RandomBot\nclass Entry(RandomBot): pass\n"
PATIENT = {"idle": "1h", "game_idle": "1h"}


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.slow
def test_an_upload_that_was_acknowledged_counts_after_a_kill_a_close_and_a_restore(new_server, arena):
    server = new_server().create().start()
    team = server.team()
    team.enter(server.bot("old"))
    family = psutil.Process(server.process.pid).children(recursive=True)
    for process in psutil.Process(server.process.pid).children():
        process.send_signal(signal.SIGSTOP)  # so that the next check cannot end
    upload = team.upload(server.bot("new"))
    assert upload.json()["status"] == "queued"
    arena("backup", "contest", "backup.tar.gz")
    server.process.kill()
    server.until(lambda: not any(map(is_alive, family)))
    (server.folder / "queue/never-acknowledged").mkdir()

    restored = new_server("restored")
    restored.folder.mkdir()
    subprocess.run(["tar", "-xf", "backup.tar.gz", "-C", "restored"], cwd=arena.folder, check=True)
    assert (arena.folder / "backup.tar.gz").stat().st_mode & 0o077 == 0
    for again in (server, restored):
        again.season.close()
        team.address = again.start().address
        assert team.verdict(upload)["status"] == "accepted"
        assert team.get("me").status_code == 200
        current = again.season.state().find(team.name).current
        assert current.number == 2
        assert current.entered == datetime.fromisoformat(upload.json()["received"]).astimezone(UTC)
        again.until(lambda: not any((again.folder / "queue").iterdir()))  # noqa: B023
        assert "sign-in/" not in again.organiser_link


@pytest.mark.slow
def test_a_backup_of_a_contest_with_games_verifies_and_plays_on(server, arena):
    arena("backup", server.folder, "backup.tar.gz")
    assert "exists already" in arena("backup", server.folder, "backup.tar.gz", status=2).stderr
    (arena.folder / "restored").mkdir()
    subprocess.run(["tar", "-xf", "backup.tar.gz", "-C", "restored"], cwd=arena.folder, check=True)
    season, before = Season(arena.folder / "restored"), server.season.state()
    assert season.state().head == before.head
    _, batch, game = server.replay.split("/")
    assert "printed-by-ann" in str(season.read_output(int(batch), game, "Ann"))
    season.resume()
    season.play(batches=1, workers=1)
    assert season.state().batches == before.batches + 1
    arena("verify", "restored", "--commitment", before.head, "--workers", "1")


@pytest.mark.slow
def test_one_teams_endless_check_holds_up_no_other(new_server):
    server = new_server(limits=PATIENT, entries_a_day=100).create().start()
    slow, other = server.team(), server.team()
    endless = [slow.upload(SLEEPER + "#" * number) for number in range(11)]
    assert [upload.status_code for upload in endless] == [202] * 10 + [429]
    other.enter(server.bot("other"))
    first, second, third = (slow.api(f"entries/{upload.json()['id']}").json() for upload in endless[:3])
    assert [(entry["status"], entry["place"]) for entry in (first, second, third)] == [
        ("queued", place) for place in range(3)
    ]
    assert "Being checked for" in server.organiser.get("organiser").text
    server.organiser.post("organiser/drop", upload=second["id"])
    assert "organiser took it out" in slow.verdict(endless[1])["report"]
    assert list(server.season.state().dropped) == [second["id"]]
    assert "is being served already" in server.arena("serve", "contest", "--port", "0", status=2).stderr


@pytest.mark.needs("unshare", "mount")
@pytest.mark.slow
@pytest.mark.parametrize("lacking", ["bytes", "inodes"])
def test_on_a_full_disk_uploads_are_refused_and_pages_stay_up(new_server, arena, lacking):
    private = ["unshare", "--map-root-user", "--mount"]
    if subprocess.run([*private, "true"]).returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "this user may not mount a small disk in a namespace of its own"
        )
    server = new_server().create()
    (disk := arena.folder / "disk").mkdir()
    script = 'mount -t tmpfs -o size=16m,nr_inodes=3000 none disk && cp -r contest disk && exec "$@"'
    serve = arena.argv("serve", "disk/contest", "--port", "0", "--workers", "1")
    server.start(command=[*private, "sh", "-c", script, "sh", *serve])
    team, filler = server.team(), Path(f"/proc/{server.process.pid}/root{disk}/filler")
    filler.mkdir()
    if lacking == "bytes":
        with pytest.raises(OSError, match="No space"):
            (filler / "large").write_bytes(bytes(17 * 2**20))
    else:
        for number in range(os.statvfs(filler).f_favail - 20):
            (filler / str(number)).touch()

    for answer in (team.upload(server.bot("small")), team.upload(bytes(5 * 2**20))):
        assert answer.status_code == 507
        assert "disk is full" in answer.json()["error"]
    assert server.visitor().post("sign-in", token=team.token).status_code in (303, 507)
    for route in ("", "rules", "games", "me", "api/leaderboard", "season.zip", "assets/style.css"):
        assert team.get(route).status_code == 200
    assert "The disk is full" in server.organiser.get("organiser").text
    assert team.get("healthz").json() == {"status": "degraded"}

    shutil.rmtree(filler)
    team.enter(server.bot("small"))
    assert "Traceback" not in server.log


@pytest.mark.slow
def test_without_a_sandbox_it_starts_only_if_the_season_allows_that(new_server, arena):
    env, server = os.environ | {"WINDCITY_LAUNCH": "fresh"}, new_server(isolation="auto").create()
    refused = arena("serve", "contest", "--port", "0", env=env, status=2).stderr
    assert "There is no sandbox here" in refused
    assert "write `isolation: process` in contest/season.yaml" in refused
    settings = server.folder / "season.yaml"
    settings.write_text(settings.read_text().replace("isolation: auto", "isolation: process"))
    team = server.start(env=env).team()
    team.enter(server.bot("free"))
    assert "Uploads run without the sandbox" in server.log
    assert "The organiser has turned it off" in team.get("rules").text


@pytest.mark.slow
def test_a_team_never_sees_the_output_of_a_house_bot_that_takes_its_name(new_server):
    server = new_server().create().start()
    team = server.team("talker")
    server.team("Other").enter(server.bot("other"))  # the ladder starts with the first entry
    (server.folder / "talker.py").write_text(server.bot("house"))
    settings = server.folder / "season.yaml"
    house = {"house": ["random", {"name": "talker", "bot": "talker.py"}]}
    settings.write_text(yaml.safe_dump(yaml.safe_load(settings.read_text()) | house))
    server.season.apply_settings()
    server.team().enter(server.bot("first"))  # the ladder waits for an entry
    server.play_a_batch()
    game = server.season.games("talker")[0]
    [output] = server.season.read_output(game.batch, game.id, "talker").values()
    assert "printed-by-house" in output.printed
    page = team.get(f"replay/{game.batch}/{game.id}")
    assert page.status_code == 200
    assert "printed-by-house" not in page.text
    assert server.organiser.post("organiser/team", team="talker", action="remove").status_code == 303
    assert server.season.state().find("talker").current


def test_a_port_that_is_taken_is_named(server, arena):
    port = server.address.rpartition(":")[2].strip("/")
    assert f"port {port}: Address already in use" in arena("serve", "new", "--port", port, status=1).stderr


@pytest.mark.slow
def test_a_strike_that_was_cut_short_is_finished_at_the_next_start(new_server, monkeypatch):
    server = new_server(final={"format": "round-robin", "deals": 1}).create()
    monkeypatch.setattr(entering, "enter", lambda *given, known: enter(*given, known=[hash_entry(given[0])]))
    for team in ("Ann", "Bo"):
        (bot := server.folder.parent / f"{team}.py").write_text(RANDOM + f"# {team}\n")
        assert server.season.enter(bot, team).accepted
    server.season.close()
    server.season.final(workers=1)
    monkeypatch.setattr(final, "publish", lambda *_: None)
    server.season.strike("Bo", "copied")
    board = server.folder / "final" / "leaderboard.json"
    assert len(json.loads(board.read_text())["standings"]) == 2
    server.start().until(lambda: len(json.loads(board.read_text())["standings"]) == 1)


def test_it_does_not_start_where_a_build_could_read_the_contest(arena):
    (arena.folder / "tools" / "bin").mkdir(parents=True)
    env = os.environ | {"PATH": str(arena.folder / "tools" / "bin")}
    refused = arena("serve", "tools/lib/contest", "--port", "0", env=env, status=2)
    assert "which a build can read" in refused.stderr


@pytest.mark.slow
def test_under_the_usual_umask_no_other_user_can_read_what_is_secret(new_server, arena):
    before = os.umask(0o022)
    try:
        server = new_server(limits=PATIENT).create().start()
        server.team().upload(SLEEPER)
        with open(arena.folder / "tokens.json", "w") as tokens:
            subprocess.run(arena.argv("invite", server.folder, "Gale", "--json"), stdout=tokens, check=True)
    finally:
        os.umask(before)
    secret = [*server.folder.glob("server/*.sqlite3*"), *server.folder.glob("queue/*/bot.py")]
    secret += [server.folder / "server", server.folder / "queue"]
    secret += [arena.folder / "contest.log", arena.folder / "tokens.json"]
    assert {"server.sqlite3", "server.sqlite3-journal", "bot.py"} < {path.name for path in secret}
    assert [path for path in secret if path.stat().st_mode & 0o077] == []


@pytest.mark.slow
def test_uploads_that_stall_hold_up_neither_pages_nor_a_stop(new_server):
    server = new_server().create().start()
    head = f"POST /api/entries HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {server.team().token}\r\n"
    with ExitStack() as stack:
        for _ in range(20):
            connection = socket.create_connection(("127.0.0.1", urlsplit(server.address).port))
            stack.enter_context(connection).sendall(f"{head}Content-Length: 2000000\r\n\r\nstart".encode())
        assert server.visitor().get("healthz").json() == {"status": "ok"}
        server.stop()
    assert "Traceback" not in server.log
    assert not any((server.folder / "queue").iterdir())
