"""The news and the organiser's text, in the journal and on the static site."""

import html
import re

import pytest

from windcity_arena import InputError
from windcity_arena.season import Season, describe_final
from windcity_arena.season.audit import audit_season
from windcity_arena.season.news import headlines

MISTRAL = "=Mistral <b>"


def front_page(season):
    season.update_site()
    return (season.folder / "report/index.html").read_text()


def test_the_news_tells_what_happened_in_order(season):
    old = len(season.news())
    assert {"Gale entered the contest.", "Gale entered version 2."} < {item.text for item in season.news()}
    leader, second = (row["bot"] for row in season.standings() if row["rank"])
    assert next(item.team for item in season.news() if item.kind == "lead") == leader
    season.announce(" <b>Pizza</b> at six\r\nBring a friend ")
    season.strike(leader, "It *copied*")
    season.change_settings({"limits.move": "2s", "closes": "2099-01-01 12:00 UTC"})
    season.withdraw(second)
    assert [(item.kind, item.text) for item in season.news()[:-old]][::-1] == [
        ("announcement", "<b>Pizza</b> at six\nBring a friend"),
        ("strike", f"{leader} was struck: It *copied*"),
        ("lead", f"{second} took the lead."),
        ("settings", "The deadline is now 2099-01-01 12:00 UTC. A decision may now take 2 s of CPU time."),
        ("withdrawal", f"{second} is withdrawn."),
    ]
    assert "&lt;b&gt;Pizza&lt;/b&gt; at six" in front_page(season)


def test_busy_teams_do_not_push_an_announcement_off_the_front_page(season):
    season.announce("Read me")
    for version in (1, 2) * 4:
        season.go_back("Gale", version)
    shown, _ = headlines(season.news())
    assert [item.kind for item in shown] == ["version"] * 4 + ["announcement"]


@pytest.mark.parametrize("text", [" \n", "x" * 2001])
def test_an_announcement_has_a_length(played, text):
    with pytest.raises(InputError, match="1 to 2,000 characters"):
        Season(played).announce(text)


def test_striking_the_champion_is_news_and_names_the_new_winner(ended_season):
    result = r"The final is over\. (.*?)( is the winner| and .* share first place)\."
    champion = re.fullmatch(result, ended_season.news()[0].text)[1]
    [other] = {"Gale", MISTRAL} - {champion}
    ended_season.strike(champion, "copied")
    assert [item.text for item in ended_season.news()[:3]] == [
        f"After this ruling on {champion}, {other} is the winner.",
        f"{champion} was struck: copied",
        "The final is over.",
    ]
    pages = [html.unescape(page.read_text()) for page in ended_season.folder.glob("report/teams/*")]
    assert [f"<bdi>{other}</bdi></h1>" in page for page in pages if "It won the final!" in page] == [True]


def test_about_md_is_markdown_without_html_and_a_copy_of_its_site_verifies(season, tmp_path):
    text = "Café **cup** <script>x</script> [a](javascript:x) ![b](http://b/c.png)\r\n#\xa0Prize\r\n|a|\r\n|-:|\r\n"
    (season.folder / "about.md").write_bytes(text.encode("utf-8-sig"))
    page = front_page(season)
    assert "Café <strong>cup</strong> &lt;script&gt;" in page
    assert page.index("Café") < page.index('id="ladder"') < page.index("<h2>Prize</h2>")
    assert [each for each in ("<script>x", '"javascript', '<img src="http', "style=") if each in page] == []
    season.export(tmp_path / "copy")
    assert "Café" in front_page(Season(tmp_path / "copy"))
    (season.folder / "about.md").write_text("x" * 20_001)
    assert audit_season(tmp_path / "copy", workers=1).problems == []
    with pytest.raises(InputError, match=r"about\.md: The text has 20,001 characters"):
        season.apply_settings()
    (season.folder / "about.md").unlink()
    assert "Café" not in front_page(season)


@pytest.mark.parametrize(
    ("final", "words"),
    [
        ("", "there are 200 games for each team"),
        (
            "{format: knockout, deals: 7, limits: {move: 3s}}",
            "7 deals from every seat. In the final, CPU time for a decision is 3 s.",
        ),
        (
            "{stages: [{format: round-robin, groups: 2, advance: 1}, {format: knockout}]}",
            "the first 1 of each group go on. Stage 2 is a knockout",
        ),
    ],
)
def test_the_final_is_described_as_it_is_set(season, final, words):
    assert season.change_settings({"final": final}).mistakes == {}
    assert words in " ".join(describe_final(season.folder, season.state()))
