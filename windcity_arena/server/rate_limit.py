"""How often something may be done."""

import math
import threading
import time
from collections import OrderedDict, deque

_KEYS_KEPT = 10_000


class RateLimit:
    """At most `most` events for each key in any `seconds`. It forgets all at a restart."""

    def __init__(self, most: int, seconds: float) -> None:
        self.most = most
        self._seconds = seconds
        self._times: OrderedDict[object, deque[float]] = OrderedDict()
        self._lock = threading.Lock()

    def wait(self, key: object) -> int:
        """Seconds until the next event is allowed; 0 if it is now."""
        with self._lock:
            times = self._times.get(key)
            if times is None or len(times) < self.most:
                return 0
            return max(0, math.ceil(times[0] + self._seconds - time.monotonic()))

    def count(self, key: object) -> None:
        with self._lock:
            self._times.setdefault(key, deque(maxlen=self.most)).append(time.monotonic())
            self._times.move_to_end(key)
            if len(self._times) > _KEYS_KEPT:
                self._times.popitem(last=False)
