"""A browser shows only the answer to the second click, so that answer must be as good as the first."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest


def form_on(visitor, route):
    return {"csrfmiddlewaretoken": re.search(r'middlewaretoken" value="(\w+)"', visitor.get(route).text)[1]}


@pytest.fixture(params=["at once", "first answer lost", "first answer's cookies kept"])
def double_click(request, server):
    """Sends a form twice, and gives the second answer."""

    def click_twice(visitor, route, files=None, **fields):
        fields |= form_on(visitor, "sign-in")
        first = server.visitor()
        first.session.cookies.update(visitor.session.cookies)
        if request.param == "first answer's cookies kept":
            first = visitor
        with ThreadPoolExecutor(2 if request.param == "at once" else 1) as pool:
            answers = pool.map(
                lambda who: who.request("POST", route, data=fields, files=files), [first, visitor]
            )
            return list(answers)[1]

    click_twice.name = request.param
    return click_twice


def test_invite_shows_tokens_that_work(server, double_click):
    name = f"Invited, {double_click.name}"
    _, token = server.secrets_in(double_click(server.organiser, "organiser/invite", teams=name))
    assert server.visitor(token).api("team").json()["team"] == name


def test_a_link_signs_in(server, double_click):
    link, _ = server.invite(f"Linked, {double_click.name}")
    team = server.visitor()
    assert double_click(team, link).status_code == 303
    assert team.get("me").status_code == 200


def test_a_new_token_works_and_its_team_stays_signed_in(server, double_click):
    team = server.team()
    token = re.search(r">(wc_[\w-]+)<", double_click(team, "me/token").text)[1]
    assert [team.get("me").status_code, server.visitor(token).api("team").status_code] == [200, 200]


def test_an_upload_is_taken_once(server, double_click):
    team = server.team()
    answer = double_click(team, "me/upload", files={"entry": ("notes.txt", "no bot")})
    assert re.findall(r'href="(/entries/\w+)"', team.get("me").text) == [answer.headers["Location"]]


def test_only_a_forms_latest_sending_is_a_repeat(server):
    form = form_on(server.organiser, "organiser")
    for action in ("close", "open", "close"):
        server.organiser.request("POST", "organiser/sign-up", data=form | {"action": action})
        assert server.visitor().get("join").status_code == (200 if action == "open" else 403)


def test_an_answer_is_not_repeated_after_signing_out(server):
    team = server.team()
    form = form_on(team, "me")
    assert "wc_" in team.request("POST", "me/token", data=form).text
    team.post("sign-out")
    assert team.request("POST", "me/token", data=form).headers["Location"] == "/sign-in"
