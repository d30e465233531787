"""Invitations, links, tokens and sign-up."""

import json
import re
import sqlite3
from contextlib import closing

import pytest


def test_a_link_survives_being_opened_and_signs_in_once(server):
    link, token = server.invite("Linked")
    assert token not in link
    first, second = server.visitor(), server.visitor()
    assert "Linked" in second.get(link).text  # as a mail scanner would
    assert first.post(link).headers["Location"] == "/me"
    assert "Linked" in first.get("me").text
    assert second.post(link).status_code == 410
    assert second.post(server.organiser_link).status_code == 410
    assert server.visitor(link.rpartition("/")[2]).api("team").status_code == 401


def test_a_link_expires(server):
    link, _ = server.invite("Late")
    with closing(sqlite3.connect(server.folder / "server/server.sqlite3", timeout=60)) as database, database:
        database.execute("UPDATE server_signinlink SET expires = datetime(expires, '-7 days')")
    assert server.visitor().post(link).status_code == 410


def test_no_token_or_link_is_stored_or_logged(server):
    link, token = server.invite("Discreet")
    team = server.visitor(token)
    team.post(link)
    team.post("sign-in", token=token)
    team.api("nowhere")
    stored = b"".join(path.read_bytes() for path in server.folder.glob("server/server.sqlite3*"))
    assert b"Discreet" in stored
    for secret in (token, link.rpartition("/")[2]):
        assert secret.encode() not in stored
        assert secret not in server.log
    assert (server.folder / "server").stat().st_mode & 0o077 == 0


def test_a_pasted_token_signs_in_until_the_team_signs_out(server):
    team = server.visitor()
    cookie = team.post("sign-in", token=f" {server.ann.token}\n").headers["Set-Cookie"]
    assert re.search(r"windcity_\w+=\w+;[^=]*=[^=]*HttpOnly.*SameSite=Lax", cookie)
    copy = server.visitor()
    copy.session.cookies.update(team.session.cookies)
    assert copy.get("me").status_code == 200
    team.post("sign-out")
    assert copy.get("me").status_code == 303


def test_replacing_a_lost_token_locks_its_finder_out(server):
    old_link, old_token = server.invite("Careless")
    finder = server.visitor(old_token)
    finder.post("sign-in", token=old_token)
    _, token = server.secrets_in(server.organiser.post("organiser/team", team="careless", action="token"))
    assert [finder.get("me").status_code, finder.api("team").status_code] == [303, 401]
    assert finder.post(old_link).status_code == 410
    assert server.visitor(token).api("team").json()["team"] == "Careless"


def test_a_team_that_makes_a_new_token_stays_signed_in(server):
    team = server.team()
    token = re.search(r">(wc_[\w-]+)<", team.post("me/token").text)[1]
    assert [team.get("me").status_code, team.api("team").status_code] == [200, 401]
    assert server.visitor(token).api("team").json()["team"] == team.name


@pytest.mark.parametrize("name", ["DICE", "greedy", "lnnocent", "Organiser", "x" * 101, "a\x1b[2Jb"])
def test_one_unusable_name_invites_nobody(server, name):
    assert server.organiser.post("organiser/invite", teams=f"Innocent\n{name}").status_code == 400
    assert "Innocent" not in server.organiser.get("organiser").text


def test_invite_works_beside_the_running_server(server):
    roster = server.arena.write("roster.csv", "team\nAnn\nListed\n")
    done = server.arena("invite", "contest", "Named", "named ", "--roster", roster, "--organiser", "--json")
    invited = json.loads(done.stdout)
    assert list(invited["tokens"]) == ["Named", "Listed"]
    assert "have a token: Ann" in done.stderr
    assert server.visitor(invited["tokens"]["Listed"]).api("team").json()["team"] == "Listed"
    assert server.visitor().post(invited["links"]["Named"]).headers["Location"] == "/me"
    assert server.visitor().post(invited["organiser"]).headers["Location"] == "/organiser"


def test_sign_up_needs_the_code_and_a_free_name_and_cannot_be_guessed_at(server):
    server.organiser.post("organiser/sign-up", action="open")
    try:
        code = re.search(r'id="code"[^>]*>([^<]+)', server.organiser.get("organiser").text)[1]
        newcomer = server.visitor()
        details = {"members": "Jo Iner", "contact": "jo@example.org", "accept": "yes"}
        for mistake, words in (
            ({"team": " ANN "}, "ask a teammate for its token, or for a link from the team&#39;s page. Or"),
            ({"team": "\u0410nn"}, "looks too much like"),
            ({"accept": ""}, "To take part, accept the rules"),
            ({"contact": ""}, "Say how the organiser can reach you"),
        ):
            assert words in newcomer.post("join", code=code, **details | {"team": "Joiners"} | mistake).text
        page = newcomer.post("join", team="Joiners", code=code.upper().replace("-", " "), **details)
        managed = server.organiser.get("organiser/team?name=Joiners").text
        assert all(words in managed for words in ("Jo Iner", "jo@example.org", "They accepted the rules"))
        assert (
            server.visitor(re.search(r">(wc_[\w-]+)<", page.text)[1]).api("team").json()["team"] == "Joiners"
        )
        assert "Joiners" in newcomer.get("me").text
        guesses = [newcomer.post("join", team="Guessers", code=f"guess-{number}") for number in range(21)]
        assert [guess.status_code for guess in guesses] == [400] * 20 + [429]
        assert int(guesses[-1].headers["Retry-After"]) <= 60
    finally:
        server.organiser.post("organiser/sign-up", action="close")
    assert server.visitor().post("join", team="Latecomers", code=code).status_code == 403
