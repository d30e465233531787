"""Measures how long a child sleeps while the referee waits for it."""

from windcity_arena.referee.processes.child import Child

LAG = 1.0
"""The most seconds by which the kernel's figures for a child may be out of date."""
_LONGEST_GAP = 0.25  # a longer gap between two samples means that the referee itself was held up


class IdleMeter:
    """The seconds slept in one decision, or in start-up. Waiting for a core is not sleep.

    The first estimate comes from sampling whether the child is asleep. That misses a child that prints
    between naps: its printing wakes the referee, which then always finds it awake. So there is a second
    estimate: the time waited, minus the time in which the scheduler says that either process was busy.
    """

    def __init__(self, child: Child, asked_at: float) -> None:
        self.seconds = 0.0
        self._child = child
        self._sampled_at = asked_at
        self._seen = self._waited = 0.0
        self._was_asleep = False
        self._baseline: tuple[float, float] | None = None

    def sample(self, now: float, asleep: bool) -> None:
        gap = min(now - self._sampled_at, _LONGEST_GAP)
        self._sampled_at, self._was_asleep = now, asleep
        self._waited += gap
        self._seen += gap * asleep
        if self._baseline is None:
            self._baseline = self._waited, self._child.busy_seconds()
        self.seconds = max(self.seconds, self._seen)
        if self._waited - LAG > self.seconds:
            self.seconds = max(self.seconds, self._unexplained(1) - LAG)

    def finish(self, now: float, tick: float, was_noisy: bool) -> float:
        """The total, now that the reply has come."""
        # It woke at some moment since the last sample; on average, halfway.
        total = max(self.seconds, self._seen + self._was_asleep * min(now - self._sampled_at, tick) / 2)
        # The scheduler's figures are up to date now. They leave out time taken by a hypervisor, so to be
        # safe the busy time is doubled.
        return max(total, self._unexplained(2) - tick) if was_noisy else total

    def _unexplained(self, weight: float) -> float:
        if self._baseline is None:
            return 0.0
        waited, busy = self._baseline
        return self._waited - waited - weight * (self._child.busy_seconds() - busy)
