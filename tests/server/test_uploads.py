"""Uploading by the API and with `submit --to`, and what a team and the organiser can do with entries."""

import hashlib
import io
import json
import os
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from windcity_arena import InputError, load_ruleset
from windcity_arena.cli.upload import upload
from windcity_arena.season import contest_config
from windcity_arena.tournament import read_config

MB = 2**20
ON_RANDOM = "from windcity_arena.builtin import RandomBot\nclass Entry(RandomBot):\n    pass\n"
TWO_SEATS_ONLY = f"""{ON_RANDOM}
    def plan(self, view, options):
        assert view.players == 2
        return options[0]
"""


def test_an_accepted_upload_is_on_the_ladder_by_its_hash(server):
    sha256 = hashlib.sha256(server.bot("ann").encode()).hexdigest()
    assert server.ann.entry["sha256"] == sha256
    leaderboard = server.visitor().get("api/leaderboard").json()
    [row] = [row for row in leaderboard["standings"] if row["bot"] == "Ann"]
    assert (row["sha256"], row["version"]) == (sha256, 1)
    assert row["games"] > 0
    assert (
        leaderboard["standings"] == json.loads((server.folder / "leaderboard.json").read_text())["standings"]
    )
    assert server.rival.api(f"entries/{server.ann.entry['id']}").status_code == 404


def test_a_refusal_is_reported_as_text_and_without_the_servers_paths(server):
    team = server.team()
    entry = team.verdict(team.upload("raise ValueError('<b>\\x1b[2J')", name="../..\\<i>odd.py"))
    assert entry["status"] == "refused"
    assert "ValueError: <b>\\x1b[2J" in entry["report"]
    assert str(server.folder) not in entry["report"]
    page = team.get(f"entries/{entry['id']}").text
    assert "&lt;i&gt;odd.py" in page
    assert "ValueError: &lt;b&gt;" in page
    assert not (server.folder / "queue" / entry["id"]).exists()


def test_a_bot_runs_apart_from_the_web_process_and_cannot_read_the_contest(server):
    rivals = next((server.folder / "entrants").glob(f"{server.ann.entry['sha256'][:16]}/*"))
    private = [server.folder / "server/server.sqlite3", server.folder / "season.secret", rivals]
    assert all(path.is_file() for path in private)
    source = f"""
import os
import re
def attempt(path):
    try:
        return open(path, "rb").read(9)
    except PermissionError:
        return "denied"
raise SystemError([attempt(path) for path in {list(map(str, private))}], os.getpid() == {server.process.pid})
"""
    team = server.team()
    assert "(['denied', 'denied', 'denied'], False)" in team.verdict(team.upload(source))["report"]


@pytest.mark.needs("cc")
def test_a_build_cannot_read_the_database_and_its_message_is_shown(server):
    team, database = server.team(), server.folder / "server/server.sqlite3"
    report = team.verdict(team.upload(f'#include "{database}"\nint main() {{}}\n', name="nosy.c"))["report"]
    assert "Permission denied" in report
    assert "SQLite" not in report


def test_the_days_limit_holds_for_uploads_that_race(server):
    token = server.rival.token  # it has a bot, so its refused uploads count
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda n: server.visitor(token).upload(str(n), name="notes.txt"), range(8)))
    assert sorted(answer.status_code for answer in answers) == [202] * 3 + [429] * 5
    refused = next(answer for answer in answers if answer.status_code == 429)
    assert 80_000 < int(refused.headers["Retry-After"]) <= 86_401
    server.until(lambda: not any((server.folder / "queue").iterdir()))


