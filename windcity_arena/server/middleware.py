"""What every request and answer passes through, and the gate that large bodies pass before that."""

from collections.abc import Callable, Mapping
from http import HTTPStatus

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.cookie import parse_cookie
from django.http.response import HttpResponseBase

from windcity_arena.report import POLICY
from windcity_arena.server import accounts
from windcity_arena.server.contest import Contest
from windcity_arena.server.listener import REFUSED, SMALL_BODY
from windcity_arena.server.refusals import disk_full, too_large
from windcity_arena.server.views.errors import answer_refusal, needs_account
from windcity_arena.server.visit import Visit

Handler = Callable[[HttpRequest], HttpResponse]

_API_UPLOAD, _FORM_UPLOAD = "/api/entries", "/me/upload"
_FORM_OVERHEAD = 64 * 1024


def judge_large_body(contest: Contest, path: str, headers: Mapping[str, str], size: int) -> HTTPStatus | None:
    """Only a team's upload may be large. This runs in the listener's one thread, so it only reads."""
    path = path.removeprefix(contest.address.prefix + "/").lstrip("/")
    if f"/{path}" not in (_API_UPLOAD, _FORM_UPLOAD):
        return HTTPStatus.REQUEST_ENTITY_TOO_LARGE
    try:
        if f"/{path}" == _API_UPLOAD:
            account = accounts.by_authorization(headers.get("AUTHORIZATION", ""))
        else:
            cookies = parse_cookie(headers.get("COOKIE", ""))
            account = accounts.by_session(SessionStore(cookies.get(settings.SESSION_COOKIE_NAME)))
    except DatabaseError:
        return HTTPStatus.INSUFFICIENT_STORAGE
    if account is None:
        return HTTPStatus.UNAUTHORIZED
    if size > contest.max_upload + _FORM_OVERHEAD:
        return HTTPStatus.REQUEST_ENTITY_TOO_LARGE
    return None if contest.folders.disk().has_room_for_upload(size) else HTTPStatus.INSUFFICIENT_STORAGE


def answer_refused_bodies(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        status = request.META.get(REFUSED)
        if status is None:
            return get_response(request)
        visit = Visit(request, accounts.by_session(request.session))
        if status == HTTPStatus.UNAUTHORIZED:
            return needs_account(visit)
        if status == HTTPStatus.INSUFFICIENT_STORAGE:
            return answer_refusal(visit, disk_full())
        is_upload = request.path_info in (_API_UPLOAD, _FORM_UPLOAD)
        return answer_refusal(visit, too_large(visit.contest.max_upload if is_upload else SMALL_BODY))

    return middleware


def protect(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        request.get_host()  # raises for a name that is not the server's
        response = get_response(request)
        response["Content-Security-Policy"] = f"{POLICY}; frame-ancestors 'none'"
        response.setdefault("Cache-Control", "no-store")
        if not response.streaming:
            response["Content-Length"] = str(len(response.content))  # or the connection is not kept
        if request.method == "HEAD":
            _drop_body(response)
        return response

    return middleware


def _drop_body(response: HttpResponseBase) -> None:
    """Waitress would send it."""
    if isinstance(response, StreamingHttpResponse):
        response.streaming_content = ()
    elif isinstance(response, HttpResponse):
        response.content = b""
