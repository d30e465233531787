"""A form that is sent twice is acted on once, and both requests get the same answer.

After a double click, a browser shows only the second answer. So it must have all that the first had: the
tokens that are shown only once, the session's cookie, the address of the upload.

Django gives each form that it draws a CSRF token with a new random mask, so the token identifies the form.
Answers may hold secrets, and are kept only in memory.
"""

import copy
import hashlib
import threading
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from weakref import WeakValueDictionary

import cachetools
from django.conf import settings
from django.http import HttpRequest, HttpResponse

from windcity_arena.base import MB

REMEMBERED_SECONDS = 60

Handler = Callable[[HttpRequest], HttpResponse]


@dataclass(frozen=True)
class _Answered:
    fingerprint: bytes
    sessions: frozenset[str | None]
    """The session before and after the answer. A browser that has signed out since does not get it again."""
    response: HttpResponse


class AnswerOnce:
    """Middleware. It comes before those that set cookies or check the CSRF token, which a sign-in changes."""

    def __init__(self, get_response: Handler) -> None:
        self._get_response = get_response
        self._lock = threading.Lock()
        self._form_locks = WeakValueDictionary[bytes, threading.Lock]()
        self._latest = cachetools.TTLCache[bytes, _Answered](
            64 * MB, REMEMBERED_SECONDS, getsizeof=lambda answered: len(answered.response.content) + 4096
        )

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.method != "POST" or "csrfmiddlewaretoken" not in request.POST:
            return self._get_response(request)
        form = hashlib.sha256(ascii(request.POST["csrfmiddlewaretoken"]).encode()).digest()
        fingerprint, session = _fingerprint(request), request.COOKIES.get(settings.SESSION_COOKIE_NAME)
        with self._lock:
            form_lock = self._form_locks.setdefault(form, threading.Lock())
        with form_lock:  # the second click waits here for the first one's answer
            with self._lock:
                latest = self._latest.get(form)
            if latest and latest.fingerprint == fingerprint and session in latest.sessions:
                return _copy(latest.response)
            response = self._get_response(request)
            if response.status_code < HTTPStatus.BAD_REQUEST and not response.streaming:
                cookie = response.cookies.get(settings.SESSION_COOKIE_NAME)
                sessions = frozenset([session, (cookie.value or None) if cookie else session])
                with self._lock:
                    self._latest[form] = _Answered(fingerprint, sessions, _copy(response))
            return response


def _fingerprint(request: HttpRequest) -> bytes:
    """A hash of all that was sent. The body will not do, since a multipart boundary is new each time."""
    digest = hashlib.sha256(ascii((request.get_full_path(), list(request.POST.lists()))).encode())
    for field in request.FILES:
        for file in request.FILES.getlist(field):
            digest.update(ascii((field, file.name, file.size)).encode())
            for chunk in file.chunks():
                digest.update(chunk)
            file.seek(0)
    return digest.digest()


def _copy(response: HttpResponse) -> HttpResponse:
    twin = HttpResponse(response.content, status=response.status_code, headers=dict(response.items()))
    twin.cookies = copy.deepcopy(response.cookies)
    return twin