def test_the_limit_on_size_is_exact_and_its_refusal_reaches_a_client_that_is_still_sending(server):
    team = server.team()
    chunked = team.api("entries", "POST", data=(b"x" * MB for _ in range(8)))
    for answer in (team.upload(b"x" * (2 * MB + 1)), team.upload(b"x" * (30 * MB)), chunked):
        assert answer.status_code == 413
        assert "the limit is 2 MB" in answer.json()["error"]
    assert team.verdict(team.upload(b"x" * (2 * MB), name="large.txt"))["status"] == "refused"
    page = team.post("me/upload", files={"entry": ("bot.py", b"x" * (3 * MB))})
    assert (page.status_code, "the limit is 2 MB" in page.text) == (413, True)


@pytest.mark.parametrize(
    ("route", "size", "has_token", "status"),
    [("api/entries", 10**12, True, 413), ("api/entries", 2 * MB, False, 401), ("sign-in", 2 * MB, True, 413)],
)
def test_a_large_body_is_refused_before_any_of_it_is_sent(server, route, size, has_token, status):
    token = server.ann.token if has_token else "wc_guess"
    headers = f"Authorization: Bearer {token}", f"Content-Length: {size}", "Expect: 100-continue"
    assert server.raw(f"POST /{route} HTTP/1.1", *headers).status == status


@pytest.mark.slow
def test_a_team_goes_back_and_the_organiser_rules_and_all_of_it_is_in_the_journal(server):
    team, organiser = server.team(), server.organiser

    def version():
        rows = team.get("api/leaderboard").json()["standings"]
        return next((row["version"] for row in rows if row["bot"] == team.name), None)

    lines = len((server.folder / "journal.jsonl").read_text().splitlines())
    team.enter(server.bot("first"))
    team.enter(server.bot("second"))
    assert version() == 2
    assert team.post("me/go-back", version="3").status_code == 400
    team.post("me/go-back", version="1")
    assert version() == 1
    organiser.post("organiser/team", team=team.name, action="strike", why="<b>copied</b>")
    assert version() is None
    assert team.upload(server.bot("third")).status_code == 403
    assert "&lt;b&gt;copied" in team.get("me").text
    organiser.post("organiser/team", team=team.name, action="reinstate", why="a mistake")
    assert version() == 1
    organiser.post("organiser/team", team=team.name, action="withdraw")
    assert version() is None
    added = (server.folder / "journal.jsonl").read_text().splitlines()[lines:]
    kinds = ["entry", "entry", "return", "ruling", "ruling", "withdrawal"]
    assert [re.search(r'"kind": ?"(\w+)"', line)[1] for line in added] == kinds


def test_uploads_stop_at_the_deadline_and_go_on_if_it_is_moved(server):
    team = server.team()
    assert (
        "no time zone"
        in server.organiser.post("organiser/season", action="deadline", closes="2099-01-01 12:00").text
    )
    past = server.organiser.post("organiser/season", action="deadline", closes="2020-01-01 12:00 UTC")
    assert (past.status_code, "has passed" in past.text, server.season.state().deadline) == (400, True, None)
    server.organiser.post("organiser/season", action="close")
    assert team.upload("").status_code == 403
    assert "Entries have closed" in team.get("").text
    server.organiser.post("organiser/season", action="reopen", closes="2099-01-01 12:00 Europe/Amsterdam")
    assert "2099-01-01 11:00 UTC" in team.get("").text
    team.verdict(team.upload("", name="empty.txt"))


def submit(arena, server, bot, token, status, route=""):
    env = os.environ | {"WINDCITY_TOKEN": token}
    return arena("submit", bot, "--to", server.address + route, env=env, status=status).text


def test_the_steps_on_the_page_take_a_starter_to_the_ladder(server, arena):
    team = server.team()
    zipfile.ZipFile(io.BytesIO(team.get("starters/python.zip").content)).extractall(arena.folder)
    arena.write("contest.yaml", team.get("contest.yaml").text)
    arena.write("my_bot/.env", "stays at home")
    config = read_config(arena.folder / "contest.yaml")
    settings = server.season.state().settings
    assert (config.limits, config.ruleset.as_dict()) == (settings.game_limits(), settings.ruleset)
    assert (config.check_sizes, config.allow_builtin) == ((2,), settings.allow_builtin)
    shown = submit(arena, server, "my_bot", f'"{team.token}" ', status=0)
    assert server.season.state().find(team.name).current.sha256 in shown
    assert team.token not in shown
    assert not list(server.folder.glob("entrants/**/.env"))
    server.organiser.post("organiser/team", team=team.name, action="withdraw")


