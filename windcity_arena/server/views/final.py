"""The final: starting it, revealing it, and its pages."""

import re
from pathlib import Path

from django.core.exceptions import SuspiciousFileOperation
from django.http import FileResponse, HttpResponse
from django.http.response import HttpResponseBase
from django.utils._os import safe_join

from windcity_arena.base import count
from windcity_arena.results import REPORT
from windcity_arena.season import final_folder
from windcity_arena.server import uploads
from windcity_arena.server.refusals import not_found
from windcity_arena.server.visit import Visit

# Marks that report/templates/base.html and show.html leave. Users' text cannot hold one, since it is escaped.
_MENU = re.compile(rb"<!--menu-->.*?<!--/menu-->", re.DOTALL)
_NOTICE = b"<!--notice-->"


def start(visit: Visit) -> HttpResponse:
    if (teams := len(_possible_finalists(visit))) < 2:
        problem = f"A final needs two teams, and the contest has {count(teams, 'team')}. Nothing has changed."
        return visit.go_to("organiser", problem, is_error=True)
    visit.contest.season.close()
    visit.contest.ladder.ask_for_final(visit.field("beacon") or None, hold=bool(visit.field("hold")))
    return visit.go_to(
        "organiser", "Entries are closed. The final starts when every upload has been checked."
    )


def _possible_finalists(visit: Visit) -> set[str]:
    """The finalists, and the teams that may yet enter by an upload in the queue or under an extension."""
    state = visit.state
    names = {version.team for version in state.versions(state.finalists())}
    names |= {state.present_name(upload.account.name) for upload in uploads.queued()}
    names |= {name for name, until in state.extensions.items() if until > visit.received}
    return names - {team.name for team in state.teams.values() if team.struck is not None}


def reveal(visit: Visit) -> HttpResponse:
    visit.contest.season.reveal()
    return visit.go_to("", "The final is revealed. Everyone can see it now.")


def page(visit: Visit, name: str) -> HttpResponseBase:
    """A file of the final's site. This is the only route to a held final, and only for the organiser."""
    is_organiser = visit.account is not None and visit.account.is_organiser
    if visit.state.final != "finished" and not (visit.state.final == "held" and is_organiser):
        raise not_found("page until the final's result is public")
    try:
        path = Path(safe_join(final_folder(visit.contest.folders.season, visit.state) / REPORT, name))
        if path.suffix != ".html":
            return FileResponse(path.open("rb"))
        stored = path.read_bytes()
    except (OSError, ValueError, SuspiciousFileOperation):
        raise not_found() from None
    menu, notice = visit.page("final_menu").content, visit.page("final_notice").content
    return HttpResponse(_MENU.sub(lambda _: menu, stored).replace(_NOTICE, notice))
