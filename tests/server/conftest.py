"""A real `windcity serve` on loopback, and visitors who use it as a browser would."""

import html
import http.client
import itertools
import re
import socket
import subprocess
import time
from urllib.parse import urlsplit

import pytest
import yaml

from windcity_arena import load_ruleset
from windcity_arena.season import Season

SHORT_GAMES = load_ruleset().as_dict() | {
    "name": "short",
    "setups": [{"players": 2, "strips": 1, "houses_per_strip": 2, "max_beach": 1}],
    "max_turns": 4,
}
SETTINGS = {
    "ruleset": SHORT_GAMES,
    "name": "Test Open",
    "table_size": 2,
    "house": ["random", {"name": "dice", "bot": "random"}],
    "batch": 12,
    "entries_a_day": 4,
    "final": {"format": "round-robin", "deals": 1},
}
HOSTILE = "<img src=x onerror=alert(1)>\"'&{{7*7}}"
_numbers = itertools.count()


def pytest_itemcollected(item):
    item.add_marker(pytest.mark.sandbox)
    item.add_marker(pytest.mark.needs("module:django", "module:uvicorn", "module:requests"))


def until(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return value


def bot_source(mark, body="pass"):
    """A bot that prints `printed-by-MARK`, and whose source alone holds `source-of-MARK`."""
    return (
        f"from windcity_arena.builtin import RandomBot  # source-of-{mark}\n"
        f"print('printed-by-' + {mark!r})\n\nclass Entry(RandomBot):\n    {body}\n"
    )


class Visitor:
    """Keeps cookies, sends forms with their CSRF token, and follows no redirect."""

    def __init__(self, address, token, certificate):
        import requests

        self.address, self.token = address, token
        self.session = requests.Session()
        self.session.trust_env, self.session.verify = False, certificate or True

    def request(self, method, route, **keywords):
        address = route if route.startswith("http") else self.address + route
        return self.session.request(method, address, allow_redirects=False, timeout=120, **keywords)

    def get(self, route, **keywords):
        return self.request("GET", route, **keywords)

    def post(self, route, files=None, **fields):
        form = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', self.get("sign-in").text)
        fields["csrfmiddlewaretoken"] = form[1]
        return self.request("POST", route, data=fields, files=files, headers={"Referer": self.address})

    def api(self, route, method="GET", **keywords):
        return self.request(
            method, f"api/{route}", headers={"Authorization": f"Bearer {self.token}"}, **keywords
        )

    def upload(self, content, name="bot.py"):
        return self.api("entries", "POST", files={"entry": (name, content)})

    def verdict(self, upload):
        assert upload.status_code == 202, upload.text

        def checked():
            entry = self.api(f"entries/{upload.json()['id']}").json()
            return entry if entry["status"] != "queued" else None

        return until(checked)

    def enter(self, source):
        entry = self.verdict(self.upload(source))
        assert entry["status"] == "accepted", entry["report"]
        return entry


class Server:
    """Its ladder starts paused, so that it uses no CPU time but when a test asks for a batch."""

    until, bot = staticmethod(until), staticmethod(bot_source)
    certificate = None

    def __init__(self, arena, folder="contest", **settings):
        self.arena, self.folder, self.process = arena, arena.folder / folder, None
        self._log = arena.folder / f"{self.folder.name}.log"
        self.settings = arena.write("settings.yaml", yaml.safe_dump(SETTINGS | settings))

    def create(self):
        Season.create(self.folder, self.settings).pause()
        return self

    def start(self, *options, command=None, env=None, sign_in=True):
        options = ["--port", "0", "--workers", "1", *options]
        with open(self._log, "a") as log:
            seen = log.tell()
            command = command or self.arena.argv("serve", self.folder, *options)
            self.process = subprocess.Popen(command, cwd=self.arena.folder, env=env, stdout=log, stderr=log)

        def started():
            assert self.process.poll() is None, self.log
            return re.search(r" is at (\S+)\n.*Organiser +(\S+)", self.log[seen:], re.S)

        self.address, self.organiser_link = until(started).groups()
        if sign_in and self.organiser_link.startswith("http"):
            self.organiser = self.visitor()
            assert self.organiser.post(self.organiser_link).status_code == 303
        return self

    @property
    def log(self):
        return self._log.read_text()

    @property
    def season(self):
        return Season(self.folder)

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.terminate()
            assert self.process.wait(120) == 0, self.log

    def visitor(self, token=None):
        return Visitor(self.address, token, self.certificate)

    def raw(self, *lines):
        """Sends these lines as they are, with no body, and returns the answer."""
        with socket.create_connection(("127.0.0.1", urlsplit(self.address).port), timeout=120) as connection:
            connection.sendall("\r\n".join([*lines, "Host: 127.0.0.1", "", ""]).encode())
            response = http.client.HTTPResponse(connection)
            response.begin()
            response.text = response.read().decode()
            return response

    def invite(self, name):
        """The link and the token."""
        return self.secrets_in(self.organiser.post("organiser/invite", teams=name))

    def secrets_in(self, page):
        assert page.status_code == 200, page.text
        return [html.unescape(secret) for secret in re.findall(r'class="secret">([^<]+)', page.text)]

    def team(self, name=None):
        """A new team, signed in."""
        name = name or f"Team {next(_numbers)}"
        link, token = self.invite(name)
        team = self.visitor(token)
        team.name = name
        assert team.post(link).status_code == 303
        return team

    def play_a_batch(self):
        season = self.season
        before = season.state().batches
        self.organiser.post("organiser/season", action="resume")
        until(lambda: season.state().running or season.state().batches > before)
        self.organiser.post("organiser/season", action="pause")
        until(lambda: not season.state().running)


@pytest.fixture
def new_server(arena):
    """For a test that needs a server to itself."""
    servers = []

    def make(*arguments, **settings):
        servers.append(Server(arena, *arguments, **settings))
        return servers[-1]

    yield make
    for server in servers:
        server.stop()


@pytest.fixture(scope="session")
def server(new_arena):
    """`ann` and `rival`, whose name is markup, have played. Tests that change a team make their own."""
    server = Server(new_arena()).create()
    try:
        server.start("--max-upload", "2")
        server.ann, server.rival = server.team("Ann"), server.team(HOSTILE)
        server.ann.post("me/details", members="Ann", contact="ann@example.org", accept="yes")
        server.ann.entry = server.ann.enter(bot_source("ann"))
        server.rival.entry = server.rival.enter(bot_source("rival"))

        def meeting():
            server.play_a_batch()
            return next(
                (game for game in server.season.games("Ann", limit=100) if HOSTILE in game.bots), None
            )

        game = until(meeting)
        server.replay = f"replay/{game.batch}/{game.id}"
        yield server
    finally:
        server.stop()
    assert "Traceback" not in server.log
