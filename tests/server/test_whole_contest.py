"""A contest from an empty folder to a revealed final. Once `serve` runs, everything happens in a browser."""

import re
from contextlib import nullcontext
from functools import partial

import pytest

from tests.report.conftest import browser  # noqa: F401
from tests.server.test_browser import PHONE, open_page, press  # noqa: F401
from tests.server.test_deploy import behind_nginx
from windcity_arena.game import parse_log

DESKTOP = {"viewport": {"width": 1280, "height": 720}}
WINNER, LOSER = "Zoë & co", "Invited"
GREEDY = "from windcity_arena.builtin import Greedy\n\n\nclass Entry(Greedy):\n    pass\n"


def sees(page, text):
    """Waits for the text, without a reload, on a page that is no wider than its screen."""
    page.get_by_text(text).locator("visible=true").first.wait_for()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url


def follow(page, link):
    page.get_by_role("link", name=link, exact=True).first.click()


def set_up(organiser):
    press(organiser, "Sign in")
    sees(organiser, "Set up your contest")
    settings = {"Name": "Storm Cup", "Front page": "Win a **kite**.", "Deadline": "2099-01-01 12:00 UTC"}
    for label, value in (settings | {"House bots": "random", "Games in a batch": "24"}).items():
        organiser.get_by_label(label, exact=True).fill(value)
    organiser.get_by_label("Knockout").check()
    press(organiser, "Save")
    press(organiser, "Open sign-up")
    code = organiser.locator("#code").inner_text()
    organiser.get_by_label("Names").fill(LOSER)
    press(organiser, "Invite")
    with organiser.expect_download() as download:
        follow(organiser, "Save as CSV")
    follow(organiser, "Back to the organiser's page")
    return code, re.search(r"http[^,]+", download.value.path().read_text())[0]


def sign_up(team, code):
    sees(team, "Win a kite.")
    sees(team, re.compile(r"\d+ days \d+ hour"))
    follow(team, "Enter a bot")
    follow(team, "Sign up")
    for label, value in {"Team name": WINNER, "Join code": code, "Contact": "zoe@example.org"}.items():
        team.get_by_label(label).fill(value)
    team.get_by_label("We accept the rules").check()
    press(team, "Sign up")
    sees(team, "Your token")
    team.reload()  # which must not send the form again


def upload(team, path):
    team.locator("[name=entry]").set_input_files(path)
    for box in team.get_by_label("We accept the rules").all():
        box.check()
    press(team, "Upload")
    sees(team, "It passed the check.")
    follow(team, "My team")


def show(organiser):
    follow(organiser, "Show it on a projector")
    organiser.locator("#next").wait_for()
    while organiser.is_enabled("#next"):
        assert "wins" not in organiser.inner_text("main")
        press(organiser, "Next")
    sees(organiser, "Only you can see the final.")
    assert organiser.inner_text(".winner h2") == WINNER


@pytest.mark.slow
@pytest.mark.parametrize(
    ("screen", "has_nginx"),
    [(PHONE, False), pytest.param(DESKTOP, True, marks=pytest.mark.needs("nginx", "openssl"))],
    ids=["phone", "desktop-behind-nginx"],
)
def test_from_an_empty_folder_to_a_revealed_final(new_server, arena, open_page, screen, has_nginx):  # noqa: F811
    server = new_server()
    server.folder.mkdir()
    with behind_nginx(server, arena) if has_nginx else nullcontext(server.start(sign_in=False)):
        visit = partial(open_page, ignore_https_errors=True, **screen)
        organiser = visit(server.organiser_link)
        code, invitation = set_up(organiser)
        spectator, winner, loser = visit(server.address), visit(server.address), visit(invitation)
        spectator.get_by_role("region", name="Ladder").focus()
        sign_up(winner, code)
        press(loser, "Sign in")
        winner.locator("[name=entry]").wait_for()
        upload(loser, arena.write("dice.py", server.bot("dice")))
        press(organiser, "Pause the ladder")
        upload(winner, arena.write("gale.py", GREEDY))
        winner.locator("[name=entry]").set_input_files(arena.write("next.py", GREEDY))

        # The ladder and a team's page update, and keep the focus and a chosen file.
        spectator.locator("#ladder a", has_text=LOSER).focus()
        press(organiser, "Resume the ladder")
        server.until(
            lambda: any(row["rank"] == 1 and row["bot"] == WINNER for row in server.season.standings())
        )
        press(organiser, "Pause the ladder")
        sees(winner, "Ladder rank")
        assert winner.locator("[name=entry]").evaluate("input => input.files.length") == 1
        sees(spectator, f"{WINNER} leads the ladder")
        assert spectator.evaluate("document.activeElement.textContent") == LOSER
        interval = spectator.locator("#ladder .interval").first.bounding_box()
        assert interval["x"] + interval["width"] < screen["viewport"]["width"]

        organiser.get_by_label("Hold the result back").check()
        press(organiser, "Start the final")
        sees(organiser, "only you can see it")
        sees(spectator, "The organiser will reveal the result.")
        show(organiser)
        winner.reload()
        assert "won the final" not in winner.inner_text("main") + spectator.inner_text("main")
        assert spectator.request.get(f"{server.address}final/show.html").status == 404

        press(organiser, "Reveal the final")
        sees(spectator, f"{WINNER} won the final.")
        sees(winner, "It won the final!")
        follow(spectator, "See how it went.")
        sees(spectator, f"{WINNER} wins")
        follow(spectator, "Watch a game")
        sees(spectator, "The stone lies at sea")
        with spectator.expect_download() as download:
            follow(spectator, "Download this game's log")
        assert WINNER in parse_log(download.value.path().read_bytes(), "the log").header.bots
        follow(spectator, "Storm Cup")
        sees(spectator, "The contest is over.")
        assert spectator.url == server.address
        for page in (organiser, spectator, winner, loser):
            page.close()  # before the server stops, which a live page would notice
    assert "Traceback" not in server.log
