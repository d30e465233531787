"""Checks that a bot's files are there and readable, so that it does not forfeit when they are not."""

import os
import stat

from windcity_arena.base import ArenaError, Entrant, printable
from windcity_arena.sdk import main_file

_MOST_FILES = 20_000


def require_source(entrant: Entrant) -> None:
    """Raises an `ArenaError` if the entrant's file or folder is gone."""
    if entrant.has_files:
        path = main_file(entrant.kind, entrant.source)
        try:
            os.stat(path)
        except OSError as error:
            raise _lost(entrant, path, error.strerror) from None


def require_readable(entrant: Entrant, confined: bool) -> None:
    """Raises an `ArenaError` if any of its files cannot be read. It is slow: call it only after a fault."""
    require_source(entrant)
    if not entrant.has_files:
        return
    # A confined bot keeps the user id of root, but not root's right to read everything.
    may = _by_mode if confined and os.geteuid() == 0 else os.access
    needs = [(entrant.source, os.R_OK)]
    folder = os.path.abspath(entrant.source)
    while folder != (folder := os.path.dirname(folder)):
        needs.append((folder, os.X_OK))
    for folder, folders, files in os.walk(entrant.source):
        folders[:] = [name for name in folders if not name.startswith(".") and name != "__pycache__"]
        paths = [os.path.join(folder, name) for name in folders + files if not name.startswith(".")]
        needs += [(folder, os.X_OK), *((path, os.R_OK) for path in paths if not os.path.islink(path))]
        if len(needs) > _MOST_FILES:
            break
    for path, right in needs:
        if not may(path, right):
            raise _lost(entrant, path, "Permission denied")


def _by_mode(path: str, right: int) -> bool:
    try:
        status = os.stat(path)
    except OSError:
        return False
    in_group = status.st_gid in (os.getegid(), *os.getgroups())
    shift = 6 if status.st_uid == os.geteuid() else 3 if in_group else 0
    return bool(stat.S_IMODE(status.st_mode) >> shift & right)


def _lost(entrant: Entrant, path: str, why: str | None) -> ArenaError:
    return ArenaError(
        f"{printable(path)} cannot be read ({why}), and {entrant.name} needs it. That is no fault of the "
        "bot's. Put it back, or mend its permissions."
    )