def test_submit_fails_with_the_report_of_a_refused_bot(server, arena):
    arena.write("broken.py", "1 / 0")
    assert "ZeroDivisionError" in submit(arena, server, "broken.py", server.team().token, status=1)


@pytest.mark.parametrize(
    ("token", "route", "size", "words"),
    [
        ("", "", 1, "Set WINDCITY_TOKEN"),
        ("wc_wrong", "", 1, "does not know the token"),
        ("http://127.0.0.1/sign-in/abc", "", 1, "a sign-in link is none"),
        (None, "rules", 1, "There is no contest at"),
        (None, "", 3 * MB, "at most 2 MB"),
    ],
)
def test_submit_names_a_slip(server, arena, monkeypatch, token, route, size, words):
    monkeypatch.setenv("WINDCITY_TOKEN", server.ann.token if token is None else token)
    with pytest.raises(InputError, match=words):
        upload(arena.write("bot.py", "#" * size), server.address + route)


@pytest.mark.needs("module:schemathesis")
@pytest.mark.slow
def test_the_api_keeps_to_its_description(server, arena):
    import schemathesis
    from hypothesis import HealthCheck, given, settings

    team = server.team()
    schema = schemathesis.openapi.from_dict(team.get("api/openapi.json").json())
    checks = schemathesis.checks
    conformance = [
        checks.not_a_server_error,
        checks.status_code_conformance,
        checks.content_type_conformance,
        checks.response_schema_conformance,
    ]
    statuses = set()

    def try_out(case, token):
        headers = {"Authorization": f"Bearer {token}"}
        response = case.call(base_url=server.address, headers=headers, session=team.session)
        case.validate_response(response, checks=conformance)
        statuses.add(response.status_code)

    for operation in (result.ok() for result in schema.get_all_operations()):

        @settings(max_examples=12, suppress_health_check=list(HealthCheck))
        @given(operation.as_strategy())
        def run(case):
            try_out(case, team.token)
            try_out(case, "wc_wrong")

        run()
    own = schema["/api/entries/{id}"]["GET"].Case(path_parameters={"id": server.ann.entry["id"]})
    try_out(own, server.ann.token)
    assert statuses >= {200, 202, 401, 404}
    repeats = (team.upload("", name="empty.txt") for _ in range(40))  # these are free, but not without end
    too_many = next(answer for answer in repeats if answer.status_code == 429)
    schema["/api/entries"]["POST"].validate_response(too_many)
    server.until(lambda: not any((server.folder / "queue").iterdir()))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("settings", "source", "is_accepted"),
    [
        ({}, TWO_SEATS_ONLY, True),
        ({"final": {"format": "round-robin", "table_size": 3}}, TWO_SEATS_ONLY, False),
        ({"table_size": 3, "allow_builtin": []}, ON_RANDOM, False),
    ],
    ids=["two seats", "a larger final", "no built-in bots"],
)
def test_check_with_the_contests_config_gives_the_seasons_verdict(
    new_server, arena, settings, source, is_accepted
):
    ruleset = load_ruleset().as_dict() | {"name": "short", "max_turns": 4}
    season = new_server(ruleset=ruleset, **settings).create().season
    arena.write("contest.yaml", contest_config("Test Open", season.check_terms()))
    assert season.enter(arena.write("mine.py", source), "Mine").accepted == is_accepted
    arena("check", "mine.py", "--config", "contest.yaml", status=0 if is_accepted else 1)
