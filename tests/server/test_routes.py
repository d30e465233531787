"""Every route, as each role: who gets in, and that no answer holds what is another's."""

import gzip
import io
import json
import re
import subprocess
import sys
import zipfile
from urllib.parse import quote

import pytest

SPECTATOR, ANN, RIVAL, ORGANISER, TOKEN = ROLES = "spectator", "ann", "rival", "organiser", "ann's token"
TEAMS = ANN, RIVAL

# By pattern: the method, an address, who may use it, and the status that they get. Forms are sent empty.
ROUTES = {
    "": [("GET", "", ROLES, 200)],
    "team": [("GET", "team?name=ann", ROLES, 200), ("GET", "team?name={rival}", ROLES, 200)],
    "games": [("GET", "games", ROLES, 200), ("GET", "games?team={rival}", ROLES, 200)],
    "replay/<str:batch>/<str:game>": [("GET", "{replay}", ROLES, 200)],
    "replay/<str:batch>/<str:game>/log": [("GET", "{replay}/log", ROLES, 200)],
    "news": [("GET", "news", ROLES, 200)],
    "rules": [("GET", "rules", ROLES, 200)],
    "enter": [("GET", "enter", ROLES, 200)],
    "audit": [("GET", "audit", ROLES, 200)],
    "play": [("GET", "play", ROLES, 200), ("POST", "play", ROLES, 404)],
    "play/<str:key>": [("GET", "play/guess", ROLES, 404)],
    "play/<str:key>/state": [
        ("GET", "play/guess/state", ROLES, 404),
        ("POST", "play/guess/state", ROLES, 404),
    ],
    "play/<str:key>/replay": [("GET", "play/guess/replay", ROLES, 404)],
    "final/<path:name>": [("GET", "final/index.html", ROLES, 404)],
    "assets/<str:name>": [("GET", "assets/server.css", ROLES, 200)],
    "ace/<path:name>": [("GET", "ace/mode-python.js", ROLES, 200)],
    "starters/<str:language>.zip": [("GET", "starters/python.zip", ROLES, 200)],
    "contest.yaml": [("GET", "contest.yaml", ROLES, 200)],
    "season.zip": [("GET", "season.zip", ROLES, 200)],
    "sign-in": [("GET", "sign-in", ROLES, 200), ("POST", "sign-in", ROLES, 403)],
    "sign-in/<str:secret>": [("GET", "sign-in/guess", ROLES, 410), ("POST", "sign-in/guess", ROLES, 410)],
    "join": [("GET", "join", ROLES, 403), ("POST", "join", ROLES, 403)],
    "sign-out": [("GET", "sign-out", ROLES, 405)],
    "me": [("GET", "me", TEAMS, 200)],
    "me/upload": [("POST", "me/upload", TEAMS, 400)],
    "me/go-back": [("POST", "me/go-back", TEAMS, 400)],
    "me/forfeits": [("GET", "me/forfeits", TEAMS, 200)],
    "me/details": [("POST", "me/details", TEAMS, 400)],
    "me/link": [("POST", "me/link", TEAMS, 200)],
    "me/token": [("POST", "me/token", TEAMS, None)],  # not tried by those who may: it would end their token
    "entries/<str:receipt>": [("GET", "entries/{entry}", [ANN], 200)],
    "challenges": [("GET", "challenges", TEAMS, 200), ("POST", "challenges", TEAMS, 400)],
    "challenges/<str:receipt>": [("GET", "challenges/{challenge}", [ANN], 200)],
    "challenges/<str:receipt>/stop": [("POST", "challenges/{challenge}/stop", [ANN], 303)],
    "challenges/<str:receipt>/enter": [("POST", "challenges/{challenge}/enter", [ANN], 400)],
    "challenges/<str:receipt>/<int:number>": [("GET", "challenges/{challenge}/1", [ANN], 200)],
    "challenges/<str:receipt>/<int:number>/log": [("GET", "challenges/{challenge}/1/log", [ANN], 200)],
    "editor": [("GET", "editor", TEAMS, 200)],
    "editor/sources": [("GET", "editor/sources", TEAMS, 200), ("POST", "editor/sources", TEAMS, 400)],
    "editor/sources/<str:name>": [("GET", "editor/sources/version-1", TEAMS, 200)],
    "editor/team": [("GET", "editor/team", TEAMS, 200)],
    "editor/entries": [("POST", "editor/entries", TEAMS, 400)],
    "editor/entries/<str:receipt>": [("GET", "editor/entries/{entry}", [ANN], 200)],
    "editor/challenges": [("POST", "editor/challenges", TEAMS, 400)],
    "editor/challenges/<str:receipt>": [("GET", "editor/challenges/{challenge}", [ANN], 200)],
    "editor/challenges/<str:receipt>/stop": [("POST", "editor/challenges/{challenge}/stop", [ANN], 200)],
    "editor/challenges/<str:receipt>/<int:number>": [("GET", "editor/challenges/{challenge}/1", [ANN], 200)],
    "organiser": [("GET", "organiser", [ORGANISER], 200)],
    "organiser/settings": [
        ("GET", "organiser/settings", [ORGANISER], 200),
        ("POST", "organiser/settings", [ORGANISER], 303),
    ],
    "organiser/announce": [("POST", "organiser/announce", [ORGANISER], 400)],
    "organiser/team": [
        ("GET", "organiser/team?name={rival}", [ORGANISER], 200),
        ("POST", "organiser/team", [ORGANISER], 404),
    ],
    "organiser/source": [("GET", "organiser/source?name={rival}", [ORGANISER], 200)],
    "organiser/screening": [
        ("GET", "organiser/screening", [ORGANISER], 200),
        ("POST", "organiser/screening", [ORGANISER], None),
    ],
    "organiser/invite": [("POST", "organiser/invite", [ORGANISER], 400)],
    "organiser/sign-up": [("POST", "organiser/sign-up", [ORGANISER], 303)],
    "organiser/season": [("POST", "organiser/season", [ORGANISER], 400)],
    "organiser/drop": [("POST", "organiser/drop", [ORGANISER], 303)],
    "api/entries": [("POST", "api/entries", [TOKEN], 400)],
    "api/entries/<str:receipt>": [("GET", "api/entries/{entry}", [TOKEN], 200)],
    "api/team": [("GET", "api/team", [TOKEN], 200)],
    "api/team/version": [("POST", "api/team/version", [TOKEN], 400)],
    "api/games": [("GET", "api/games", [TOKEN], 200)],
    "api/games/<str:key>": [("GET", "api/games/c{challenge}-1", [TOKEN], 200)],
    "api/challenges": [("GET", "api/challenges", [TOKEN], 200), ("POST", "api/challenges", [TOKEN], 400)],
    "api/challenges/<str:receipt>": [("GET", "api/challenges/{challenge}", [TOKEN], 200)],
    "api/challenges/<str:receipt>/stop": [("POST", "api/challenges/{challenge}/stop", [TOKEN], 200)],
    "api/challenges/<str:receipt>/enter": [("POST", "api/challenges/{challenge}/enter", [TOKEN], 400)],
    "api/leaderboard": [("GET", "api/leaderboard", ROLES, 200)],
    "api/news": [("GET", "api/news", ROLES, 200)],
    "api/openapi.json": [("GET", "api/openapi.json", ROLES, 200)],
    "healthz": [("GET", "healthz", ROLES, 200)],
}
LIST_ROUTES = """
import json, pathlib, sys
from windcity_arena.server.database import open_database
from windcity_arena.server.folders import Folders
open_database(Folders(pathlib.Path(sys.argv[1])))
from windcity_arena.server.urls import urlpatterns
print(json.dumps([str(route.pattern) for route in urlpatterns]))
"""


