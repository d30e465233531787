"""`/play`: a visitor against a house bot."""

import json
import re

import pytest

from tests.report.conftest import browser  # noqa: F401
from tests.server.test_browser import PHONE, open_page  # noqa: F401
from windcity_arena import load_ruleset


def start(visitor, rival):
    answer = visitor.post("play", rival=rival)
    assert answer.status_code == 303, answer.text
    return answer.headers["Location"].removeprefix("/")


def play_to_the_end(visitor, table):
    token = re.search(r'name="csrf-token" content="(\w+)"', visitor.get(table).text)[1]
    shown = visitor.get(f"{table}/state").json()
    while "ending" not in shown:
        answer = [shown["number"], shown["question"]["suggested"] if shown["question"] else []]
        method = "POST" if shown["question"] else "GET"
        sent = visitor.request(
            method, f"{table}/state", data=json.dumps(answer), headers={"X-CSRFToken": token}
        )
        shown = sent.json()
    return shown


def test_anyone_plays_a_house_bot_and_the_season_never_hears_of_it(server):
    visitor, head = server.visitor(), server.season.state().head
    assert 'href="/play"' in visitor.get("rules").text
    assert visitor.post("play", rival="Ann").status_code == 404
    table = start(visitor, "dice")
    assert f'href="/{table}"' in visitor.get("play").text
    assert visitor.get(f"{table}/replay").status_code == 404
    assert sorted(play_to_the_end(visitor, table)["bots"]) == ["dice", "human"]
    assert visitor.get(f"{table}/replay").status_code == 200
    assert server.season.state().head == head
    gone = visitor.get("play/guess/state", headers={"Accept": "application/json"})
    assert "Start a new one" in gone.json()["error"]


@pytest.mark.slow
def test_a_house_bot_with_files_plays_in_the_sandbox_and_its_games_are_bounded(new_server, arena):
    body = "def place(self, view, options):\n    open('escaped', 'w')\n    return options[0]"
    server = new_server(house=["random", str(arena.bot("writer", body))]).create().start()
    visitor = server.visitor()
    tables = [start(visitor, "writer") for _ in range(8)]
    assert visitor.post("play", rival="writer").status_code == 429
    start(visitor, "random")
    assert any("forfeited" in sentence for sentence in play_to_the_end(visitor, tables[0])["ending"])
    start(visitor, "writer")  # in the place of the one that is over
    assert not list(arena.folder.rglob("escaped"))


def question(page):
    page.wait_for_selector("#buttons:visible, #ending:visible")
    return page.inner_text("#prompt") if page.is_visible("#buttons") else None


@pytest.mark.slow
def test_a_whole_game_by_keyboard_with_a_reload_and_the_first_moves_by_mouse_and_touch(new_server, open_page):  # noqa: F811
    server = new_server(ruleset=load_ruleset().as_dict()).create().start()
    for options in ({}, PHONE | {"has_touch": True}):
        page = open_page(f"{server.address}rules", **options)
        page.get_by_role("link", name="Learn it by playing a game").click()
        page.get_by_role("button", name="Play random").click()
        first, target = question(page), page.locator(".target").nth(2)
        target.tap() if options else target.hover()
        assert page.inner_text("#effect").startswith("[")
        assert question(page) == first
        target.tap() if options else target.click()
        assert question(page) != first
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    plans = 0
    while asked := question(page):
        if asked.startswith(("Which actions", "In which order")):
            page.keyboard.press("ArrowDown")
            chosen = page.inner_text("#options label:has(:checked) b")
            assert page.inner_text("#effect").startswith(chosen)
            assert page.locator(".foreseen").count() == (chosen != "buy")
            if (plans := plans + 1) == 2:
                board = page.locator(".piece").count() + page.locator("#board .gone").count()
                page.reload()
                assert question(page) == asked
                assert page.locator(".piece").count() + page.locator("#board .gone").count() >= board
                continue
        if asked.startswith("Which houses do you insure"):
            page.get_by_role("button", name="Suggest").click()
            assert page.inner_text("#effect") != "Choose on the board."
            page.focus("#confirm")
        page.keyboard.press("Enter")
    assert plans > 2
    assert re.search("wins|share the win", page.inner_text("#result"))
    page.get_by_role("link", name="Watch the replay").click()
    assert page.inner_text("#title") == "Your game"
