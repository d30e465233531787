"""The editor: its drafts over HTTP, and the page in Chromium."""

import json
import re
from pathlib import Path

import pytest

from tests.report.conftest import browser  # noqa: F401
from tests.server.test_browser import PHONE, open_page, press  # noqa: F401
from windcity_arena.starters import python_starter

CODE = "ace.edit('code').getValue()"


def opened(team):
    """The text that the page starts with."""
    return json.loads(re.search(r'id="setup"[^>]*>(.*?)</script>', team.get("editor").text)[1])["text"]


def save(team, number, text, name="gale.py"):
    team.session.headers["Accept"] = "application/json"
    try:
        return team.post("editor/sources", files={"entry": (name, text)}, key=f"{number:016x}")
    finally:
        del team.session.headers["Accept"]


def teammate(server, team):
    other = server.visitor(team.token)
    assert other.post("sign-in", token=team.token).status_code == 303
    return other


def test_it_opens_the_starter_or_the_current_version(server):
    assert opened(server.team()) == python_starter("my_bot")
    assert opened(server.ann) == server.bot("ann")
    policy = "Content-Security-Policy"
    assert server.ann.get("editor").headers[policy] == server.ann.get("rules").headers[policy]


def test_a_busy_teammate_replaces_no_draft(server):
    team, text = server.team(), "mine = '</script>é'\r\n"
    other = teammate(server, team)
    assert save(team, 0, text).status_code == 200
    assert opened(other) == text
    for number in range(1, 35):
        listed = save(other, number, f"theirs = {number}").json()["sources"]
    assert (opened(team), opened(other)) == (text, "theirs = 34")
    assert [source["title"] for source in listed] == [
        *["Your draft"] * 5,
        "A teammate's draft",
        "The starter",
    ]
    assert server.ann.get(f"editor/sources/draft-{0:016x}").status_code == 404


@pytest.mark.parametrize(
    ("name", "size", "words"), [("a.exe", 1, "source file"), ("a.py", 2**18 + 1, "256 KB")]
)
def test_an_unusable_draft_is_refused(server, name, size, words):
    answer = save(server.ann, 1, "#" * size, name)
    assert (answer.status_code, words in answer.json()["error"]) == (400, True)


def test_the_reference_names_all_that_the_docs_do(server):
    docs = (Path(__file__).parents[2] / "docs/author/bots.md").read_text()
    tables = docs[docs.index("## Methods") : docs.index("## Kinds")]
    documented = re.findall(r"`(.*?)`", " ".join(re.findall(r"^\| (`.*?) \|", tables, re.M)))
    shown = re.findall(
        r"<code>(.*?)</code>", " ".join(re.findall("<dt>.*?</dt>", server.ann.get("editor").text))
    )
    assert {name for name in shown if not name.startswith("self.")} == set(documented)


def type_at_end(page, text):
    page.locator("#code").click()
    page.keyboard.press("Control+End")
    page.keyboard.insert_text(text)


@pytest.mark.slow
@pytest.mark.needs("module:axe_playwright_python")
def test_from_a_link_to_a_rated_bot_on_a_phone(new_server, open_page):  # noqa: F811
    from axe_playwright_python.sync_playwright import Axe

    server = new_server().create().start()
    page = open_page(server.invite("Zoë <b>")[0], **PHONE)
    press(page, "Sign in")
    page.get_by_role("link", name="Open the editor").click()
    page.locator(".ace_keyword").first.wait_for()
    assert page.evaluate(CODE) == python_starter("my_bot")
    press(page, "Put it in my bot")
    assert page.locator("#idea").text_content() + "\n\n    def plan(" in page.evaluate(CODE)
    assert page.evaluate(CODE).count("def place(") == 1
    press(page, "Try")
    page.get_by_text("10 games. The 95% interval").wait_for()
    page.get_by_role("button", name="Watch game 2").click()
    page.locator("#seats tr:nth-child(2)", has_text="Zoë <b>").wait_for()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert (page.url, page.title()) == (f"{server.address}editor", "Editor · Test Open")
    assert [found["id"] for found in Axe().run(page).response["violations"]] == []

    type_at_end(page, "\n    def start(self, view, options):\n        return 1 / 0\n")
    line = page.evaluate(CODE).splitlines().index("        return 1 / 0") + 1
    page.keyboard.press("Control+Enter")
    page.locator("#report", has_text="ZeroDivisionError").wait_for()
    page.locator(".faulty-line").first.wait_for()
    assert [note["row"] + 1 for note in page.evaluate("ace.edit('code').session.getAnnotations()")] == [line]
    assert server.season.state().find("Zoë <b>") is None

    page.keyboard.press("Control+z")
    press(page, "Enter")
    page.get_by_text("Accepted, as version 1.").wait_for()
    server.play_a_batch()
    page.get_by_text(re.compile(r"Version 1 is rated \d+, with rank 1")).wait_for()
    stored = server.folder / server.season.state().find("Zoë <b>").current.entrant.source
    assert stored.read_text() == page.evaluate(CODE)

    page.goto(f"{server.address}challenges")
    page.get_by_label("Rival").select_option("dice")
    page.get_by_label("Games").fill("2")
    press(page, "Play")
    page.get_by_text("of the points in 2 games.").wait_for()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.mark.slow
def test_a_draft_survives_a_reload_a_lost_connection_and_a_teammate(server, open_page):  # noqa: F811
    team = server.team()
    mine = open_page(f"{server.address}editor", team)
    theirs = open_page(f"{server.address}editor", teammate(server, team))
    type_at_end(mine, "# typed just before a reload\n")
    mine.reload()
    mine.get_by_text("Draft saved").wait_for()
    assert mine.evaluate(CODE).endswith("# typed just before a reload\n")

    # An answer that is not ours, as on a hotel's network. A failed request would show in the console.
    mine.route("**/editor/sources", lambda route: route.fulfill(body="<h1>Sign in to the network</h1>"))
    type_at_end(mine, "# typed without a connection\n")
    mine.get_by_text("No connection. The draft is kept in this browser.").wait_for()
    type_at_end(theirs, "# the teammate's\n")
    theirs.get_by_text("Draft saved").wait_for()
    text, context = mine.evaluate(CODE), mine.context
    mine.close()
    mine = context.new_page()
    mine.goto(f"{server.address}editor")
    mine.get_by_text("Draft saved").wait_for()
    assert mine.evaluate(CODE) == text == opened(team)
    assert "typed" not in mine.evaluate("JSON.stringify([{...localStorage}, {...sessionStorage}])")

    theirs.reload()
    theirs.get_by_text("There is something new").wait_for()
    assert theirs.evaluate(CODE).endswith("# the teammate's\n")
    press(theirs, "Open it")
    theirs.locator("#saved", has_text="A teammate's draft").wait_for()
    assert theirs.evaluate(CODE) == text
    theirs.locator("#open").select_option(
        label=theirs.locator("#open option", has_text="Your draft").inner_text()
    )
    theirs.locator("#saved", has_text="Your draft").wait_for()
    assert theirs.evaluate(CODE).endswith("# the teammate's\n")
