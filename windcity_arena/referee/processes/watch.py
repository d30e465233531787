"""Holds a child to its limits, from outside."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Annotated, Any, Literal

import msgspec

from windcity_arena.inputs.text import printable, quote
from windcity_arena.records.limits import MB, Limits
from windcity_arena.referee.job import Usage
from windcity_arena.referee.processes.child import Child, describe_ending
from windcity_arena.referee.seat import Fault

TICK = 0.01
MAX_REPLY = 256 * 1024
_LONGEST_NAP = 0.25  # a longer gap between ticks means that the referee itself was held up
_LAG = 1.0  # how late the system may be in telling what a child has done
_CPU_BETWEEN_WEIGHINGS = 0.002  # in less, a bot cannot have touched more than a few MB


class Reply(msgspec.Struct):
    answer: Any = msgspec.UNSET
    ready: bool = False
    fault: Literal["crash", "illegal", "memory"] | None = None
    detail: Annotated[str, msgspec.Meta(max_length=20_000)] = ""


_decoder = msgspec.json.Decoder(Reply)


def parse_reply(line: bytes) -> Reply:
    """A bot's line as data, or the `Fault` that it is or reports."""
    try:
        reply = _decoder.decode(line)
    except (msgspec.MsgspecError, RecursionError, ValueError):
        text = quote(line[:200].decode(errors="replace"))
        raise Fault(
            "illegal",
            f'it sent {text}, which is not a JSON object such as {{"ready": true}} or '
            '{"answer": [1]}. Print anything else to standard error.',
        ) from None
    if reply.fault:
        raise Fault(reply.fault, printable(reply.detail, keep="\n\t"))
    brackets = line.count(b"[") + line.count(b"{")
    if brackets > 2000 or (brackets > 6 and _depth(reply.answer) > 5):
        raise Fault("illegal", "its answer is far larger or deeper than any option.")
    return reply


def _depth(value: Any, above: int = 0) -> int:
    if above > 5 or not isinstance(value, list | dict):
        return above
    items = value.values() if isinstance(value, dict) else value
    return max([_depth(item, above + 1) for item in items if type(item) is not int], default=above + 1)


def relaxed(limits: Limits) -> Limits:
    """Limits that a slower machine still meets, but that end a bot that has hung."""
    seconds = {name: 20 * getattr(limits, name) + 10 for name in ("move", "bank", "startup")}
    return replace(limits, **seconds, idle=2 * limits.idle + 10, memory=2 * limits.memory + 64 * MB)


class _Doze:
    """How long a child has slept in one decision.

    Looking at each tick is enough for a child that is silent. One that prints between naps wakes the referee
    itself, and so is always found awake; the scheduler's accounts catch that, though they lag a little.
    """

    def __init__(self, child: Child) -> None:
        self._child = child
        self._seen = self._waited = 0.0
        self._busy = child.busy()

    def after(self, seconds: float) -> float:
        self._waited += seconds
        if self._child.is_asleep():
            self._seen += seconds
        unexplained = self._waited - _LAG
        if unexplained > self._seen:
            unexplained -= self._child.busy() - self._busy
        return max(self._seen, unexplained)


