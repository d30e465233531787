import os
import shutil
import threading
from contextlib import ExitStack
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.game.logs.conftest import example_log, random_log  # noqa: F401

QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
QUIET += ["--disable-component-update", "--disable-sync", "--no-proxy-server"]
QUIET += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]

LONG_NAME = "The Extremely Long Named Team of the North"
HOSTILE = [
    "<img src=x onerror=alert(1)>",
    "</script><script>alert(2)//",
    "\"'><svg onload=alert(3)> &amp;",
    "../../{0} {{7*7}} <!--",
]

CRASHER = """
from windcity_arena import hookimpl
from windcity_arena.builtin import RandomBot


class Crasher(RandomBot):
    def plan(self, view, options):
        print("<b>my secret notes</b>")
        self.note("a secret remark", cells=[(3, 4)])
        raise RuntimeError("out of ideas")


@hookimpl
def windcity_bots():
    return {"crasher": Crasher}
"""


@pytest.fixture(scope="session")
def hostile():
    return HOSTILE


@pytest.fixture(scope="session")
def tournament(tmp_path_factory):
    from windcity_arena import run_tournament

    def run(**config):
        config = {
            "seed": "the-long-and-secret-tournament-seed",
            "deals": 1,
            "isolation": "none",
            "report": False,
        } | config
        return run_tournament(config, out=tmp_path_factory.mktemp("run") / "results")

    return run


@pytest.fixture(scope="session")
def swiss(tournament, tmp_path_factory):
    """Five bots at two seats, so there are byes, and one of them always crashes. Tests only read it."""
    from windcity_arena.report.site.build import write_site

    crasher = tmp_path_factory.mktemp("bots") / "crasher.py"
    crasher.write_text(CRASHER)
    bots = [{"name": name, "bot": "random"} for name in ("ann", "bob", "cy")] + ["greedy", str(crasher)]
    results = tournament(
        name="Test Cup", format="swiss", rounds=3, table_size=2, deals=2, bots=bots, isolation="process"
    )
    write_site(results)
    return results


@pytest.fixture
def copy_of_swiss(swiss, tmp_path):
    from dataclasses import replace

    return replace(swiss, folder=shutil.copytree(swiss.folder, tmp_path / "results"))


@pytest.fixture(scope="session")
def formats(tournament):
    """A small tournament of each other kind, with its site. Each is played when it is first asked for."""
    from windcity_arena import strike
    from windcity_arena.report.site.build import write_site

    bots = [{"name": name, "bot": "random"} for name in ("ann", "bob", "cy", "dee", LONG_NAME)]
    groups = {"name": "Groups", "format": "round-robin", "groups": 2, "advance": 1}
    configs = {
        "knockout": {"format": "knockout"},
        "gauntlet": {"format": "gauntlet", "challenger": "cy", "same_deals": True},
        "halving": {"format": "halving", "games": 40, "deals": None},
        "benchmark": {"format": "benchmark", "references": ["random"], "table_size": 3},
        "stages": {"stages": [groups, {"name": "Final", "format": "knockout"}]},
        "struck": {"format": "swiss", "rounds": 2},
    }

    @cache
    def play(name):
        results = tournament(**{"name": name, "bots": bots, "table_size": 2} | configs[name])
        if name == "struck":
            strike(results.folder, "ann", "A slip")
            strike(results.folder, "ann", "It was <not> hers", undo=True)
            results = strike(results.folder, "bob", "Copied <b>code</b>")
        write_site(results)
        return results

    play.names = list(configs)
    return play


@pytest.fixture(scope="session")
def served():
    """Serves a folder on loopback, under a sub-path and with the security policy as a header."""
    from windcity_arena.report.templating import POLICY

    class Handler(SimpleHTTPRequestHandler):
        def end_headers(self):
            self.send_header("Content-Security-Policy", POLICY)
            super().end_headers()

        def log_message(self, *arguments):
            pass

    with ExitStack() as stack:

        def serve(folder):
            handler = partial(Handler, directory=folder.parent)
            server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), handler))
            threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
            stack.callback(server.shutdown)
            return f"http://127.0.0.1:{server.server_port}/{folder.name}/"

        yield serve


@pytest.fixture(scope="module")
def browser():
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    names = ("chromium", "chromium-browser", "google-chrome")
    path = os.environ.get("WINDCITY_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    if path is None:
        give_up("There is no browser: put chromium on PATH, or name it in WINDCITY_CHROMIUM.")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        give_up("Playwright is missing: install the `test` extra.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture
def visit(browser):
    """Opens an address. The test fails on any console message, dialog, or request outside its folder."""
    contexts, problems = [], []

    def open_(address, within=None, **options):
        folder = within or address.split("#")[0].rpartition("/")[0] + "/"
        contexts.append(browser.new_context(**{"reduced_motion": "reduce"} | options))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", problems.append)
        page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url.startswith(folder) or problems.append(request.url))
        page.goto(address)
        return page

    open_.problems = problems
    yield open_
    for context in contexts:
        context.close()
    assert problems == []
