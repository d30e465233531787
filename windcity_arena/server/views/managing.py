"""The organiser's page for one team, and the pages that show its source and what `screen` found."""

from http import HTTPStatus
from urllib.parse import urlencode

from django.http import HttpResponse

from windcity_arena.base import InputError, entry_files, printable
from windcity_arena.season import file_name, struck_twins, team_view, utc_text
from windcity_arena.server import accounts, allowance, challenges
from windcity_arena.server.models import Upload
from windcity_arena.server.refusals import not_found
from windcity_arena.server.views import inviting
from windcity_arena.server.visit import Visit

_UPLOADS_SHOWN = 30
_FILES_SHOWN = 500
_SOURCE_BYTES = 256 * 1024


def team(visit: Visit, name: str = "", problem: str = "") -> HttpResponse:
    """`problem` is shown in the form that was sent."""
    season, state = visit.contest.season, visit.state
    name = name or _team_name(visit, visit.request.GET.get("name", ""))
    holder, entered = accounts.find_team(name), state.find_entered(name)
    return visit.page(
        "organiser_team",
        HTTPStatus.BAD_REQUEST if problem else HTTPStatus.OK,
        name=name,
        holder=holder,
        team=entered,
        view=entered and team_view(state, entered, final=visit.final),
        uploads=Upload.objects.filter(account=holder).order_by("-pk")[:_UPLOADS_SHOWN],
        uploads_left=holder and allowance.uploads_left(season, holder, visit.received),
        twins=[twin for twin in struck_twins(state) if twin.version.team == name],
        problem=problem,
    )


def act(visit: Visit) -> HttpResponse:
    season, name = visit.contest.season, _team_name(visit, visit.field("team"))
    try:
        match visit.field("action"):
            case "token":
                return inviting.show(visit, accounts.invite_teams(season, visit.address, [], anew=[name]))
            case "remove":
                _remove(visit, name)
                return visit.go_to("organiser", f"{name} is removed.")
        done = _change(visit, name)
    except InputError as error:
        return team(visit, name, str(error))
    return visit.go_to(f"organiser/team?{urlencode({'name': season.state().present_name(name)})}", done)


def _change(visit: Visit, name: str) -> str:
    """Says what it did."""
    season, invited = visit.contest.season, accounts.team_names()
    match visit.field("action"):
        case "details" if account := accounts.find_team(name):
            accounts.set_details(account, visit.field("members"), visit.field("contact"))
            return "The members and the contact are saved."
        case "rename":
            new = season.rename(name, visit.field("name"), invited)
            accounts.follow_renames(season.state())
            return f"{name} is now called {new}."
        case "extend":
            season.extend(name, visit.field("until"), invited)
            return f"{name} may enter until {utc_text(season.state().extensions[name])}."
        case "end-extension":
            season.extend(name, None, invited)
            return f"{name} has the same deadline as the others again."
        case "uploads":
            season.grant_uploads(name, visit.field("uploads"), invited)
            return f"{name} has more uploads for the next 24 hours."
        case "withdraw":
            season.withdraw(name)
            return f"{name} is withdrawn from the next batch on."
        case "undo-withdrawal":
            season.withdraw(name, undo=True)
            return f"{name} is back."
        case "strike":
            season.strike(name, visit.field("why"))
            return f"{name} is struck."
        case "reinstate":
            season.strike(name, visit.field("why"), undo=True)
            return f"{name} is no longer struck."
    raise InputError("Use one of the page's buttons.")


def _remove(visit: Visit, name: str) -> None:
    """Deletes the account, and withdraws the team. What the journal has of it stays."""
    season, account = visit.contest.season, accounts.find_team(name)
    if Upload.objects.filter(account=account, status=Upload.QUEUED).exists():
        raise InputError("It has an upload in the queue. Wait for its check, or refuse it there.")
    if (entered := visit.state.find_entered(name)) and entered.struck is None:
        season.withdraw(name)
    if name in visit.state.extensions and visit.state.final == "none":
        season.extend(name, None)
    if account:
        challenges.remove_all(visit.contest.folders, account)
        accounts.delete_team(account)


def source(visit: Visit) -> HttpResponse:
    """A version's stored files, as text. Without `version` it is the current one, or else the last."""
    query = visit.request.GET
    team = visit.state.find_entered(query.get("name", ""))
    if not team:
        raise not_found("team with an entry")
    versions = {str(each.number): each for each in team.versions}
    version = versions.get(query["version"]) if "version" in query else team.current or team.versions[-1]
    if not version:
        raise not_found("version")
    stored = visit.contest.folders.season / version.entrant.source
    files = entry_files(stored)
    if "" in files:
        files = {file_name(visit.contest.folders.season, version): stored}
    name = query.get("file") or max(files, key=lambda each: (_looks_like_main(each), -each.count("/")))
    if name not in files:
        raise not_found("file in this entry")
    with open(files[name], "rb") as file:
        data = file.read(_SOURCE_BYTES)
    text = data.decode("utf-8-sig", "replace").replace("\r\n", "\n").expandtabs(4)
    return visit.page(
        "source",
        team=team,
        version=version,
        files=list(files)[:_FILES_SHOWN],
        file_count=len(files),
        name=name,
        size=files[name].stat().st_size,
        most=_SOURCE_BYTES,
        lines=None if b"\0" in data else printable(text, keep="\n").removesuffix("\n").split("\n"),
    )


def _looks_like_main(name: str) -> bool:
    stem, _, ending = name.rpartition("/")[2].casefold().partition(".")
    return stem in ("bot", "main") and ending != "yaml"


def screening(visit: Visit) -> HttpResponse:
    return visit.page("screening", screener=visit.contest.screener, twins=struck_twins(visit.state))


def start_screening(visit: Visit) -> HttpResponse:
    visit.contest.screener.start(visit.contest.folders.season)
    return visit.go_to("organiser/screening")


def _team_name(visit: Visit, typed: str) -> str:
    entered, account = visit.state.find_entered(typed), accounts.find_team(visit.state.present_name(typed))
    if entered:
        return entered.name
    if account:
        return account.name
    raise not_found("team")
