"""Checks entries again as soon as the settings or the machine change, whatever the ladder is doing."""

import threading
from concurrent.futures import Future

import cachetools
import msgspec

from windcity_arena.season import Rechecks, Season, Settings
from windcity_arena.server import log
from windcity_arena.server.workers.poller import Poller

_PREVIEW_SECONDS = 20
"""How long a page waits for a preview. A proxy gives up after a minute."""


class Rechecker(Poller):
    """The checks themselves run in worker processes."""

    def __init__(self, season: Season, workers: int) -> None:
        super().__init__(
            Rechecks(season, workers, log.logger.warning).poll, "Entries cannot be checked again"
        )
        self._season = season
        self._workers = workers
        self._previews: cachetools.TTLCache[bytes, Future[dict[str, str]]] = cachetools.TTLCache(16, 3600)
        self._lock = threading.Lock()

    def put_out_by(self, settings: Settings) -> dict[str, str] | None:
        """As `Season.put_out_by`, or None if the checks take long. They then go on, so ask again."""
        key = msgspec.json.encode([settings, [version.player for version in self._season.state().field()]])
        with self._lock:
            if is_new := key not in self._previews:
                self._previews[key] = Future()
            preview = self._previews[key]
        if is_new:
            threading.Thread(target=self._preview, args=[settings, preview], daemon=True).start()
        try:
            error = preview.exception(_PREVIEW_SECONDS)
        except TimeoutError:
            return None
        if is_new or error:  # a slow answer is kept, or confirming it would mean the same wait again
            with self._lock:
                self._previews.pop(key, None)
        return preview.result()

    def _preview(self, settings: Settings, preview: Future[dict[str, str]]) -> None:
        try:
            preview.set_result(self._season.put_out_by(settings, self._workers))
        except Exception as error:
            preview.set_exception(error)
