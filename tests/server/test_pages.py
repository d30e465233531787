"""The server draws a season from the same pages as the static site."""

import html
import re

import pytest


def section(page, name):
    """The text of a section, without its markup."""
    markup = re.search(rf'<section id="{name}">(.*?)</section>', page, re.S)[1]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


@pytest.mark.slow
def test_the_front_page_has_the_static_sites_ladder_withdrawals_and_rulings(server):
    team = server.team("Leaver")
    team.enter(server.bot("leaver"))
    assert "It has yet to play, so it has no rank." in team.get("me").text
    assert "No rank Leaver new" in section(team.get("").text, "ladder")
    for action, why in (("strike", "<b>copied</b>"), ("reinstate", "a mistake"), ("withdraw", "")):
        server.organiser.post("organiser/team", team="Leaver", action=action, why=why)
    server.season.update_site()
    served, stored = server.visitor().get("").text, (server.folder / "report/index.html").read_text()
    assert "Leaver was struck: <b>copied</b>" in section(served, "rulings")
    assert "Leaver" in section(served, "ladder").partition("Withdrawn:")[2]
    for name in ("ladder", "rulings"):
        assert section(served, name) == section(stored, name)
    assert "<dt>Seats a table</dt><dd>2</dd>" in served
    assert "<dt>Ruleset</dt><dd><bdi>short</bdi></dd>" in served


def test_a_house_bot_is_a_yardstick_with_no_rank_and_no_medal(server):
    front = server.visitor().get("").text
    house = re.findall(r'<tr class="house">(.*?)</tr>', front, re.S)
    assert [("No rank" in row, bool(re.search(r"rank\d", row))) for row in house] == [(True, False)] * 2
    assert "rank1" in front
    assert "House bots are yardsticks" in front
    page = server.visitor().get("team?name=dice").text
    assert ("It takes no rank" in page, "<dt>Rating" in page, "Ladder rank" in page) == (True, True, False)
