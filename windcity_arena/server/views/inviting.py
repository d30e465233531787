"""How the organiser lets teams in: by name, by a roster, or by a join code."""

import binascii
from base64 import b64decode, b64encode

from django.db import transaction
from django.http import HttpResponse

from windcity_arena.base import InputError
from windcity_arena.course import parse_roster
from windcity_arena.results import csv_rows
from windcity_arena.server import accounts, rosters
from windcity_arena.server.refusals import too_large
from windcity_arena.server.rosters import MAX_ROSTER
from windcity_arena.server.views import organiser
from windcity_arena.server.visit import Visit


def invite(visit: Visit) -> HttpResponse:
    try:
        return _invite(visit)
    except InputError as error:
        return organiser.home(visit, {"invite": str(error)})


def _invite(visit: Visit) -> HttpResponse:
    """A roster is first shown as it was read. Its teams are invited when that page's form comes back."""
    season, names = visit.contest.season, [line for line in visit.field("teams").splitlines() if line.strip()]
    if file := visit.request.FILES.get("roster"):
        data, source = file.read(), file.name or "the roster"
    elif visit.field("data"):
        data, source = _decoded(visit.field("data")), visit.field("source")
    elif names:
        return show(visit, accounts.invite_teams(season, visit.address, names))
    else:
        raise InputError("Type a team's name, or choose a roster.")
    if len(data) > MAX_ROSTER:
        raise too_large(MAX_ROSTER)
    roster = parse_roster(data, source, visit.field("column") or None)
    if visit.field("action") != "invite" or visit.field("shown") != roster.team_column:
        listed, encoded = rosters.read_teams(season, roster), b64encode(data, b"-_").decode()
        return visit.page("roster", roster=roster, listed=listed, data=encoded, source=source, names=names)
    with transaction.atomic():
        invited = accounts.invite_teams(season, visit.address, names)
        rosters.invite_listed(season, visit.address, rosters.read_teams(season, roster), invited)
    return show(visit, invited)


def sign_up(visit: Visit) -> HttpResponse:
    if visit.field("action") == "open":
        accounts.open_sign_up()
        return visit.go_to("organiser", f"Sign-up is open, with the join code {accounts.join_code()}.")
    accounts.close_sign_up()
    return visit.go_to("organiser", "Sign-up is closed.")


def show(visit: Visit, invited: accounts.Invited) -> HttpResponse:
    """Tokens are stored only as hashes, so the CSV file cannot be fetched later. It is in the page."""
    contacts = {each.team: accounts.find_team(each.team) for each in invited.invitations}
    has_contacts = any(account and account.contact for account in contacts.values())
    rows = (
        {"team": each.team, "link": each.link, "token": each.token}
        | ({"contact": account.contact} if has_contacts and (account := contacts[each.team]) else {})
        for each in invited.invitations
    )
    table = b"".join(csv_rows(rows, start="\ufeff"))  # without the byte order mark, Excel misreads UTF-8
    return visit.page("invited", invited=invited, csv=b64encode(table).decode())


def _decoded(text: str) -> bytes:
    try:
        return b64decode(text, b"-_", validate=True)
    except (binascii.Error, ValueError):
        raise InputError("The form cannot be read. Choose the roster again.") from None
