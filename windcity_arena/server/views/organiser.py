"""The organiser's pages. What affects the contest is done by the season, which writes it in the journal."""

from datetime import datetime
from http import HTTPStatus

from django.http import HttpResponse

from windcity_arena.base import InputError, Node
from windcity_arena.entries import same_name_key
from windcity_arena.season import read_deadline, struck_twins, utc_text
from windcity_arena.server import accounts, uploads
from windcity_arena.server.models import Account, Challenge, Upload
from windcity_arena.server.rosters import MAX_ROSTER
from windcity_arena.server.views import final
from windcity_arena.server.visit import Visit

_UPLOADS_SHOWN = 30


def home(visit: Visit, problems: dict[str, str] | None = None) -> HttpResponse:
    """`problems` are shown in the forms that they name."""
    contest, queue = visit.contest, uploads.queued()
    known = {account.key: account for account in Account.objects.exclude(key="")}
    entered = {same_name_key(team.name): team for team in visit.state.teams.values() if not team.house}
    return visit.page(
        "organiser",
        HTTPStatus.BAD_REQUEST if problems else HTTPStatus.OK,
        problems=problems or {},
        teams=[(known.get(key), entered.get(key)) for key in sorted(known.keys() | entered.keys())],
        queue=queue[:_UPLOADS_SHOWN],
        queued=len(queue),
        running=dict(contest.checkers.running),
        setbacks=dict(contest.checkers.setbacks),
        at_once=contest.checkers.at_once,
        challenges=Challenge.objects.filter(status=Challenge.OPEN).count(),
        ladder=contest.ladder,
        mistakes=contest.season.apply_settings_or_warn().values(),
        disk=contest.folders.disk(),
        code=accounts.join_code(),
        address=visit.address,
        max_roster=MAX_ROSTER,
        twins=struck_twins(visit.state),
    )


def steer(visit: Visit) -> HttpResponse:
    season, ladder = visit.contest.season, visit.contest.ladder
    match visit.field("action"):
        case "pause":
            season.pause()
            done = "The ladder pauses after the batch under way. Teams can still upload."
        case "resume":
            season.resume()
            done = "The ladder plays on."
        case "deadline" | "reopen":
            try:
                return _move_deadline(visit)
            except InputError as error:
                if visit.state.final != "none":  # the page no longer has that form
                    raise
                return home(visit, {"deadline": str(error)})
        case "void":
            done = f"Batch {season.void_batch(visit.field('why')):,} is voided. The journal says so."
        case "close":
            season.close()
            done = "Entries are closed."
        case "final":
            return final.start(visit)
        case "no-final":
            ladder.call_off_final()
            has_started = season.state().final != "none"
            done = (
                "The final has started already."
                if has_started
                else "The final is called off. Entries stay closed."
            )
        case "reveal":
            return final.reveal(visit)
        case _:
            raise InputError("Use one of the page's buttons.")
    return visit.go_to("organiser", done)


def announce(visit: Visit) -> HttpResponse:
    try:
        visit.contest.season.announce(visit.field("text"))
    except InputError as error:
        return home(visit, {"announce": str(error)})
    return visit.go_to("organiser", "It is in the news.")


def drop(visit: Visit) -> HttpResponse:
    upload = Upload.objects.filter(receipt=visit.field("upload")).first()
    if upload and visit.contest.checkers.drop(upload):
        return visit.go_to("organiser", "The upload is refused, unchecked. The journal says so.")
    return visit.go_to("organiser", "That upload is being checked, or has been.", is_error=True)


def _move_deadline(visit: Visit) -> HttpResponse:
    closes, state = _deadline(visit), visit.state
    if state.is_closed(visit.received) and state.final == "none" and visit.field("action") != "reopen":
        return visit.page("reopen", closes=closes)
    visit.contest.season.move_deadline(closes)
    visit.contest.ladder.call_off_final()
    done = f"The deadline is moved to {utc_text(closes)}." if closes else "There is no deadline now."
    return visit.go_to("organiser", done)


def _deadline(visit: Visit) -> datetime | None:
    if not (typed := visit.field("closes")):
        return None
    closes = read_deadline(Node(typed, "The deadline"))
    if closes <= visit.received:
        raise InputError(f"{utc_text(closes)} has passed. Give a time to come, or press Close entries now.")
    return closes
