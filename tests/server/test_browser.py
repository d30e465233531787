"""A whole contest in Chromium, and every page on a phone."""

import re
from urllib.parse import quote

import pytest

from tests.report.conftest import browser  # noqa: F401

PHONE = {"viewport": {"width": 360, "height": 740}}


@pytest.fixture
def open_page(browser):  # noqa: F811
    """The test fails on any error in the console, such as a breach of the policy, and on any alert."""
    contexts, problems = [], []

    def answer(dialog):
        if dialog.type != "confirm":
            problems.append(dialog.message)
        dialog.accept()

    def open_(address, visitor=None, **options):
        contexts.append(browser.new_context(reduced_motion="reduce", **options))
        cookies = visitor.session.cookies if visitor else []
        contexts[-1].add_cookies(
            [{"name": c.name, "value": c.value, "url": visitor.address} for c in cookies]
        )
        page = contexts[-1].new_page()
        page.set_default_timeout(240_000)
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", problems.append)
        page.on("dialog", answer)
        page.goto(address)
        return page

    yield open_
    for context in contexts:
        context.close()
    assert problems == []


def press(page, label):
    page.get_by_role("button", name=label, exact=True).click()


@pytest.mark.slow
def test_a_contest_from_the_first_link_to_the_final(new_server, arena, open_page):
    server = new_server().create().start(sign_in=False)
    organiser = open_page(server.organiser_link)
    press(organiser, "Sign in")
    organiser.get_by_label("Deadline").fill("2099-01-01 12:00 UTC")
    press(organiser, "Move the deadline")
    press(organiser, "Open sign-up")
    code = organiser.locator("#code").inner_text()
    organiser.get_by_label("Names").fill("Invited")
    press(organiser, "Invite")
    with organiser.expect_download() as download:
        organiser.get_by_text("Save as CSV").click()
    token = re.search(r"wc_\S+", download.value.path().read_text())[0]
    server.visitor(token).enter(server.bot("invited"))

    team = open_page(server.address, **PHONE)
    team.get_by_text(re.compile(r"\d+ days \d+ hour")).wait_for()
    team.get_by_text("Enter a bot").click()
    team.get_by_text("Sign up").click()
    team.get_by_label("Team name").fill("Zoë & co")
    team.get_by_label("Join code").fill(code)
    press(team, "Sign up")
    token = team.locator("#token").inner_text()
    team.reload()  # which must not send the form again
    assert server.visitor(token).api("team").json()["team"] == "Zoë & co"
    team.get_by_text("You have made 0 of the").wait_for()
    team.locator("[name=entry]").set_input_files(arena.write("gale.py", server.bot("gale")))
    press(team, "Upload")
    team.get_by_text("It passed the check.").wait_for()  # without a reload

    organiser.get_by_text("Back to the organiser's page").click()
    press(organiser, "Start the final")
    organiser.get_by_role("link", name="Final played").click()
    organiser.get_by_role("link", name="Zoë & co").first.wait_for()
    team.goto(server.address)
    team.get_by_text(re.compile(r"(Invited|Zoë & co) (won|shared first place in) the final\.")).wait_for()
    assert server.raw("GET /final/%2e%2e/%2e%2e/season.secret HTTP/1.1").status == 404
    assert server.raw("GET /final/%2e%2e/manifest.json HTTP/1.1").status == 404


@pytest.mark.slow
def test_a_replay_shows_a_team_its_own_output(server, open_page):
    page = open_page(server.address + server.replay, server.ann)
    page.locator("#viewer").wait_for()
    assert "printed-by-ann" in page.locator("#viewer").text_content()
    assert server.rival.name in page.locator("#seats").inner_text()


@pytest.mark.needs("module:axe_playwright_python")
@pytest.mark.slow
def test_every_page_fits_a_phone_and_is_accessible(server, open_page):
    from axe_playwright_python.sync_playwright import Axe

    rival = quote(server.rival.name)
    pages = {
        None: ["", f"team?name={rival}", "games", "rules", "enter", "audit", "sign-in", server.replay],
        server.rival: ["me", f"entries/{server.rival.entry['id']}"],
        server.organiser: ["organiser", f"organiser/team?name={rival}"],
    }
    for visitor, routes in pages.items():
        page = open_page("about:blank", visitor, **PHONE)
        for route in routes:
            page.goto(server.address + route)
            assert page.locator("h1:visible").count() == 1, route
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, route
            if route in ("", "sign-in", "me", "organiser"):
                assert [found["id"] for found in Axe().run(page).response["violations"]] == [], route
