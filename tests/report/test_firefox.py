"""The site and the viewer in Firefox, driven through WebDriver BiDi, which needs no separate driver."""

import json
import re
import shutil
import subprocess
import time

import pytest

from windcity_arena.report.viewer.page import viewer_html

pytestmark = [pytest.mark.slow, pytest.mark.needs("firefox-esr", "module:websocket")]

# It looks up no name and calls no service, so it reaches only files and this test's own server.
PREFERENCES = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "ui.prefersReducedMotion": 1,
    # A click in the first moments of a page is ignored otherwise.
    "dom.input_events.security.minNumTicks": 0,
    "dom.input_events.security.minTimeElapsedInMS": 0,
}
KEYS = {"ArrowRight": "\ue014", "End": "\ue010"}


class Firefox:
    def __init__(self, socket):
        self._socket = socket
        self._sent = 0
        self.problems = []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self._tab = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self._sent += 1
        self._socket.send(json.dumps({"id": self._sent, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv())).get("id") != self._sent:
            self.problems.append(message["params"].get("text"))
        assert message["type"] == "success", message
        return message["result"]

    def open(self, address, width):
        self.send("browsingContext.setViewport", context=self._tab, viewport={"width": width, "height": 640})
        self.send("browsingContext.navigate", context=self._tab, url=address, wait="complete")

    def read(self, expression):
        target, script = {"context": self._tab}, f"JSON.stringify({expression})"
        answer = self.send("script.evaluate", expression=script, target=target, awaitPromise=False)
        return json.loads(answer.get("result", {}).get("value", "null"))

    def wait_for(self, expression):
        deadline = time.monotonic() + 60
        while True:
            try:
                if self.read(f"!!({expression})"):
                    return
            except AssertionError:  # the page was replaced while it was being read
                pass
            assert time.monotonic() < deadline, (expression, self.read("location.href"), self.problems)
            time.sleep(0.1)

    def texts(self, selector):
        return self.read(f"[...document.querySelectorAll({selector!r})].map(e => e.textContent.trim())")

    def click(self, selector):
        element = f"document.querySelector({selector!r})"
        self.wait_for(f"document.readyState === 'complete' && {element}.getBoundingClientRect().width")
        box = self.read(f"({element}.scrollIntoView({{block: 'center'}}), {element}.getBoundingClientRect())")
        move = {
            "type": "pointerMove",
            "x": round(box["x"] + box["width"] / 2),
            "y": round(box["y"] + box["height"] / 2),
        }
        self._act("pointer", move, *({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")))

    def press(self, key):
        self._act("key", *({"type": kind, "value": KEYS.get(key, key)} for kind in ("keyDown", "keyUp")))

    def _act(self, device, *actions):
        self.send(
            "input.performActions",
            context=self._tab,
            actions=[{"type": device, "id": device, "actions": actions}],
        )

    def fits(self):
        return self.read("document.documentElement.scrollWidth <= document.documentElement.clientWidth")


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    from websocket import create_connection

    profile = tmp_path_factory.mktemp("firefox")
    lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items()]
    (profile / "user.js").write_text("".join(lines))
    command = [
        shutil.which("firefox-esr"),
        "--headless",
        "--profile",
        profile,
        "--remote-debugging-port",
        "0",
    ]
    with open(profile / "log", "w") as log:
        process = subprocess.Popen(command, stdout=log, stderr=log, env={"HOME": str(profile)})
    try:
        deadline = time.monotonic() + 120
        while not (address := re.search(r"listening on (ws://\S+)\n", (profile / "log").read_text())):
            assert time.monotonic() < deadline, (profile / "log").read_text()
            time.sleep(0.1)
        socket = create_connection(f"{address[1]}/session", 120, suppress_origin=True, http_no_proxy=["*"])
        yield Firefox(socket)
        socket.close()
    finally:
        process.kill()
        process.wait()


@pytest.mark.parametrize("place", ["file", "server"])
def test_a_reader_on_a_phone_sorts_searches_watches_and_goes_back(firefox, served, swiss, place):
    report = swiss.folder / "report"
    firefox.open(f"{report.as_uri()}/index.html" if place == "file" else served(report), 360)
    assert firefox.texts("#leaderboard .bot") == [row["bot"] for row in swiss.standings]
    assert firefox.read("getComputedStyle(document.body).backgroundColor") == "rgb(246, 243, 236)"
    firefox.wait_for("document.querySelector('.poster .piece')")
    assert firefox.fits()
    firefox.click("#leaderboard .name button")
    firefox.click("#search input")
    for key in "cra":
        firefox.press(key)
    firefox.click(".found a")
    firefox.click("#forfeited a")
    firefox.wait_for("document.querySelector('#sentence .fault')")
    assert firefox.fits()
    firefox.read("history.go(-2)")
    firefox.wait_for("document.querySelector('#search input').value === 'cra'")
    assert firefox.texts("#leaderboard .bot") == ["ann", "bob", "crasher", "cy", "greedy"]
    assert firefox.problems == []


def test_the_viewer_as_one_file_takes_keys_after_a_seat_is_chosen(firefox, example_log, tmp_path):
    (tmp_path / "game.html").write_text(viewer_html(example_log("three-seats-forfeit")), "utf-8")
    firefox.open((tmp_path / "game.html").as_uri(), 1200)
    assert len(firefox.texts("#board .piece")) == 3 * 12 + 3
    assert (
        firefox.read("getComputedStyle(document.querySelector('#board .sea')).fill") == "rgb(165, 211, 226)"
    )
    firefox.read("document.getElementById('seen-by').focus()")
    for key in ("1", "ArrowRight", "ArrowRight"):
        firefox.press(key)
    assert firefox.read("['seen-by', 'slider'].map(id => document.getElementById(id).value)") == ["1", "2"]
    for key in ("a", "End"):
        firefox.press(key)
    assert firefox.texts(".winner")[0].startswith("bot2 wins")
    assert firefox.problems == []
