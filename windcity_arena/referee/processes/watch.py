"""Holds a child to its limits, from outside."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from time import monotonic, sleep

from windcity_arena.base import MB, Fault, Limits
from windcity_arena.referee.job import Usage
from windcity_arena.referee.processes.child import Child, describe_ending
from windcity_arena.referee.processes.idle import LAG, IdleMeter
from windcity_arena.referee.processes.replies import (
    MAX_REPLY,
    BotReply,
    NotAReply,
    flush_advice,
    parse_reply,
    reported_fault,
    with_output,
)

TICK = 0.01
"""Seconds between two checks of every child at the table."""
_SHORT_TICK = 0.002  # at the start of a wait, for a child that may be taking naps shorter than a tick
_CPU_BETWEEN_MEMORY_READINGS = 0.002  # seconds; in that time a bot can touch only a few MB
_TIME_TO_FINISH_PRINTING = 0.3  # seconds for which a program that fails in start-up may go on printing


def relaxed(limits: Limits) -> Limits:
    """Limits that a slower machine still meets, but that end a bot that has hung."""
    seconds = {name: 20 * getattr(limits, name) + 10 for name in ("move", "bank", "startup")}
    game_idle = None if limits.game_idle is None else 2 * limits.game_idle + 10
    memory = 2 * limits.memory + 64 * MB
    return replace(limits, **seconds, idle=2 * limits.idle + 10, game_idle=game_idle, memory=memory)


class Watch:
    """One child's clocks. All CPU time since its last reply counts towards its next one.

    `table` holds the watches of a game's seats. Whichever is waiting for a reply checks them all.
    """

    def __init__(
        self, child: Child, limits: Limits, table: list["Watch"], patient: bool = False, flushes: bool = True
    ) -> None:
        self.child = child
        self.usage = Usage()
        self.fault: Fault | None = None
        self.patient = patient
        """While set, the child is ended only at the `relaxed` limits."""
        self.overrun: Fault | None = None
        """The first fault that was overlooked because `patient` was set."""
        self.failed_reply: BotReply | None = None
        """The reply in which the bot reported its own fault."""
        self.time_left = limits.startup
        """The CPU seconds that its next reply may take."""
        self._limits = limits
        self._table = table
        self._flushes = flushes  # true for a Python bot, whose replies our own code writes
        self._starting = True
        self._closed = self._hung_up = self._may_nap = self._was_noisy = False
        self._buffer = b""
        self._cpu_at_reply = child.cpu()
        self._next_memory_reading = 0.0  # a time on the child's CPU clock
        self._idle: IdleMeter | None = None
        self._asked_at = self._answered_at = self._ticked_at = monotonic()
        table.append(self)

    def _allowance(self, limits: Limits) -> float:
        if self._starting:
            return limits.startup
        return limits.move + max(limits.bank - self.usage.bank_used, 0.0)

    def reply(self) -> BotReply:
        """Waits for the child's next line. Raises its `Fault`, also one from before it was asked."""
        if self.fault is None:
            line = b""
            try:
                line = self._next_line()
                self._charge()
                reply = parse_reply(line)
                if reply.fault:
                    self.failed_reply = reply
                    raise reported_fault(reply)
                if self._starting:
                    self._starting = False
                    self.time_left = self._allowance(self._limits)
                return reply
            except Fault as fault:
                self.fail(self._explained(fault, line))
        assert self.fault is not None
        raise self.fault

    def _next_line(self) -> bytes:
        now = sampled_at = monotonic()
        if not self._starting:
            self._asked_at = now
        answered = bool(self._buffer) and not self._awaits_line()
        while not answered:
            if self._hung_up:
                raise Fault("crash", describe_ending(self._last_status()))
            step = _SHORT_TICK if self._may_nap and now - self._asked_at < TICK else TICK
            listened_at = now
            answered = self._listen(step)
            now = monotonic()
            if not answered:
                self._was_noisy |= now - listened_at < step
                if now - sampled_at >= step:
                    sampled_at = now
                    self._sample_idle(now)
                answered = not self._awaits_line()
            if now - self._ticked_at >= TICK:
                self._tick(now)
                if not answered:
                    self._check(self.child.cpu())
        self._answered_at = now
        line, _, self._buffer = self._buffer.partition(b"\n")
        if len(line) > MAX_REPLY:
            raise Fault("illegal", f"it sent a line of more than {MAX_REPLY // 1024} KB.")
        return line

    def _awaits_line(self) -> bool:
        return b"\n" not in self._buffer and len(self._buffer) <= MAX_REPLY

    def _listen(self, timeout: float) -> bool:
        """Takes what the child has sent. True if that has ended a line."""
        data = self.child.receive(timeout)
        if data is None:
            return False
        self._buffer += data
        self._hung_up = not data
        return b"\n" in data

    def _sample_idle(self, now: float) -> None:
        asleep = self.child.is_asleep()
        if asleep and (self._listen(0) or self._hung_up):
            return  # it fell asleep after replying, or has ended
        self._idle = self._idle or IdleMeter(self.child, self._asked_at)
        self._idle.sample(now, asleep)

    def _last_status(self) -> int | None:
        """Waits briefly for the exit status, which comes just after a dying process's pipes have closed."""
        deadline = monotonic() + LAG
        while (status := self.child.status()) is None and (now := monotonic()) < deadline:
            if self.child.memory() > self._limits.memory:
                break
            self._tick(now)
            sleep(0.001)
        return status

    def _tick(self, now: float) -> None:
        """Checks the other seats, since a thread can work and print while its seat is not asked."""
        for watch in self._table:
            watch._ticked_at = now
            if watch is not self:
                watch.look_in()

    def look_in(self) -> None:
        """Checks a child that is not being asked. If it is over a limit, it is ended and its fault kept."""
        if self._closed:
            return
        self.child.drain()
        # All seats start at once, so each one's sleep counts from then, whichever the referee waits for.
        if self._starting and self._awaits_line() and not self._hung_up and not self._listen(0):
            self._sample_idle(monotonic())
        try:
            self._check(self.child.cpu())
        except Fault as fault:
            self.fail(self._explained(fault, b""))

    @contextmanager
    def excused(self) -> Iterator[None]:
        """CPU time used within is not charged afterwards, but `look_in` still ends a child that runs away."""
        before = 0.0 if self._closed else self.child.cpu()
        yield
        if not self._closed:
            self._cpu_at_reply += self.child.cpu() - before

    def _charge(self) -> None:
        cpu = self.child.cpu()
        spent = cpu - self._cpu_at_reply
        if self._idle:
            self._idle.seconds = self._idle.finish(self._answered_at, TICK, self._was_noisy)
        # Most decisions are too short to have come near any limit.
        if self._idle or spent > self.time_left or cpu > self._next_memory_reading or self._starting:
            self._check(cpu)
        self._account(spent)
        self._cpu_at_reply = cpu
        self._may_nap = self._answered_at - self._asked_at - spent > _SHORT_TICK
        self._was_noisy = False

    def _account(self, spent: float) -> None:
        usage = self.usage
        if self._idle:
            usage.idle += self._idle.seconds
            self._idle = None
        if self._starting:
            usage.startup = spent
            return
        usage.decisions += 1
        usage.cpu += spent
        if spent > usage.slowest:
            usage.slowest = spent
        if spent > self._limits.move:
            usage.bank_used += spent - self._limits.move
            self.time_left = self._allowance(self._limits)

    def _check(self, cpu: float) -> None:
        if cpu > self._next_memory_reading or not self.usage.memory:
            self._next_memory_reading = cpu + _CPU_BETWEEN_MEMORY_READINGS
            self.usage.memory = max(self.usage.memory, self.child.memory())
        spent = cpu - self._cpu_at_reply
        if fault := self._breach(spent, self._limits):
            if not self.patient or self._breach(spent, relaxed(self._limits)):
                self._account(spent)
                raise fault
            self.overrun = self.overrun or fault

    def _breach(self, spent: float, limits: Limits) -> Fault | None:
        if self.usage.memory > limits.memory:
            used, most = f"{self.usage.memory / MB:.0f} MB", f"{limits.memory / MB:g} MB"
            return Fault("memory", f"it used {used} of memory, and the limit is {most}.", "memory")
        if spent > (allowance := self._allowance(limits)):
            what = "to start" if self._starting else "for this decision, bank included"
            detail = f"it used {spent:.3f} s of CPU time, and had {allowance:.3f} s {what}."
            return Fault("timeout", detail, "startup" if self._starting else "move")
        idle = self._idle.seconds if self._idle else 0.0
        if idle > limits.idle:
            return Fault(
                "timeout", f"it slept or was blocked for more than {limits.idle:g} s (`idle`).", "idle"
            )
        if limits.game_idle is not None and self.usage.idle + idle > limits.game_idle:
            detail = (
                f"it slept or was blocked for more than {limits.game_idle:g} s in this game (`game_idle`)."
            )
            return Fault("timeout", detail, "game_idle")
        return None

    def _explained(self, fault: Fault, line: bytes) -> Fault:
        """Adds advice to a fault, and in start-up what the program printed. `line` is its reply, if any."""
        # A bot that forgot to flush uses up `idle` or `game_idle`, whichever is lower, in a single wait.
        one_wait = monotonic() - self._asked_at > (self._limits.game_idle or 0) / 2
        stuck = fault.limit == "idle" or (fault.limit == "game_idle" and one_wait)
        if stuck and not self._flushes and not line:
            fault = Fault(fault.reason, fault.detail + flush_advice(self._buffer), fault.limit)
        if not self._starting or self.failed_reply:
            return fault
        sent = b"" if stuck else self._buffer
        if isinstance(fault, NotAReply):
            self._read_rest_of_output()
            sent = line + b"\n" + self._buffer
        self.close()
        return with_output(fault, sent, self.child.printed.text())

    def _read_rest_of_output(self) -> None:
        """A runtime prints its error a line at a time, and the JVM's first line is only `#`."""
        deadline = monotonic() + _TIME_TO_FINISH_PRINTING
        while not self._hung_up and len(self._buffer) < 8192 and (now := monotonic()) < deadline:
            self._listen(TICK)
            self._tick(now)
            if self.child.memory() > self._limits.memory:
                break

    def fail(self, fault: Fault) -> None:
        self.fault = fault.during_start_up() if self._starting else fault
        self.close()

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self.child.close()
