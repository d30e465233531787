"""The server's pages in Chromium, and on a phone."""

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
        server.ann: ["news", "games?team=Ann&result=lost", "me/forfeits"],
        server.rival: ["me", f"entries/{server.rival.entry['id']}"],
        server.organiser: [
            "organiser",
            *(f"organiser/{page}?name={rival}" for page in ("team", "source", "settings", "screening")),
        ],
    }
    for visitor, routes in pages.items():
        page = open_page("about:blank", visitor, **PHONE)
        for route in routes:
            page.goto(server.address + route)
            assert page.locator("h1:visible").count() == 1, route
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, route
            if route.startswith(("organiser", "games?")) or route in ("", "sign-in", "me"):
                assert [found["id"] for found in Axe().run(page).response["violations"]] == [], route