class Watch:
    """One child's clocks. All CPU time since its last reply counts towards its next one."""

    def __init__(self, child: Child, limits: Limits, table: list["Watch"], patient: bool = False) -> None:
        self.child = child
        self.usage = Usage()
        self.fault: Fault | None = None
        self.patient = patient
        """While set, the child is ended only at the `relaxed` limits."""
        self.overrun: Fault | None = None
        """The first fault that patience has let pass."""
        self._limits = limits
        self._table = table
        self._starting = True
        self._closed = False
        self._buffer = b""
        self._mark = self._weighed_at = child.cpu()
        self._idle = 0.0
        self._last_tick = time.monotonic()
        table.append(self)

    @property
    def time_left(self) -> float:
        return self._allowance(self._limits)

    def _allowance(self, limits: Limits) -> float:
        return (
            limits.startup if self._starting else limits.move + max(limits.bank - self.usage.bank_used, 0.0)
        )

    def reply(self) -> Reply:
        """Waits for the child's next line. Raises its `Fault`, also one from before it was asked."""
        if self.fault is None:
            try:
                line = self._next_line()
                self._charge()
                reply = parse_reply(line)
                self._starting = False
                return reply
            except Fault as fault:
                self.fail(fault)
        assert self.fault is not None
        raise self.fault

    def _next_line(self) -> bytes:
        self._idle = 0.0
        since = time.monotonic()
        doze: _Doze | None = None
        while True:
            line, newline, rest = self._buffer.partition(b"\n")
            if len(line) > MAX_REPLY:
                raise Fault("illegal", f"it sent a line of more than {MAX_REPLY // 1024} KB.")
            if newline:
                self._buffer = rest
                return line
            data = self.child.receive(TICK)
            if data:
                self._buffer += data
            elif data is not None:
                raise Fault("crash", describe_ending(self._last_status()))
            now = time.monotonic()
            if now - self._last_tick >= TICK:
                answered = b"\n" in self._buffer
                if not answered:
                    doze = doze or _Doze(self.child)
                    self._idle = doze.after(min(now - max(since, self._last_tick), _LONGEST_NAP))
                self._tick(now, answered)

    def _last_status(self) -> int | None:
        """A process's wire closes just before it ends, unless its bot has closed that."""
        deadline = time.monotonic() + _LAG
        while (status := self.child.status()) is None and (now := time.monotonic()) < deadline:
            if self.child.memory() > self._limits.memory:
                break
            self._tick(now, answered=True)
            time.sleep(0.001)
        return status

    def _tick(self, now: float, answered: bool) -> None:
        """Looks at the whole table, since a thread can work and print while its seat is not asked."""
        for watch in self._table:
            watch._last_tick = now
            if watch is not self:
                watch.look_in()
        if not answered:
            self._check(self.child.cpu())

    def look_in(self) -> None:
        """Checks a child that is not being asked. If it is over a limit, it is ended and its fault kept."""
        if not self._closed:
            self.child.drain()
            try:
                self._check(self.child.cpu())
            except Fault as fault:
                self.fail(fault)

    @contextmanager
    def excused(self) -> Iterator[None]:
        """CPU time used within is not charged afterwards, but `look_in` still ends a child that runs away."""
        before = 0.0 if self._closed else self.child.cpu()
        yield
        if not self._closed:
            self._mark += self.child.cpu() - before

    def _charge(self) -> None:
        cpu = self.child.cpu()
        self._check(cpu)
        self._account(cpu - self._mark)
        self._mark = cpu
        self._idle = 0.0

    def _account(self, spent: float) -> None:
        usage = self.usage
        if self._starting:
            usage.startup = spent
        else:
            usage.decisions += 1
            usage.cpu += spent
            usage.slowest = max(usage.slowest, spent)
            usage.bank_used += max(spent - self._limits.move, 0.0)

    def _check(self, cpu: float) -> None:
        if cpu - self._weighed_at > _CPU_BETWEEN_WEIGHINGS or not self.usage.memory:
            self._weighed_at = cpu
            self.usage.memory = max(self.usage.memory, self.child.memory())
        fault = self._breach(cpu - self._mark, self._limits)
        if fault and (not self.patient or self._breach(cpu - self._mark, relaxed(self._limits))):
            self._account(cpu - self._mark)
            raise fault
        self.overrun = self.overrun or fault

    def _breach(self, spent: float, limits: Limits) -> Fault | None:
        if self.usage.memory > limits.memory:
            used = f"{self.usage.memory / MB:.0f} MB"
            return Fault(
                "memory", f"it used {used} of memory, and the limit is {limits.memory / MB:g} MB.", "memory"
            )
        if spent > (allowance := self._allowance(limits)):
            what = "to start" if self._starting else "for this decision, bank included"
            return Fault(
                "timeout",
                f"it used {spent:.3f} s of CPU time, and had {allowance:.3f} s {what}.",
                "startup" if self._starting else "move",
            )
        if self._idle > limits.idle:
            return Fault(
                "timeout", f"it slept or was blocked for more than {limits.idle:g} s (`idle`).", "idle"
            )
        return None

    def fail(self, fault: Fault) -> None:
        self.fault = fault.during_start_up() if self._starting else fault
        self.close()

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self.child.close()
