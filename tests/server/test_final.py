"""A held final on the server: no route depends on it, but the organiser's own pages."""

import io
import re
import shutil
import zipfile
from urllib.parse import quote

import pytest

from tests.season.conftest import enter_unchecked
from tests.server.conftest import HOSTILE, Server, until
from tests.server.test_routes import ROUTES, everything_in

GAME = "r01-t001-d001-g1"
_CHANGING = re.compile(
    r"(?i)'(Date|Set-Cookie|Content-Length)': '[^']*'"
    r'|(csrfmiddlewaretoken" value|data-csrf)="\w+|nonce[-=]\S+'
)


@pytest.fixture(scope="module")
def held(new_arena):
    """Ann crashes in every game of the final, so there is a traceback to give away."""
    server = Server(new_arena()).create()
    try:
        server.start()
        server.ann, server.rival = server.team("Ann"), server.team(HOSTILE)
        ann = server.bot("ann", "def plan(self, view, options): 1 / 0")
        enter_unchecked(server.season, server.arena.write("ann.py", ann), "Ann")
        server.organiser.post("organiser/season", action="final")
        server.was_closed_for_one_team = server.season.state().closed is not None
        enter_unchecked(server.season, server.arena.write("rival.py", server.bot("rival")), HOSTILE)
        server.organiser.post("organiser/season", action="final", hold="on")
        until(lambda: server.season.state().final == "held")
        yield server
    finally:
        server.stop()
    assert "Traceback" not in server.log


def addresses():
    """Every route that takes GET, also with the final and one of its games wherever one can be named."""
    found = set()
    for pattern, cases in ROUTES.items():
        for route in (route for method, route, *_ in cases if method == "GET"):
            found |= {re.sub(r"\{\w+\}", "Ann", route), re.sub(r"\{\w+\}", quote(HOSTILE), route)}
        for batch, name in (("final", "index.html"), ("held", "show.html"), ("1", "data/leaderboard.json")):
            parts = {"batch": batch, "name": name}
            found.add(re.sub(r"<\w+:(\w+)>", lambda part, parts=parts: parts.get(part[1], GAME), pattern))
    return sorted(found | {"games?team=Ann&lost=1", "api/games?lost=true", f"api/games/bfinal-{GAME}"})


def answers(server):
    found = {}
    for role, visitor in {"spectator": server.visitor(), "ann": server.ann, "rival": server.rival}.items():
        for route in addresses():
            headers = {"Authorization": f"Bearer {visitor.token}"} if route.startswith("api/") else {}
            response = visitor.get(route, headers=headers)
            text = _CHANGING.sub("", everything_in(response)).replace(server.address.rstrip("/"), "")
            found[role, route] = response.status_code, text
    return found


def test_too_few_teams_change_nothing(held):
    assert not held.was_closed_for_one_team


@pytest.mark.slow
def test_no_route_gives_a_held_final_away_until_one_step_reveals_it(held, arena):
    """Whatever a route shows, it shows the same when the final's files are gone, and no page is cached."""
    with_it = answers(held)
    assert not [key for key, (status, text) in with_it.items() if status >= 500 or "ZeroDivision" in text]
    shutil.move(held.folder / "held", arena.folder / "away")
    held.stop()
    held.start(sign_in=False)
    held.ann.address = held.rival.address = held.organiser.address = held.address
    without = answers(held)
    shutil.move(arena.folder / "away", held.folder / "held")
    for key, answer in with_it.items():
        assert without[key] == answer, key

    assert held.ann.post("organiser/season", action="reveal").status_code == 403
    for name in ("index.html", "show.html"):
        assert "Only you can see the final" in held.organiser.get(f"final/{name}").text
    assert (
        "Ann"
        not in held.organiser.get("organiser").text.partition('id="the-final"')[2].partition("</div>")[0]
    )
    held.organiser.post("organiser/season", action="reveal")
    revealed = answers(held)
    changed = {route for (role, route), answer in revealed.items() if answer != with_it[role, route]}
    assert {"", "final/index.html", "season.zip", f"replay/final/{GAME}"} <= changed
    assert "ZeroDivision" in revealed["ann", f"replay/final/{GAME}"][1]

    page = held.visitor().get("final/index.html").text
    assert '<a class="brand" href="/">' in page
    assert "Only you" not in page
    assert held.raw("GET /final/%2e%2e/manifest.json HTTP/1.1").status == 404
    zipfile.ZipFile(io.BytesIO(held.visitor().get("season.zip").content)).extractall(
        arena.folder / "download"
    )
    arena.folder /= "download/season"
    assert "passes" in arena(*re.search(r">windcity (verify .*?)<", page)[1].split(), "--workers", "1").text