def test_this_file_knows_every_route(server):
    routes = json.loads(subprocess.check_output([sys.executable, "-c", LIST_ROUTES, server.folder]))
    assert routes == list(ROUTES)
    described = server.visitor().get("api/openapi.json").json()["paths"]
    api = {re.sub("<.*?>", "{id}", f"/{route}") for route in routes if route.startswith("api/")}
    assert set(described) == api | {"/healthz"}


@pytest.fixture(scope="module")
def challenge(server):
    """The id of Ann's finished challenge against the rival."""
    asked = server.ann.api("challenges", "POST", data={"rival": server.rival.name, "games": 1}).json()["id"]
    server.until(lambda: server.ann.api(f"challenges/{asked}").json()["status"] == "finished")
    return asked


def everything_in(response):
    if response.headers["Content-Type"] != "application/zip":
        return f"{response.headers}\n{response.text}"
    with zipfile.ZipFile(io.BytesIO(response.content)) as archive:
        files = [archive.read(name) for name in archive.namelist()]
    return "\n".join(
        (gzip.decompress(data) if data[:2] == b"\x1f\x8b" else data).decode("latin-1") for data in files
    )


@pytest.mark.parametrize("role", ROLES)
def test_each_role_gets_what_is_its_own_and_no_more(server, challenge, role):
    visitor = {ANN: server.ann, RIVAL: server.rival, ORGANISER: server.organiser}.get(
        role
    ) or server.visitor()
    if role == TOKEN:
        visitor.session.headers["Authorization"] = f"Bearer {server.ann.token}"
    parts = {"rival": quote(server.rival.name), "entry": server.ann.entry["id"], "replay": server.replay}
    seen = ""
    for method, route, allowed, status in (case for cases in ROUTES.values() for case in cases):
        if role in allowed and status is None:
            continue
        response = (visitor.get if method == "GET" else visitor.post)(
            route.format(challenge=challenge, **parts)
        )
        outcome = response.status_code, response.headers.get("Location") == "/sign-in"
        if role in allowed:
            assert outcome == (status, False), route
        elif route.startswith("api/"):
            assert outcome == (401, False), route  # a session's cookie is worth nothing there
        elif role in (SPECTATOR, TOKEN):
            assert outcome == (303, True), route
        else:
            assert outcome == (404 if role == RIVAL and allowed == [ANN] else 403, False), route
        policy = response.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert "unsafe" not in policy
        assert response.headers["X-Content-Type-Options"] == "nosniff"
        if "html" in response.headers["Content-Type"]:
            assert "<img src=x" not in response.text, route
        seen += everything_in(response)
    printed = {ANN: {ANN}, RIVAL: {RIVAL}, TOKEN: {ANN}}.get(role, set())
    sources = {ANN: {ANN}, RIVAL: {RIVAL}, ORGANISER: {RIVAL}}.get(role, set())
    assert set(re.findall(r"printed-by-(ann|rival)", seen)) == printed
    assert set(re.findall(r"source-of-(ann|rival)", seen)) == sources
    assert ("ann@example.org" in seen) == (role in (ANN, ORGANISER))
    secrets = re.findall(r"[0-9a-f]{32,}", (server.folder / "season.secret").read_text())
    assert secrets
    assert [text for text in (server.ann.token, server.rival.token, *secrets) if text in seen] == []


