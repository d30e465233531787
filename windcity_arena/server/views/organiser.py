"""The organiser's pages. What affects the contest is done by the season, which writes it in the journal."""

from base64 import b64encode
from datetime import datetime
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpResponse

from windcity_arena.base import InputError, Node
from windcity_arena.course import parse_roster
from windcity_arena.entries import same_name_key
from windcity_arena.results import csv_rows
from windcity_arena.season import read_deadline, team_view, utc_text
from windcity_arena.server import accounts, uploads
from windcity_arena.server.listener import SMALL_BODY
from windcity_arena.server.models import Account, Upload
from windcity_arena.server.refusals import not_found
from windcity_arena.server.visit import Visit

_UPLOADS_SHOWN = 30


def home(visit: Visit) -> HttpResponse:
    contest, queue = visit.contest, uploads.queued()
    known = {account.key: account for account in Account.objects.exclude(key="")}
    entered = {same_name_key(team.name): team for team in visit.state.teams.values() if not team.house}
    return visit.page(
        "organiser",
        teams=[(known.get(key), entered.get(key)) for key in sorted(known.keys() | entered.keys())],
        queue=queue[:_UPLOADS_SHOWN],
        queued=len(queue),
        running=dict(contest.checkers.running),
        setbacks=dict(contest.checkers.setbacks),
        at_once=contest.checkers.at_once,
        ladder=contest.ladder,
        mistakes=contest.season.apply_settings_or_warn().values(),
        disk=contest.folders.disk(),
        code=accounts.join_code(),
        address=visit.address,
        max_roster=SMALL_BODY,
    )


def team(visit: Visit) -> HttpResponse:
    name = _team_name(visit, visit.request.GET.get("name", ""))
    latest = Upload.objects.filter(account=accounts.find_team(name)).order_by("-pk")[:_UPLOADS_SHOWN]
    entered = visit.state.find(name)
    view = entered and team_view(visit.state, entered)
    return visit.page("organiser_team", name=name, team=entered, view=view, uploads=latest)


def rule_on_team(visit: Visit) -> HttpResponse:
    season, name = visit.contest.season, _team_name(visit, visit.field("team"))
    match visit.field("action"):
        case "token":
            return _show(visit, accounts.invite_teams(season, visit.address, [], anew=[name]))
        case "withdraw":
            season.withdraw(name)
            done = "is withdrawn from the next batch on"
        case "strike":
            season.strike(name, visit.field("why"))
            done = "is struck"
        case "reinstate":
            season.strike(name, visit.field("why"), undo=True)
            done = "is no longer struck"
        case _:
            raise InputError("Use one of the page's buttons.")
    return visit.go_to(f"organiser/team?{urlencode({'name': name})}", f"{name} {done}.")


def invite(visit: Visit) -> HttpResponse:
    names = [line for line in visit.field("teams").splitlines() if line.strip()]
    if file := visit.request.FILES.get("roster"):
        roster = parse_roster(file.read(), file.name or "the roster")
        names += roster.teams
        for warning in roster.warnings:
            messages.warning(visit.request, warning)
    if not names:
        raise InputError("Type a team's name, or choose a roster.")
    return _show(visit, accounts.invite_teams(visit.contest.season, visit.address, names))


def sign_up(visit: Visit) -> HttpResponse:
    if visit.field("action") == "open":
        accounts.open_sign_up()
        return visit.go_to("organiser", f"Sign-up is open, with the join code {accounts.join_code()}.")
    accounts.close_sign_up()
    return visit.go_to("organiser", "Sign-up is closed.")


def steer(visit: Visit) -> HttpResponse:
    season, ladder = visit.contest.season, visit.contest.ladder
    match visit.field("action"):
        case "pause":
            season.pause()
            done = "The ladder pauses after the batch under way. Teams can still upload."
        case "resume":
            season.resume()
            done = "The ladder plays on."
        case "deadline":
            closes = _deadline(visit)
            season.move_deadline(closes)
            ladder.call_off_final()
            done = f"The deadline is moved to {utc_text(closes)}." if closes else "There is no deadline now."
        case "void":
            done = f"Batch {season.void_batch(visit.field('why')):,} is voided. The journal says so."
        case "close":
            season.close()
            done = "Entries are closed."
        case "final":
            season.close()
            ladder.ask_for_final(visit.field("beacon") or None)
            done = "Entries are closed. The final starts when every upload has been checked."
        case _:
            raise InputError("Use one of the page's buttons.")
    return visit.go_to("organiser", done)


def drop(visit: Visit) -> HttpResponse:
    upload = Upload.objects.filter(receipt=visit.field("upload")).first()
    if upload and visit.contest.checkers.drop(upload):
        return visit.go_to("organiser", "The upload is refused, unchecked. The journal says so.")
    return visit.go_to("organiser", "That upload is being checked, or has been.", is_error=True)


def _deadline(visit: Visit) -> datetime | None:
    if not (typed := visit.field("closes")):
        return None
    closes = read_deadline(Node(typed, "The deadline"))
    if closes <= visit.received:
        raise InputError(f"{utc_text(closes)} has passed. Give a time to come, or press Close entries now.")
    return closes


def _team_name(visit: Visit, typed: str) -> str:
    entered, account = visit.state.find(typed), accounts.find_team(typed)
    if entered and not entered.house:
        return entered.name
    if account:
        return account.name
    raise not_found("team")


def _show(visit: Visit, invited: accounts.Invited) -> HttpResponse:
    """Tokens are stored only as hashes, so the CSV file cannot be fetched later. It is in the page."""
    rows = ({"team": each.team, "link": each.link, "token": each.token} for each in invited.invitations)
    table = b64encode(b"".join(csv_rows(rows))).decode()
    return visit.page("invited", invited=invited, csv=table)
