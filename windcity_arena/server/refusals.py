"""Why a request is not served, and the rate limits that refuse one."""

import math
import time
from http import HTTPStatus

import limits

from windcity_arena.base import MB, count

ORGANISERS_WAY_IN = (
    "The organiser gets a new sign-in link with `windcity invite DIR --organiser` on the server."
)


class Refused(Exception):
    """A view raises it. It becomes a page, or under /api/ the JSON `{"error": message}`."""

    def __init__(self, status: HTTPStatus, message: str, retry_after: int | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.message = message
        self.retry_after = retry_after


def not_found(what: str = "page") -> Refused:
    return Refused(HTTPStatus.NOT_FOUND, f"There is no such {what}.")


def too_large(most: int) -> Refused:
    message = f"This is too large: the limit is {most / MB:g} MB. Nothing was stored."
    return Refused(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message)


def disk_full() -> Refused:
    message = "The server's disk is full, so nothing was stored. Tell the organiser, and try again."
    return Refused(HTTPStatus.INSUFFICIENT_STORAGE, message, 60)


class RateLimit:
    """How often each client or account may do something, such as "20/minute". A restart resets it."""

    _windows = limits.strategies.MovingWindowRateLimiter(limits.storage.MemoryStorage())

    def __init__(self, rate: str, why: str) -> None:
        self._rate = limits.parse(rate)
        self._why = why

    def take(self, who: object) -> None:
        """Counts one more use, or refuses it."""
        self.refuse_if_reached(who)
        self.count(who)

    def refuse_if_reached(self, who: object) -> None:
        reset, remaining = self._windows.get_window_stats(self._rate, self._why, str(who))
        if not remaining:
            wait = max(1, math.ceil(reset - time.time()))
            message = f"{self._why} Try again in {count(wait, 'second')}."
            raise Refused(HTTPStatus.TOO_MANY_REQUESTS, message, wait)

    def count(self, who: object) -> None:
        self._windows.hit(self._rate, self._why, str(who))
