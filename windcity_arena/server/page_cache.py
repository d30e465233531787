"""Parts of pages that are the same for everyone, kept so that a crowd costs little more than one reader."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

_KEPT = 300


@dataclass
class _Part:
    lock: threading.Lock = field(default_factory=threading.Lock)
    version: Hashable = None
    text: str | None = None


class PageCache:
    """Never put in what depends on who is asking."""

    def __init__(self) -> None:
        self._parts: OrderedDict[Hashable, _Part] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable, version: Hashable, make: Callable[[], str]) -> str:
        """`make()`, called again only for another `version`, and by one thread.

        Meanwhile the other threads get the text as it was, if there is one.
        """
        with self._lock:
            part = self._parts.setdefault(key, _Part())
            self._parts.move_to_end(key)
            if len(self._parts) > _KEPT:
                self._parts.popitem(last=False)
        if part.text is not None and part.lock.locked():
            return part.text
        with part.lock:
            if part.text is None or part.version != version:
                part.text, part.version = make(), version
            return part.text
