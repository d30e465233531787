"""What a team's uploads cost it, and how it finds its forfeits."""

import html
import io
import re
import zipfile

import pytest

CRASHES_ON_THE_LADDER = """\
from windcity_arena.builtin import RandomBot

class Entry(RandomBot):
    def plan(self, view, options):
        if "/entrants/" in __file__:
            raise ValueError("only in real games")
        return options[0]
"""


def uploads_left(team):
    return int(re.search(r"You have (\d+) uploads? left", team.get("me").text)[1])


def test_a_team_without_a_bot_pays_nothing_for_its_mistakes(server):
    team = server.team()
    for number in range(5):
        assert team.verdict(team.upload(str(number), name="notes.txt"))["status"] == "refused"
    assert uploads_left(team) == 4


def test_the_same_bytes_are_free_even_at_the_limit_and_the_organiser_can_give_more(server):
    team, before = server.ann, uploads_left(server.ann)
    for number in range(before):
        team.verdict(team.upload(f"mistake {number}", name="notes.txt"))
    assert team.upload("another", name="notes.txt").status_code == 429
    assert team.verdict(team.upload("mistake 0", name="notes.txt"))["status"] == "refused"
    server.organiser.post("organiser/team", team="Ann", action="uploads", uploads="3")
    assert uploads_left(team) == 3


def test_a_teammate_is_told_the_way_in_and_gets_a_link(server):
    assert "ask a teammate" in server.visitor().post("sign-in", token="abcd-efgh-jkmn").text
    mate = server.visitor()
    mate.post(re.search(r'id="link"[^>]*>([^<]+)', server.ann.post("me/link").text)[1])
    assert "<h1><bdi>Ann</bdi>" in mate.get("me").text
    assert server.ann.get("me").status_code == 200


@pytest.mark.slow
def test_forfeits_lead_to_tracebacks_in_the_teams_own_file_and_the_final_has_a_winner(new_server):
    server = new_server(folder="a contest").create().start()
    crasher, steady, archive = server.team("Crasher"), server.team("Steady"), io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr("gale.py", CRASHES_ON_THE_LADDER)
    assert crasher.verdict(crasher.upload(archive.getvalue(), name="mine.zip"))["current"]
    steady.enter(server.bot("steady"))
    assert crasher.verdict(crasher.upload(CRASHES_ON_THE_LADDER, name="gale.py"))["current"]
    assert uploads_left(crasher) == 3  # it was the same bot, unzipped
    server.play_a_batch()
    server.organiser.post("organiser/team", team="Crasher", action="rename", name="Renamed")
    server.season.close()
    server.season.final(workers=1)

    games = server.season.games("Renamed", limit=99, final=True)
    page = html.unescape(crasher.get("me").text)
    assert f'href="#forfeits">{len(games)}<' in page
    assert "It came 2nd in the final." in page
    assert "forfeited 2 games of the final" in page
    every = html.unescape(crasher.get("me/forfeits").text)
    assert every.count('File "gale.py", line 6, in plan') == len(games)
    assert "entrants" not in every + crasher.get(f"replay/final/{games[0].id}").text
    assert "It won the final!" in steady.get("me").text
    assert "only in real games" not in steady.get("me/forfeits").text

    def listed(**wanted):
        return steady.get("games", params={"team": "Steady", **wanted}).text.count('class="watch"')

    assert listed(rival="Renamed", version=1) == sum("Steady" in game.bots for game in games)
    assert (listed(rival="Renamed", result="lost"), listed(result="forfeited")) == (0, 0)