def test_a_form_from_another_site_changes_nothing(server):
    head = server.season.state().head
    for route in (route for cases in ROUTES.values() for method, route, *_ in cases if method == "POST"):
        if not route.startswith("api/"):
            visitor = server.organiser if route.startswith("organiser") else server.ann
            response = visitor.request("POST", route, data={"action": "close"})
            assert response.status_code == 403
            assert "came from another site" in response.text
    assert server.season.state().head == head


@pytest.mark.parametrize(
    "route",
    [
        "season.secret",
        "server/server.sqlite3",
        "ace/%2e%2e/%2e%2e/%2e%2e/widgets.py",
        "replay/final/r001-t001-d001-g1/log",
        "assets/%2e%2e%2fmodels.py",
        "final/%2e%2e/%2e%2e/season.secret",
        "replay/%2e%2e/entrants",
        "replay/1/%2e%2e",
        "replay/999999/r001-t001-d001-g1",
        "replay/final/r001-t001-d001-g1",
        "replay/0/%00",
        "starters/cobol.zip",
        "team?name=nobody",
        "team",
        "games?page=0",
        f"games?page={'9' * 5000}",
    ],
    ids=lambda route: route[:40],
)
def test_what_is_not_published_is_not_found(server, route):
    assert server.raw(f"GET /{route} HTTP/1.1").status == 404


def test_a_server_on_loopback_answers_to_no_other_name(server):
    response = server.visitor().get("", headers={"Host": "rebound.example"})
    assert response.status_code == 400
    assert "Test Open" not in response.text
    assert server.address.startswith("http://127.0.0.1:")


def test_the_download_verifies_against_the_commitment_on_the_page(server, arena):
    spectator = server.visitor()
    zipfile.ZipFile(io.BytesIO(spectator.get("season.zip").content)).extractall(arena.folder)
    arena(*re.search(r">windcity (verify .*?)<", spectator.get("audit").text)[1].split(), "--workers", "1")


def test_head_gives_the_headers_alone_and_holds_no_download(server):
    spectator = server.visitor()
    for route in ["", "season.zip", "season.zip", "season.zip", "healthz"]:
        response = spectator.request("HEAD", route)
        assert (response.status_code, response.content) == (200, b"")
