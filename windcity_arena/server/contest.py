"""All that a running server holds. Views reach it as `visit.contest`."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from windcity_arena.season import Season
from windcity_arena.server.address import Address
from windcity_arena.server.folders import Folders
from windcity_arena.server.workers.checkers import Checkers
from windcity_arena.server.workers.ladder import Ladder

Value = TypeVar("Value")


@dataclass
class Contest:
    season: Season
    folders: Folders
    address: Address
    is_address_given: bool
    """False if `address` is only where the server listens."""
    max_upload: int
    checkers: Checkers
    ladder: Ladder
    _kept: dict[str, tuple[str, Any]] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def kept(self, key: str, make: Callable[[], Value]) -> Value:
        """`make()`, worked out again only when the journal has grown, and by one thread for all."""
        with self._lock:
            head = self.season.state().head
            if self._kept.get(key, ("",))[0] != head:
                self._kept[key] = head, make()
            value: Value = self._kept[key][1]
            return value
