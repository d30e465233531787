"""What a route is: a view, its methods, and who may use it. No view is reached but through `Route`."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from http import HTTPStatus
from typing import Any

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.urls import URLPattern, path

from windcity_arena.base import InputError
from windcity_arena.server import accounts
from windcity_arena.server.refusals import ORGANISERS_WAY_IN, Refused
from windcity_arena.server.views.errors import answer_refusal, is_api, needs_account
from windcity_arena.server.visit import Visit

View = Callable[..., HttpResponseBase]


class Role(Enum):
    ANYONE = "anyone"
    TEAM = "a team, by its session"
    ORGANISER = "the organiser, by their session"
    TOKEN = "a team, by its token"


@dataclass(frozen=True)
class Route:
    pattern: str
    role: Role
    get: View | None = None
    post: View | None = None
    takes_upload: bool = False
    """Whether a body may be as large as --max-upload."""

    @property
    def csrf_exempt(self) -> bool:
        """Django reads this. The API ignores cookies, and a route without POST changes nothing."""
        return self.role is Role.TOKEN or self.post is None

    def url_pattern(self) -> URLPattern:
        return path(self.pattern, self)

    def __call__(self, request: HttpRequest, **parts: Any) -> HttpResponseBase:
        visit = Visit(request)
        views = {"GET": self.get, "HEAD": self.get, "POST": self.post}
        if self.role is Role.TOKEN:
            visit.account = accounts.by_authorization(request.headers.get("Authorization", ""))
        elif not is_api(request):
            behind = accounts.organiser_behind(request.session) if self.role is Role.ORGANISER else None
            visit.account = behind or accounts.by_session(request.session)
        needs_names = visit.account or request.method == "POST"
        if needs_names and accounts.follow_renames(visit.contest.season.state()) and visit.account:
            visit.account.refresh_from_db()
        if (view := views.get(request.method or "")) is None:
            response = answer_refusal(
                visit, Refused(HTTPStatus.METHOD_NOT_ALLOWED, "This address does not take that method.")
            )
            response["Allow"] = ", ".join(method for method in views if views[method])
            return response
        try:
            if visit.account is None and self.role is not Role.ANYONE:
                return needs_account(visit)
            self._refuse_other_role(visit)
            return view(visit, **parts)
        except Refused as refused:
            return answer_refusal(visit, refused)
        except InputError as error:
            return answer_refusal(visit, Refused(HTTPStatus.BAD_REQUEST, str(error)))

    def _refuse_other_role(self, visit: Visit) -> None:
        is_organiser = visit.account is not None and visit.account.is_organiser
        if self.role is Role.ORGANISER and not is_organiser:
            raise Refused(HTTPStatus.FORBIDDEN, f"This is for the organiser. {ORGANISERS_WAY_IN}")
        if self.role in (Role.TEAM, Role.TOKEN) and is_organiser:
            raise Refused(HTTPStatus.FORBIDDEN, "This is for teams, and you are signed in as the organiser.")
