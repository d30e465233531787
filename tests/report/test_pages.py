"""The site's pages in a real browser."""

import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from shlex import split

import msgspec
import pytest

from windcity_arena.report.site.build import write_site
from windcity_arena.report.style import game_styles
from windcity_arena.results.logs import read_log
from windcity_arena.results.turns import read_turns


def front(results):
    return (results.folder / "report" / "index.html").as_uri()


def table(page, selector):
    cells = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent.trim()))"
    return page.eval_on_selector_all(f"{selector} tbody tr", cells)


def test_the_front_page_shows_the_results(visit, swiss):
    page = visit(front(swiss))
    assert [[row[1], row[2], row[4].rstrip("≈")] for row in table(page, "#leaderboard")] == [
        [row["bot"], f"{row['points']:.3f}", f"{row['rating']:.0f}"] for row in swiss.standings
    ]
    order = [row["bot"] for row in swiss.standings]
    grid = table(page, "#head-to-head")
    met = {bot for game in swiss.games if "crasher" in game.bots for bot in game.bots}
    assert [row[1 + order.index("crasher")] for row in grid] == [
        "" if bot == "crasher" else "100%" if bot in met else "·" for bot in order
    ]
    crashes = sum("crasher" in game.bots for game in swiss.games)
    assert table(page, "#forfeits") == [["crasher", f"crashed in {crashes} games", "First"]]
    first_seat = sum(game.points(0) for game in swiss.games) / len(swiss.games)
    assert table(page, "#seats")[0][2].startswith(f"{first_seat:.3f} ±")
    assert page.inner_text(".command") == f"windcity verify . --commitment {swiss.manifest.commitment}"
    assert [page.locator(part).count() for part in ("#rounds details", ".match", ".lane")] == [3, 6, 5]
    assert page.locator(".poster .piece").count() > 0


def test_intervals_are_drawn_to_one_scale(visit, swiss):
    page = visit(front(swiss))
    ends = page.eval_on_selector_all(
        "#leaderboard .interval",
        """bars => bars.map(bar => getComputedStyle(bar, "::before"))
            .flatMap(({left, width}) => [parseFloat(left), parseFloat(left) + parseFloat(width)])""",
    )
    ratings = [row[end] for row in swiss.standings for end in ("rating_low", "rating_high")]
    scale = (max(ends) - min(ends)) / (max(ratings) - min(ratings))
    assert max(ends) - min(ends) > 200
    assert ends == pytest.approx([min(ends) + scale * (rating - min(ratings)) for rating in ratings], abs=1.5)


def test_a_bots_page_leads_to_its_best_game_and_back(visit, swiss):
    page = visit(front(swiss))
    page.click("#leaderboard a:text-is('greedy')")
    games = [(game, game.bots.index("greedy")) for game in swiss.games if "greedy" in game.bots]
    spent = [
        game_styles(list(read_turns(read_log(swiss.log_path(game)))))[seat].plans for game, seat in games
    ]
    assert table(page, "#style")[0][:3] == ["Spent on plans", "", f"{sum(spent) / len(spent):.2f}"]
    assert sum(int(row[1]) for row in table(page, "#opponents")) == sum(g.points(s) == 1 for g, s in games)
    assert f"over {swiss.times()['greedy'].decisions:,} decisions" in page.inner_text("#time")
    best, _ = max(games, key=lambda e: (e[0].points(e[1]), 2 * e[0].scores[e[1]] - sum(e[0].scores)))
    page.click("#best a")
    page.click("#last")
    assert [row[3] for row in table(page, ".seats")] == [str(score) for score in best.scores]
    page.click("#title a")
    page.wait_for_url(f"**/games/1.html#r{best.slot.round}-t{best.slot.table}")


def test_a_forfeited_game_leads_to_the_fault_and_what_the_bot_printed(visit, copy_of_swiss):
    page = visit(write_site(copy_of_swiss, bot_output=True).as_uri())
    page.click("#forfeits .watch")
    page.click("#seats a.tag")
    assert "crasher crashed and forfeits" in page.text_content("#sentence .fault")
    assert "<b>my secret notes</b>" in page.text_content("#output pre")


def test_the_site_works_from_a_server_under_any_path(visit, swiss):
    handler = partial(SimpleHTTPRequestHandler, directory=swiss.folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            page = visit(f"http://127.0.0.1:{server.server_port}/report/")
            page.click(".poster")
            page.click("#forward")
            assert page.inner_text("#moment").startswith("Turn 1")
        finally:
            server.shutdown()


def test_another_game_in_the_address_is_loaded_and_a_bad_one_is_not(visit, swiss):
    replay = front(swiss).replace("index", "replay")
    page = visit(f"{replay}#game={swiss.games[0].slot.id}")
    page.evaluate(f"location.hash = '#game={swiss.games[-1].slot.id}&turn=1'")
    page.locator("#title", has_text="Round 3, table 2, deal 2, game 2").wait_for()
    page.evaluate("location.hash = '#game=../../elsewhere'")
    page.locator("#missing").wait_for()


def test_the_theme_follows_the_system_until_it_is_switched(visit, swiss):
    page = visit(front(swiss), color_scheme="dark")

    def red():
        return int(page.evaluate("getComputedStyle(document.body).backgroundColor")[4:].split(",")[0])

    assert red() < 50
    page.locator("#theme").press("Enter")
    assert red() > 200
    page.reload()
    assert red() > 200


def test_hostile_text_stays_text_and_fits_a_phone_on_every_page(visit, tournament, hostile):
    names = [*hostile[:3], "W" * 40, "../../a"]
    bots = [{"name": name, "bot": "random"} for name in names]
    results = tournament(name=hostile[0], seed=hostile[1], bots=bots, table_size=5, deals=2)
    forged = msgspec.structs.replace(results.manifest, commitment="0; echo <i>'x'", version=hostile[2])
    report = write_site(replace(results, manifest=forged)).parent
    page = visit(front(results), viewport={"width": 360, "height": 700})
    assert sorted(row[1] for row in table(page, "#leaderboard")) == sorted(names)
    assert (page.title(), page.text_content("h1")) == (hostile[0], hostile[0])
    assert split(page.text_content(".command"))[-1] == forged.commitment
    for path in report.rglob("*.html"):
        page.goto(f"{path.as_uri()}#game={results.games[0].slot.id}&turn=2")
        page.locator("h1").wait_for()
        assert page.locator("main img, main script, [onload], [onerror]").count() == 0, path
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
        assert hostile[1] in page.text_content("main"), path
    assert len({path.name.lower() for path in (report / "bots").iterdir()}) == 5
