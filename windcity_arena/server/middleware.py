"""What every request and answer passes through, and the gate that large bodies pass before that."""

from collections.abc import Callable, Mapping
from http import HTTPStatus

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.cookie import parse_cookie
from django.urls import Resolver404, resolve

from windcity_arena.report import POLICY
from windcity_arena.server import accounts
from windcity_arena.server.listener import REFUSED, SMALL_BODY
from windcity_arena.server.refusals import disk_full, too_large
from windcity_arena.server.routing import Role, Route
from windcity_arena.server.views.errors import answer_refusal, needs_account
from windcity_arena.server.visit import Contest, Visit

Handler = Callable[[HttpRequest], HttpResponse]

_FORM_OVERHEAD = 64 * 1024


def judge_large_body(contest: Contest, path: str, headers: Mapping[str, str], size: int) -> HTTPStatus | None:
    """Only an upload may be large, and only from someone who has an account."""
    route = _upload_route(path)
    if route is None:
        return HTTPStatus.REQUEST_ENTITY_TOO_LARGE
    try:
        if route.role is Role.TOKEN:
            account = accounts.by_authorization(headers.get("authorization", ""))
        else:
            cookies = parse_cookie(headers.get("cookie", ""))
            account = accounts.by_session(SessionStore(cookies.get(settings.SESSION_COOKIE_NAME)))
    except DatabaseError:
        return HTTPStatus.INSUFFICIENT_STORAGE
    if account is None:
        return HTTPStatus.UNAUTHORIZED
    if size > contest.max_upload + _FORM_OVERHEAD:
        return HTTPStatus.REQUEST_ENTITY_TOO_LARGE
    return None if contest.folders.disk().has_room_for_upload(size) else HTTPStatus.INSUFFICIENT_STORAGE


def _upload_route(path: str) -> Route | None:
    try:
        route = resolve(path).func
    except Resolver404:
        return None
    return route if isinstance(route, Route) and route.takes_upload else None


def answer_refused_bodies(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        status = request.META[REFUSED]
        if status is None:
            return get_response(request)
        visit = Visit(request, accounts.by_session(request.session))
        if status == HTTPStatus.UNAUTHORIZED:
            return needs_account(visit)
        if status == HTTPStatus.INSUFFICIENT_STORAGE:
            return answer_refusal(visit, disk_full())
        most = visit.contest.max_upload if _upload_route(request.path_info) else SMALL_BODY
        return answer_refusal(visit, too_large(most))

    return middleware


def protect(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        request.get_host()  # raises for a name that is not the server's
        response = get_response(request)
        response["Content-Security-Policy"] = f"{POLICY}; frame-ancestors 'none'"
        response.setdefault("Cache-Control", "no-store")
        if not isinstance(response, StreamingHttpResponse):
            response["Content-Length"] = str(len(response.content))
        elif request.method == "HEAD":
            response.streaming_content = ()  # or a whole download would be made, only to be dropped
        return response

    return middleware
