"""axe-core finds nothing on any kind of page, on a phone in the dark and on a desktop in the light."""

import pytest

from windcity_arena.report.feedback.teams import tournament_feedback
from windcity_arena.report.feedback.write import write_feedback
from windcity_arena.report.site.build import write_site

pytestmark = pytest.mark.needs("module:axe_playwright_python")
PHONE = {"viewport": {"width": 360, "height": 640}, "color_scheme": "dark"}
DESKTOP = {"viewport": {"width": 1200, "height": 800}, "color_scheme": "light"}


def violations(page):
    from axe_playwright_python.sync_playwright import Axe

    found = Axe().run(page, options={"preload": False, "resultTypes": ["violations"]}).response["violations"]
    return [(page.url, each["id"], node["html"][:200]) for each in found for node in each["nodes"][:2]]


@pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["phone", "desktop"])
@pytest.mark.slow
def test_axe_finds_no_fault_and_nothing_is_wider_than_the_screen(visit, copy_of_swiss, formats, device):
    report = write_site(copy_of_swiss, bot_output=True).parent
    forfeit = next(game.slot.id for game in copy_of_swiss.games if "crasher" in game.bots)
    write_feedback(report / "teams", tournament_feedback(copy_of_swiss)[-1:])
    addresses = ["index.html", "bots/5-crasher.html", f"replay.html#game={forfeit}&turn=2"]
    addresses += (
        ["games/1.html", "tables/1.html"] if device is PHONE else ["rules.html", "teams/crasher/index.html"]
    )
    page, found = visit(f"{report.as_uri()}/index.html", within="file:", **device), []
    others = ["stages", "struck"] if device is PHONE else ["halving", "benchmark"]
    fronts = [(formats(name).folder / "report/index.html").as_uri() for name in others]
    for address in [*(f"{report.as_uri()}/{address}" for address in addresses), *fronts]:
        page.goto(address)
        page.locator("h1:visible").wait_for()
        found += violations(page)
        assert page.evaluate("document.documentElement.scrollWidth") == device["viewport"]["width"], address
        if "replay" in address:
            page.keyboard.press("End")
            found += violations(page)
            page.click("#open-help")
            found += violations(page)
    page.goto((formats("halving").folder / "report/show.html").as_uri() + "#2")
    found += [each for each in violations(page) if each[1] != "page-has-heading-one"]  # that is on slide 0
    assert found == []
    page.evaluate("document.querySelector('main').replaceChildren(document.createElement('input'))")
    assert "label" in [rule for _, rule, _ in violations(page)]  # so axe does look
