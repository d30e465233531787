"""The site's pages in a real browser."""

from dataclasses import replace
from shlex import split

import msgspec
import pytest

from windcity_arena.game import read_turns
from windcity_arena.report.site.build import write_site
from windcity_arena.report.site.style import game_styles
from windcity_arena.results import read_log


def front(results):
    return (results.folder / "report" / "index.html").as_uri()


def table(page, selector):
    cells = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent.trim()))"
    page.locator(f"{selector} tbody tr").first.wait_for(state="attached")  # a click may still be loading it
    page.wait_for_load_state()
    return page.eval_on_selector_all(f"{selector} tbody tr", cells)


def test_the_front_page_shows_the_results(visit, swiss):
    page = visit(front(swiss))
    assert [[row[1], row[2], row[3], row[5].rstrip("≈")] for row in table(page, "#leaderboard")] == [
        [row["bot"], f"{row['points']:.3f}", str(row["byes"]), f"{row['rating']:.0f}"]
        for row in swiss.standings
    ]
    order = [row["bot"] for row in swiss.standings]
    grid = table(page, "#head-to-head")
    met = {bot for game in swiss.games if "crasher" in game.bots for bot in game.bots}
    assert [row[1 + order.index("crasher")] for row in grid] == [
        "" if bot == "crasher" else "100%" if bot in met else "·" for bot in order
    ]
    crashes = sum("crasher" in game.bots for game in swiss.games)
    assert table(page, "#forfeits") == [["crasher", f"crashed in {crashes} games", "See why"]]
    first_seat = sum(game.points(0) for game in swiss.games) / len(swiss.games)
    assert table(page, "#seats")[0][2].startswith(f"{first_seat:.3f} ±")
    assert page.inner_text(".command") == f"windcity verify . --commitment {swiss.manifest.commitment}"
    assert [page.locator(part).count() for part in ("#rounds details", ".match", ".lane")] == [3, 6, 5]
    page.locator(".poster .piece").first.wait_for(state="attached")


def test_intervals_are_drawn_to_one_scale(visit, swiss):
    page = visit(front(swiss))
    ends = page.eval_on_selector_all(
        "#leaderboard .range",
        "bars => bars.map(bar => bar.getBBox()).flatMap(({x, width}) => [x, x + width])",
    )
    ratings = [row[end] for row in swiss.standings for end in ("rating_low", "rating_high")]
    scale = (max(ends) - min(ends)) / (max(ratings) - min(ratings))
    assert max(ends) - min(ends) > 150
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
    page.click("#forfeits .button")
    assert "It crashed when asked to plan. RuntimeError: out of ideas" in page.inner_text("#forfeited a")
    page.click("#forfeited a")
    page.locator("#viewer").wait_for()
    assert "crasher crashed and forfeits" in page.text_content("#sentence .fault")
    assert "<b>my secret notes</b>" in page.text_content("#output pre")


def test_the_site_works_from_a_server_under_a_sub_path_and_a_strict_policy(visit, served, swiss):
    page = visit(served(swiss.folder / "report"))
    page.click(".poster")
    page.click("#forward")
    assert page.inner_text("#moment").startswith("Turn 1")
    game = next(game for game in swiss.games if game.slot.id in page.url)
    assert page.title().endswith(f"game {game.slot.rotation} · {' v '.join(game.bots)} · Test Cup")


def test_tables_sort_and_back_returns_to_the_same_place(visit, swiss):
    page = visit(front(swiss), viewport={"width": 360, "height": 600})
    page.click("#leaderboard button:text-is('Forfeits')")  # the last column, so a phone can reach them all
    assert table(page, "#leaderboard")[0][1] == "crasher"
    page.click("#leaderboard button:text-is('Bot')")
    assert [row[1] for row in table(page, "#leaderboard")] == ["ann", "bob", "crasher", "cy", "greedy"]
    page.click("#leaderboard button:text-is('Bot')")
    page.click("#rounds details:last-of-type summary")
    link = page.locator("#rounds details:last-of-type .more").first
    link.scroll_into_view_if_needed()
    left_at = link.bounding_box()["y"]
    link.click()
    page.wait_for_url("**/games/1.html*")
    page.go_back()
    page.wait_for_function("() => history.state.left === null")
    assert link.bounding_box()["y"] == pytest.approx(left_at, abs=2)
    assert [row[1] for row in table(page, "#leaderboard")] == ["greedy", "cy", "crasher", "bob", "ann"]


