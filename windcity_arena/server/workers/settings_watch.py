"""Puts an edit of `season.yaml` into the journal within a second, whatever the ladder is doing."""

import threading

from windcity_arena.season import Season
from windcity_arena.server import log


class SettingsWatch:
    def __init__(self, season: Season) -> None:
        self._season = season
        self._closed = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._work, daemon=True).start()

    def close(self) -> None:
        self._closed.set()

    def _work(self) -> None:
        reported = ""
        while not self._closed.wait(1):
            try:
                self._season.apply_settings_or_warn()
            except Exception as error:
                if reported != log.describe(error):
                    log.failure("The settings cannot be read", error)
                reported = log.describe(error)
