"""A thread that looks for a change every second, whatever the ladder is doing."""

import threading
from collections.abc import Callable

from windcity_arena.server import log


class Poller:
    """Calls `look` every second. If that raises, the log gets a line that starts with `trouble`."""

    def __init__(self, look: Callable[[], object], trouble: str) -> None:
        self._look = look
        self._trouble = trouble
        self._closed = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._work, daemon=True).start()

    def close(self) -> None:
        self._closed.set()

    def _work(self) -> None:
        reported = ""
        while not self._closed.wait(1):
            try:
                self._look()
            except Exception as error:
                if reported != log.describe(error) and not self._closed.is_set():
                    log.failure(self._trouble, error)
                reported = log.describe(error)
