"""What a team does once it has signed in."""

from collections.abc import Iterable
from http import HTTPStatus

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpResponse

from windcity_arena.base import InputError
from windcity_arena.season import team_view
from windcity_arena.server import accounts, allowance, uploads
from windcity_arena.server.forfeits import count_forfeits, latest_forfeits
from windcity_arena.server.models import Upload
from windcity_arena.server.refusals import RateLimit, Refused, disk_full, not_found, too_large
from windcity_arena.server.views.public import page_number
from windcity_arena.server.visit import Visit, whole_number

_UPLOADS_SHOWN = 20
_FORFEITS_SHOWN, _FORFEITS_A_PAGE = 3, 20
_LINKS = RateLimit("20/hour", "Your team has made too many links.")
# Each change adds a line to the journal.
_RETURNS = RateLimit("20/hour", "Your team has changed versions too often.")


def home(visit: Visit) -> HttpResponse:
    contest, team = visit.contest, visit.state.find(visit.team.name)
    latest = Upload.objects.filter(account=visit.team).defer("report").order_by("-pk")[:_UPLOADS_SHOWN]
    return visit.page(
        "me",
        is_live=True,
        team=team,
        view=team and team_view(visit.state, team.name, final=visit.final),
        games=contest.season.games(team.name, limit=10, final=True) if team else [],
        uploads=[(upload, contest.checkers.place(upload)) for upload in latest],
        refusal=uploads.refusal(contest.season, visit.team, visit.received),
        uploads_left=allowance.uploads_left(contest.season, visit.team, visit.received),
        is_open=not visit.state.entry_problem(visit.team.name, visit.received),
        forfeit_counts=team and count_forfeits(contest.season, team),
        forfeits=latest_forfeits(contest.season, team, 0, _FORFEITS_SHOWN) if team else [],
        max_upload=contest.max_upload,
    )


def forfeits(visit: Visit) -> HttpResponse:
    team, page, most = visit.state.find(visit.team.name), page_number(visit), _FORFEITS_A_PAGE
    found = latest_forfeits(visit.contest.season, team, (page - 1) * most, most + 1) if team else []
    return visit.page("forfeits", forfeits=found[:most], page=page, has_more=len(found) > most)


def set_details(visit: Visit) -> HttpResponse:
    if not visit.field("contact"):
        raise InputError("Say how the organiser can reach you.")
    accounts.set_details(
        visit.team, visit.field("members"), visit.field("contact"), bool(visit.field("accept"))
    )
    return visit.go_to("me", "Your team's details are saved.")


def link_for_teammate(visit: Visit) -> HttpResponse:
    _LINKS.take(visit.team.pk)
    return visit.page(
        "teammate", address=accounts.make_link(visit.team, visit.address), days=accounts.LINK_DAYS
    )


def upload(visit: Visit) -> HttpResponse:
    return visit.go_to(f"entries/{take_upload(visit).receipt}")


def entry(visit: Visit, receipt: str) -> HttpResponse:
    found = own_upload(visit, receipt)
    return visit.page("entry", upload=found, place=visit.contest.checkers.place(found))


def go_back(visit: Visit) -> HttpResponse:
    number = change_version(visit)
    return visit.go_to("me", f"Version {number} plays from the next batch, with the games that it has.")


def change_version(visit: Visit) -> int:
    number = whole_number(visit.field("version"), "The version")
    if number is None:
        raise InputError("Choose one of your versions.")
    if problem := visit.state.entry_problem(visit.team.name, visit.received):
        raise Refused(HTTPStatus.FORBIDDEN, problem)
    _RETURNS.refuse_if_reached(visit.team.pk)
    visit.contest.season.go_back(visit.team.name, number)
    _RETURNS.count(visit.team.pk)
    return number


def new_token(visit: Visit) -> HttpResponse:
    token = accounts.replace_token(visit.team)
    accounts.sign_in(visit.request.session, visit.team)
    return visit.page("token", token=token, address=visit.address)


def take_upload(visit: Visit) -> Upload:
    file = sent_file(visit)
    return queue_upload(visit, file.name or "", file.chunks())


def sent_file(visit: Visit) -> "UploadedFile[bytes]":
    files = visit.request.FILES.getlist("entry")
    if len(files) != 1:
        raise InputError("Send one file, with its name, in the form field `entry`. Zip a folder first.")
    if (files[0].size or 0) > visit.contest.max_upload:
        raise too_large(visit.contest.max_upload)
    return files[0]


def queue_upload(visit: Visit, name: str, content: Iterable[bytes]) -> Upload:
    contest = visit.contest
    if not contest.folders.disk().has_room_for_upload(0):
        raise disk_full()
    taken = uploads.add(contest.season, contest.folders, visit.team, name, content, visit.received)
    contest.checkers.add(taken)
    return taken


def own_upload(visit: Visit, receipt: str) -> Upload:
    """A rival's upload gets the same answer as one that does not exist."""
    if found := Upload.objects.filter(account=visit.team, receipt=receipt).first():
        return found
    raise not_found("upload of your team")
