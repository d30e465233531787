"""Runs `screen` on the season when the organiser asks, in a worker process. A restart forgets the result."""

import threading
from datetime import UTC, datetime
from pathlib import Path

from windcity_arena.audit import Screening
from windcity_arena.execution import ProcessPool
from windcity_arena.server import log
from windcity_arena.server.workers import tasks


class Screener:
    def __init__(self) -> None:
        self.found: Screening | None = None
        self.finished: datetime | None = None
        self.trouble = ""
        self._pool: ProcessPool | None = None
        self._running = threading.Lock()

    @property
    def is_running(self) -> bool:
        return self._running.locked()

    def start(self, folder: Path) -> None:
        """It does nothing while one is running."""
        if self._running.acquire(blocking=False):
            threading.Thread(target=self._work, args=[folder], daemon=True).start()

    def close(self) -> None:
        if pool := self._pool:
            self._pool = None
            pool.close()

    def _work(self, folder: Path) -> None:
        try:
            self._pool = ProcessPool(1)
            [self.found] = self._pool.map(tasks.screen_season, [folder])
            self.finished, self.trouble = datetime.now(UTC), ""
        except Exception as error:
            if self._pool:  # or else the server is stopping
                self.trouble = log.describe(error)
                log.failure("The entries could not be screened", error)
        finally:
            self.close()
            self._running.release()