def test_the_search_finds_a_bot_that_the_front_page_does_not_show(visit, copy_of_swiss, monkeypatch):
    monkeypatch.setattr("windcity_arena.report.site.pages.FRONT_BOTS", 2)
    page = visit(write_site(copy_of_swiss).as_uri())
    page.fill("#search input", "nobody")
    assert page.inner_text(".found") == "No bot has such a name."
    page.fill("#search input", " CRÄ")
    assert page.locator(".found a").all_inner_texts() == ["crasher"]
    page.press("#search input", "Enter")
    page.wait_for_url("**/bots/5-crasher.html")


def test_a_bracket_joins_each_match_to_those_that_fed_it(visit, formats):
    results = formats("knockout")
    page = visit(front(results))
    drawn = page.eval_on_selector_all(
        ".bracket .branch",
        """branches => branches.map(branch => {
            const names = (of, what) => [...of.querySelectorAll(what)].map(bot => bot.textContent).sort();
            const match = branch.lastElementChild;
            const fed = names(branch, ":scope > .feeders > .branch > .match > :is(.bot, .focus)")
                .map(text => text.replace(/✓.*/, ""));
            const {left} = match.getBoundingClientRect();
            return [left, names(match, ".bot"), names(match, ".focus .bot"), fed];
        })""",
    )
    columns = sorted({left for left, *_ in drawn})
    for column, played in zip(columns, results.rounds, strict=True):
        expected = [
            (sorted(m.bots), [bot for bot in m.bots if bot in played.through]) for m in played.matches
        ]
        expected += [([bot], []) for bot in played.sat_out]
        assert sorted((bots, won) for left, bots, won, _ in drawn if left == column) == sorted(expected)
    assert all(fed == bots for left, bots, _, fed in drawn if left > columns[0])
    assert len(results.rounds[0].sat_out) == page.locator(".sat-out").count() == 3
    ties = sum(len(played.tie_breaks) for played in results.rounds)
    assert page.inner_text(".bracket").count("decided by") == ties > 0


@pytest.mark.slow
def test_every_leaderboard_shows_what_decides_it_and_each_format_its_own(visit, formats):
    page = visit(front(formats("gauntlet")), within="file:")
    for name in formats.names:
        results = formats(name)
        page.goto(front(results))
        assert page.inner_text(".rule-of-rank") == results.ranking.rule
        figures = page.eval_on_selector_all(
            "#leaderboard td.decides", "all => all.map(td => td.firstChild.data)"
        )
        assert figures == [
            results.ranking.figures.get(row["bot"], f"{row['points']:.3f}") for row in results.standings
        ]
        if name == "gauntlet":
            assert page.inner_text("#leaderboard th:has(.tag)") == "cy challenger"
        elif name == "halving":
            rounds = page.locator(".round-standings").all()
            through = [set(each.locator("th:has(.good) .bot").all_text_contents()) for each in rounds]
            assert through == [*(set(played.through) for played in results.rounds[:-1]), set()]
        elif name == "benchmark":
            marks = {row[0]: float(row[1].split()[0]) for row in table(page, "#marks")}
            assert marks == pytest.approx({mark["bot"]: mark["points"] for mark in results.marks}, abs=0.001)
        elif name == "stages":
            through = page.locator("#stage1 th:has(.good) .bot").all_text_contents()
            assert through == [bot for group in results.stages[0].groups for bot in group.through]
            assert sorted(page.locator("#stage2 .bracket .match .bot").all_text_contents()) == sorted(through)
        elif name == "struck":
            rulings = page.locator("#rulings li").all_text_contents()
            assert [ruling.split(" (")[0] for ruling in rulings][1:] == [
                "ann was reinstated",
                "bob was disqualified",
            ]
            page.click("#rulings .struck")
            assert "Copied <b>code</b>" in page.inner_text(".verdict")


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


@pytest.mark.slow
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
        assert page.locator("main img:not([src^=data]), main script, [onload], [onerror]").count() == 0, path
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
        assert path.name == "rules.html" or hostile[1] in page.text_content("main"), path
    assert len({path.name.lower() for path in (report / "bots").iterdir()}) == 5


@pytest.mark.slow
def test_each_game_is_found_in_its_pack(visit, tournament):
    results = tournament(bots=["random", {"name": "dice", "bot": "random"}], table_size=2, deals=35)
    report = write_site(results).parent
    assert len(list(report.glob("replays/*"))) == 3
    for game in (results.games[index] for index in (31, 32, 69)):
        page = visit(f"{(report / 'replay.html').as_uri()}#game={game.slot.id}")
        page.locator("#title", has_text=f"deal {game.slot.deal}, game {game.slot.rotation}").wait_for()
    page = visit(f"{(report / 'replay.html').as_uri()}#game=r001-t001-d036-g1")
    page.locator("#missing").wait_for()
