"""The organiser's forms: settings, announcements, rosters, and what they can do for one team."""

import base64
import html
import re
import shutil
from pathlib import Path

import pytest

LOOKALIKES = Path(__file__).with_name("lookalike-teams.csv")


def hidden_fields(page):
    found = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', page.text)
    return {name: html.unescape(value) for name, value in found if name != "csrfmiddlewaretoken"}


def mistakes(page):
    found = re.findall(r'class="mistake" id="field-([\w-]+)-mistake">(.*?)</p>', page.text, re.S)
    return {name: html.unescape(text) for name, text in found}


def test_a_mistake_stands_beside_its_field_and_nothing_is_saved(server):
    head = server.season.state().head
    typed = {"name": "Kept", "about": "Kept too", "closes": "1/2/2099", "limits.memory": "lots"}
    page = server.organiser.post("organiser/settings", **typed, format="other", final="{format: cup}")
    assert (page.status_code, server.season.state().head) == (400, head)
    assert mistakes(page).keys() == {"closes", "limits-memory", "final"}
    assert "<code>2027-02-01 18:00 Europe/Amsterdam</code>" in mistakes(page)["closes"]
    assert all(text in page.text for text in typed.values())
    assert "`" not in page.text


def test_a_form_saves_what_was_changed_in_it_and_undoes_no_other_edit(server):
    before = hidden_fields(server.organiser.get("organiser/settings"))["before"]
    server.season.change_settings({"challenge_games_an_hour": "77"})
    fields = {"before": before, "challenge_games_an_hour": "300", "isolation": "none"}
    saved = server.organiser.post("organiser/settings", **fields, about="A *prize*\r\n\r\n## Contact")
    assert saved.status_code == 303
    settings = server.season.state().settings
    assert (settings.challenge_games_an_hour, settings.isolation) == (77, "sandbox")
    assert (server.folder / "about.md").read_text() == "A *prize*\n\n## Contact\n"
    assert "A <em>prize</em>" in server.visitor().get("").text
    assert "It is a round-robin" in server.visitor().get("rules").text


def test_an_announcement_is_the_latest_news(server):
    server.organiser.post("organiser/announce", text="<i>Pizza</i>")
    [latest, *_] = server.visitor().get("api/news").json()["news"]
    assert (latest["kind"], latest["text"]) == ("announcement", "<i>Pizza</i>")
    assert all("&lt;i&gt;Pizza" in server.visitor().get(route).text for route in ("", "news"))


def test_a_roster_is_shown_before_anyone_is_invited_and_its_people_stay_private(server):
    roster = "team;student;email;nickname\r\nann;A;a@example.org;x\r\n=Zoë;Zoë Z;z@example.org;Zed\r\n"
    files = {"roster": ("class.csv", roster.encode("cp1252"))}
    preview = server.organiser.post("organiser/invite", files=files)
    assert '<b id="column"><bdi>team</bdi>' in preview.text
    other = server.organiser.post(
        "organiser/invite", **hidden_fields(preview), column="nickname", action="invite"
    )
    assert '<b id="column"><bdi>nickname</bdi>' in other.text
    assert "Zoë" not in server.organiser.get("organiser").text
    page = server.organiser.post("organiser/invite", **hidden_fields(preview), action="invite")
    link, token = server.secrets_in(page)
    table = base64.b64decode(re.search(r"text/csv.*base64,([^\"]+)", page.text)[1]).decode()
    assert table == f"\ufeffteam,link,token,contact\n'=Zoë,{link},{token},z@example.org\n"
    assert server.ann.api("team").status_code == 200
    assert "Zoë Z" in server.organiser.get("organiser/team", params={"name": "=Zoë"}).text
    assert "example.org" not in (server.folder / "journal.jsonl").read_text()


def test_a_roster_of_lookalikes_invites_one_team(server):
    shutil.copy(LOOKALIKES, server.arena.folder)
    done = server.arena("invite", "contest", "--roster", LOOKALIKES.name)
    assert re.findall(r"^(\S.*)\n  Link", done.stdout, re.M) == ["Gale"]
    assert done.stderr.count("Left out") == 6
    assert "from the column 'team'" in done.stderr


