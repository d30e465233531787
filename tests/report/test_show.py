"""The page for a projector, the game that the front page offers, and pages after a ruling."""

import shutil

import pytest

from tests.tournament.conftest import made_up  # noqa: F401
from windcity_arena import strike
from windcity_arena.report.site.highlight import game_to_watch
from windcity_arena.report.site.show import MAX_ROWS, read_slides

CONFIGS = [
    {"format": "round-robin", "deals": 4},
    {"format": "swiss", "rounds": 30},
    {"format": "gauntlet"},
    {"format": "knockout", "deals": 4},
    {"format": "halving", "games": 2000},
    {"stages": [{"groups": 2, "advance": 2, "format": "halving", "games": 600}, {"format": "swiss"}]},
]


@pytest.mark.parametrize("config", CONFIGS, ids=str)
@pytest.mark.parametrize("bots", [4, 9])
def test_no_slide_has_the_result_of_the_last_deal(made_up, config, bots):  # noqa: F811
    """Two tournaments that differ only in their last deal have the same slides, up to the countdown."""
    first = made_up(bots, table_size=2, **config)
    last = first.games[-1].slot

    def upset(bot, fixture):
        return int(bot[1:]) * (
            -1 if (fixture.slot.round, fixture.slot.deal) == (last.round, last.deal) else 1
        )

    slides = [
        [slide for slide in read_slides(results) if slide.title != "The result"]
        for results in (first, made_up(bots, upset, table_size=2, **config))
    ]
    assert slides[0] == slides[1]
    assert min(len(first.rounds), 10) <= len(slides[0]) <= 20
    countdown = [slide for slide in read_slides(first) if slide.title == "The result"]
    assert bool(countdown) == (config.get("format") not in ("knockout", "halving"))
    assert first.standings[0]["bot"] not in [row.bot for slide in countdown for row in slide.panels[0].rows]


def test_a_large_field_fits_its_slides(made_up):  # noqa: F811
    slides = read_slides(made_up(130, table_size=2, format="knockout"))
    assert max(sum(len(panel.rows) for panel in slide.panels) for slide in slides) == MAX_ROWS
    assert [slide.title for slide in slides][-3:] == ["Semi-final", "Semi-final", "Final"]


def test_the_game_to_watch_is_a_close_win_over_a_strong_rival(made_up):  # noqa: F811
    def score(bot, fixture):
        close = {1: 60, 2: 95, 3: None}[fixture.slot.deal]
        return 100 if bot == "b3" else close if bot == "b2" else 90 - int(bot[1:]) * (fixture.index % 2) - 60

    game = game_to_watch(made_up(4, score, table_size=2, deals=3))
    assert sorted(game.scores) == [95, 100]


@pytest.mark.parametrize(
    "size", [(1280, 720), pytest.param((360, 640), marks=pytest.mark.slow)], ids=["projector", "phone"]
)
def test_the_show_steps_through_the_rounds_and_then_names_the_winner(visit, formats, size):
    results = formats("knockout")
    winner, viewport = results.standings[0]["bot"], dict(zip(("width", "height"), size, strict=True))
    page = visit((results.folder / "report/show.html").as_uri(), viewport=viewport)
    assert winner not in page.inner_text("main") + page.title()
    titles = []
    while page.is_enabled("#next"):
        assert "wins" not in page.inner_text("main")
        page.keyboard.press("PageDown") if size[0] > 360 else page.mouse.click(180, 20)
        titles.append(page.inner_text(".slide:visible h2"))
        assert page.evaluate("[document.body.scrollWidth, document.body.scrollHeight]") == list(size)
    assert list(dict.fromkeys(titles))[1:-2] == ["Round 1", "Semi-final", "Final"]
    assert titles[-1] == winner
    page.keyboard.press("ArrowLeft")
    page.reload()
    assert page.inner_text(".slide:visible h2") == titles[-2]


def test_after_a_ruling_the_bracket_agrees_with_the_winner(visit, formats, tmp_path):
    played = formats("stages")
    champion, runner_up = (row["bot"] for row in played.standings[:2])
    results = strike(shutil.copytree(played.folder, tmp_path / "results"), champion, "Copied")
    page = visit((results.folder / "report/index.html").as_uri())
    assert page.inner_text(".verdict").startswith(f"{runner_up} wins")
    assert page.inner_text(".champion b") == runner_up
    assert page.locator(".bracket .match p:has(abbr) .struck").count() == 0
    assert f"a walkover for {runner_up}" in page.inner_text(".bracket")
    assert "by walkover" in page.inner_text("#leaderboard tbody tr")
    assert page.locator("#stage1 tbody tr:first-child .good").count() == 2
    assert page.locator("#stage1 .good").count() == 2
    assert page.locator(".seeding .bot").all_text_contents() == list(results.draws[1])
    assert results.rulings[0].time not in page.inner_text("#rulings")
    assert "UTC" in page.inner_text("#rulings")
