"""Hand-ins that have come and are not yet checked. The final waits for them."""

import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from windcity_arena.base import FolderBusy
from windcity_arena.season.bookkeeper import Bookkeeper
from windcity_arena.season.layout import LOCKS, QUEUE

_CHECK = "check-"
_FRESH = 20.0


def queued_uploads(folder: Path) -> int:
    queue = folder / QUEUE
    return sum(name[0] != "." for name in os.listdir(queue)) if queue.is_dir() else 0


def has_fresh_upload(folder: Path) -> bool:
    """One that has been there for longer may be an endless build, which must not hold the ladder up."""
    with suppress(FileNotFoundError), os.scandir(folder / QUEUE) as queue:
        return any(each.name[0] != "." and abs(time.time() - each.stat().st_mtime) < _FRESH for each in queue)
    return False


@contextmanager
def checking(books: Bookkeeper) -> Iterator[None]:
    """Says that a check is under way, by a lock that ends with this process."""
    name = _CHECK + secrets.token_hex(8)
    with ExitStack() as held:
        held.callback(shutil.rmtree, books.folder / LOCKS / name, ignore_errors=True)
        with books.writing():
            held.enter_context(books.lock(name))
        yield


def checks_under_way(books: Bookkeeper) -> int:
    """Call it inside `books.writing()`. It clears away the locks of checks that were killed."""
    busy = 0
    for path in list((books.folder / LOCKS).glob(f"{_CHECK}*")):
        try:
            with books.lock(path.name, wait=False):
                shutil.rmtree(path, ignore_errors=True)
        except FolderBusy:
            busy += 1
        except FileNotFoundError:  # that check has just ended
            pass
    return busy
