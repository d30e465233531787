"""Works through the queue of uploads, each in a worker process.

Uploads are checked in the order in which they came, but only one of a team at a time. A check that is slow,
such as an endless build, stops counting against the number of checks at a time, so that others pass it.
If the machine fails a check, that is not the team's fault: the upload stays queued and is tried again.
"""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile

from windcity_arena.base import ArenaError, quote
from windcity_arena.building import is_language_tool
from windcity_arena.execution import ProcessPool
from windcity_arena.season import DROPPED, Season
from windcity_arena.server import log, uploads
from windcity_arena.server.folders import POSTPONED, Folders
from windcity_arena.server.models import Upload
from windcity_arena.server.workers import tasks

SLOW_SECONDS = 15
SLOW_CHECKS = 8
"""How many slow checks can run beside the others."""
_LONGEST_RETRY = 60
_WAITS = (
    "The organiser has been told. This upload stays in the queue, and counts from when it was received. "
    "While it waits, it does not count towards your daily limit."
)


@dataclass(frozen=True)
class Running:
    account: int
    since: float

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.since


@dataclass(frozen=True)
class Setback:
    cause: str
    attempts: int
    retry_at: float


class Checkers:
    def __init__(self, season: Season, folders: Folders, at_once: int) -> None:
        self.at_once = at_once
        self.running: dict[str, Running] = {}
        """This and `setbacks` are keyed by the upload's receipt."""
        self.setbacks: dict[str, Setback] = {}
        self._season = season
        self._folders = folders
        self._waiting = {upload.receipt: upload for upload in uploads.queued()}
        self._changed = threading.Condition()
        # A pool starts its process when it is first used, so `_free` is a stack: warm pools go first.
        self._pools = [ProcessPool(1) for _ in range(at_once + SLOW_CHECKS)]
        self._free = list(self._pools)
        self._closed = False

    def start(self) -> None:
        for _ in self._pools:
            threading.Thread(target=self._work, daemon=True).start()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        for pool in self._pools:
            pool.close()

    def add(self, upload: Upload) -> None:
        with self._changed:
            self._waiting[upload.receipt] = upload
            self._changed.notify()

    def place(self, upload: Upload) -> int | None:
        """How many uploads are ahead of it: 0 once its own check runs, and None when that is done."""
        if upload.status != Upload.QUEUED:
            return None
        with self._changed:
            if upload.receipt in self.running or upload.receipt not in self._waiting:
                return 0
            ahead = set(takewhile(upload.receipt.__ne__, self._waiting)) - self.setbacks.keys()
            return len(self.running.keys() | ahead)

    def drop(self, upload: Upload) -> bool:
        """Refuses an upload unchecked. False if its check is running or done."""
        with self._changed:
            if upload.receipt in self.running or upload.receipt not in self._waiting:
                return False
            self._season.drop_upload(upload.account.name, upload.received, upload.receipt)
            uploads.finish(self._folders, upload, False, f"{DROPPED}\n", None)
            self._forget(upload)
            return True

    def _work(self) -> None:
        while claimed := self._claim():
            upload, pool = claimed
            failure = None
            try:
                self._check(upload, pool)
            except Exception as error:
                failure = error
            with self._changed:
                del self.running[upload.receipt]
                self._free.append(pool)
                if failure is None:
                    self._forget(upload)
                elif not self._closed:
                    self._postpone(upload, failure)

    def _claim(self) -> tuple[Upload, ProcessPool] | None:
        with self._changed:
            while not self._closed:
                if upload := self._next():
                    self.running[upload.receipt] = Running(upload.account.pk, time.monotonic())
                    self._changed.notify()  # an idle thread must notice when this check becomes slow
                    return upload, self._free.pop()
                self._changed.wait(1 if self._waiting else None)
        return None

    def _next(self) -> Upload | None:
        if sum(check.seconds < SLOW_SECONDS for check in self.running.values()) >= self.at_once:
            return None
        busy, now = {check.account for check in self.running.values()}, time.monotonic()
        postponed = {receipt for receipt, setback in self.setbacks.items() if setback.retry_at > now}
        ready = (one for receipt, one in self._waiting.items() if receipt not in postponed)
        return next((one for one in ready if one.account.pk not in busy), None)

    def _check(self, upload: Upload, pool: ProcessPool) -> None:
        team, file = upload.account.name, uploads.file_of(self._folders, upload)
        order = None if upload.line is None else (upload.line, upload.pk)
        hand_in = tasks.HandIn(self._folders.season, file, team, upload.received, upload.receipt, order)
        [verdict] = pool.map(tasks.check, [hand_in])
        report = verdict.report
        if verdict.missing:  # the usual report would tell the team to install the missing program
            lacks = f"The contest's server does not have the program {quote(verdict.missing)}"
            if is_language_tool(verdict.missing) or self._season.has_needed(verdict.missing):
                uploads.explain_wait(upload, f"{lacks} at present. {_WAITS}\n")
                raise ArenaError(verdict.why)
            report = f"Refused: {lacks}. Use one of the languages that it offers, or ask the organiser.\n"
        uploads.finish(self._folders, upload, verdict.accepted, report, verdict.sha256)
        log.logger.info(
            "%s: upload %s is %s", team, upload.receipt, "accepted" if verdict.accepted else "refused"
        )

    def _forget(self, upload: Upload) -> None:
        del self._waiting[upload.receipt]
        self.setbacks.pop(upload.receipt, None)

    def _postpone(self, upload: Upload, error: Exception) -> None:
        earlier = self.setbacks.get(upload.receipt)
        attempts, cause = earlier.attempts + 1 if earlier else 1, log.describe(error)
        wait = min(2**attempts, _LONGEST_RETRY)
        self.setbacks[upload.receipt] = Setback(cause, attempts, time.monotonic() + wait)
        with suppress(OSError):
            (self._folders.queue / upload.receipt / POSTPONED).touch()
        if earlier is None or earlier.cause != cause:
            log.failure(f"Upload {upload.receipt} could not be checked, and will be tried again", error)
