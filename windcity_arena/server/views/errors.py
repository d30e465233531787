"""Every refusal and failure, as a page or as JSON."""

import errno
import sqlite3
import sys
from http import HTTPStatus

from django.core.exceptions import DisallowedHost, RequestDataTooBig
from django.http import HttpRequest, HttpResponse, JsonResponse

from windcity_arena.server import log
from windcity_arena.server.listener import SMALL_BODY
from windcity_arena.server.refusals import Refused, disk_full, not_found, too_large
from windcity_arena.server.visit import Visit


def is_api(request: HttpRequest) -> bool:
    return request.path_info.startswith("/api/") or request.path_info == "/healthz"


def _answers_json(request: HttpRequest) -> bool:
    return is_api(request) or request.headers.get("Accept") == "application/json"


def answer_refusal(visit: Visit, refused: Refused) -> HttpResponse:
    response: HttpResponse
    if _answers_json(visit.request):
        response = JsonResponse({"error": refused.message}, status=refused.status)
    else:
        response = visit.page("refusal", refused.status, refused=refused)
    if refused.retry_after:
        response["Retry-After"] = str(refused.retry_after)
    return response


def needs_account(visit: Visit) -> HttpResponse:
    if not _answers_json(visit.request):
        return visit.go_to("sign-in", "Sign in first.")
    if not is_api(visit.request):
        return answer_refusal(visit, Refused(HTTPStatus.UNAUTHORIZED, "Sign in first."))
    message = "Send your team's token in the header `Authorization: Bearer TOKEN`."
    response = answer_refusal(visit, Refused(HTTPStatus.UNAUTHORIZED, message))
    response["WWW-Authenticate"] = "Bearer"
    return response


def no_such_route(request: HttpRequest, exception: Exception) -> HttpResponse:
    return answer_refusal(Visit(request), not_found())


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):  # perhaps another site's page, which must learn nothing
        message = "This server does not answer to that name. Its organiser can give the name with --url.\n"
        return HttpResponse(message, "text/plain", HTTPStatus.BAD_REQUEST)
    if isinstance(exception, RequestDataTooBig):
        return answer_refusal(Visit(request), too_large(SMALL_BODY))
    return answer_refusal(Visit(request), Refused(HTTPStatus.BAD_REQUEST, "The request cannot be read."))


def forged_request(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = (
        "The form is out of date, or came from another site. Allow cookies, load it again, and resend it."
    )
    return answer_refusal(Visit(request), Refused(HTTPStatus.FORBIDDEN, message))


def failure(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    assert error is not None
    route = request.resolver_match.route if request.resolver_match else "?"
    log.failure(f"{request.method} /{route} failed", error)
    refused = Refused(HTTPStatus.INTERNAL_SERVER_ERROR, "The server failed. Its log tells the organiser why.")
    try:
        return answer_refusal(Visit(request), disk_full() if _is_disk_full(error) else refused)
    except Exception:  # even the page's frame needs the season
        return HttpResponse(refused.message, "text/plain", refused.status)


def _is_disk_full(error: BaseException | None) -> bool:
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return True
    if isinstance(error, sqlite3.Error) and getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_FULL:
        return True
    return error is not None and _is_disk_full(error.__cause__ or error.__context__)