def test_the_organiser_tries_a_teams_link_and_locks_nobody_out(server):
    link, _ = server.invite("Tried")
    organiser = server.visitor()
    organiser.post(re.search(r"http\S+", server.arena("invite", "contest", "--organiser").stdout)[0])
    organiser.post(link)
    assert "Back to being the organiser" in organiser.get("me").text
    assert organiser.get("organiser").status_code == 200
    assert organiser.post("sign-out").headers["Location"] == "/organiser"
    assert organiser.get("me").status_code == 403
    assert server.visitor().post(link).headers["Location"] == "/me"
    assert "<code>windcity invite DIR --organiser</code>" in server.ann.get("organiser").text


def test_a_team_that_is_renamed_from_the_command_line_keeps_its_token(server):
    team = server.team("Typpo")
    server.team("Taken")
    assert "is taken" in server.arena("season", "rename", "contest", "Typpo", "taken", status=2).stderr
    server.arena("season", "rename", "contest", "typpo", "Typo")
    assert team.api("team").json()["team"] == "Typo"
    server.organiser.post("organiser/team", team="Typo", action="rename", name="Right")
    assert "<h1><bdi>Right</bdi>" in team.get("me").text


def test_a_team_that_is_removed_is_locked_out_and_frees_its_name(server):
    team = server.team("Spam")
    team.verdict(team.upload("", name="empty.txt"))
    assert server.organiser.post("organiser/team", team="Spam", action="remove").status_code == 303
    assert [team.api("team").status_code, team.get("me").status_code] == [401, 303]
    assert len(server.invite("Spam")) == 2


@pytest.mark.slow
def test_after_the_close(new_server):
    server = new_server().create().start()
    late, other, organiser = server.team("Late"), server.team("Other"), server.organiser
    organiser.post("organiser/sign-up", action="open")
    assert 'href="/join"' in server.visitor().get("sign-in").text
    organiser.post("organiser/season", action="close")
    assert 'href="/join"' not in server.visitor().get("sign-in").text
    for route, fields in (("organiser/season", {"action": "deadline"}), ("organiser/settings", {})):
        asked = organiser.post(route, closes="2099-01-01 12:00 UTC", **fields)
        assert "opens them again for every team" in asked.text
        assert server.season.state().closed
    organiser.post("organiser/team", team="Late", action="extend", until="2099-01-01 12:00 UTC")
    assert "Your extension" in late.get("me").text
    assert "It plays in the final" in late.enter(server.bot("late"))["report"]
    assert other.upload(server.bot("other")).status_code == 403
    answer = re.search(r'value="(\w+)">Save and reopen entries', asked.text)[1]
    organiser.post("organiser/settings", closes="2099-01-01 12:00 UTC", action=answer)
    assert not server.season.state().closed

    organiser.post("organiser/team", team="Late", action="strike", why="copied")
    other.enter(server.bot("late"))
    assert "Other has the same bytes as version 1 of Late" in organiser.get("organiser").text


@pytest.mark.slow
def test_a_setting_that_puts_a_team_out_says_so_before_it_is_saved(new_server):
    server = new_server().create().start()
    server.team("Builder").enter(server.bot("builder"))
    asked = server.until(
        lambda: re.search(
            r'<bdi>Builder</bdi>.*value="(\w+)">Save anyway',
            server.organiser.post("organiser/settings", allow_builtin="[]").text,
            re.S,
        )
    )
    assert server.season.state().settings.allow_builtin
    server.until(
        lambda: (
            server.organiser.post("organiser/settings", allow_builtin="[]", action=asked[1]).status_code
            == 303
        )
    )
    assert not server.season.state().settings.allow_builtin


@pytest.mark.slow
def test_screening_in_the_browser_knows_a_renamed_team_for_one(new_server):
    server = new_server().create().start()
    for name, mark in (("One", "same"), ("Two", "same")):
        server.team(name).enter(server.bot(mark))
    server.play_a_batch()
    server.organiser.post("organiser/team", team="Two", action="rename", name="Three")
    server.play_a_batch()
    server.organiser.post("organiser/screening")
    page = server.until(
        lambda: "Screen again" in (text := server.organiser.get("organiser/screening").text) and text
    )
    assert re.search(r"\n(.*): the same bytes", re.sub("<[^>]*>", "", page))[1] == "One and Three"
