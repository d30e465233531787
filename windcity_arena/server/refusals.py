"""A request that is not served, and why."""

from http import HTTPStatus

from windcity_arena.base import MB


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
