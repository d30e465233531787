"""The server's log, on standard error. It never holds a request's address or headers, which can be secret."""

import logging
import sqlite3

from windcity_arena.base import ArenaError, CheckFailed, InputError, printable

logger = logging.getLogger("windcity.server")


class _Formatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        return printable(super().formatMessage(record))


def to_standard_error() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    logger.propagate = False
    for name in ("django", "uvicorn"):  # they would write out addresses
        logging.getLogger(name).addHandler(logging.NullHandler())
        logging.getLogger(name).propagate = False


def describe(error: BaseException) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return str(error) or type(error).__name__


def failure(what: str, error: BaseException) -> None:
    """Logs the error, with a traceback only if it is a bug of ours."""
    is_known = isinstance(error, ArenaError | CheckFailed | InputError | OSError) or isinstance(
        error.__cause__, sqlite3.OperationalError
    )
    logger.error("%s: %s", what, describe(error), exc_info=None if is_known else error)
