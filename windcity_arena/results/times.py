"""`output/times.jsonl`: a line for each game with what each seat used. It has no size limit."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec

from windcity_arena.base import Slot
from windcity_arena.game import JSON_ERRORS
from windcity_arena.referee import SeatReport
from windcity_arena.results.layout import TIMES, inside

_MAX_LINE = 2**16
_Count = Annotated[int, msgspec.Meta(ge=0, le=2**50)]
_Seconds = Annotated[float, msgspec.Meta(ge=0, le=1e12)]


class SeatTimes(msgspec.Struct):
    bot: str
    decisions: _Count
    startup: _Seconds
    cpu: _Seconds
    slowest: _Seconds
    bank_used: _Seconds
    memory: _Count
    output: _Count
    """The bytes that this game added to `output/`."""
    idle: _Seconds = 0.0


class GameTimes(msgspec.Struct):
    game: str
    seats: list[SeatTimes]


@dataclass
class TimeSummary:
    """One bot over a run. `games`, `decisions`, `cpu` and `idle` are sums; the others are the worst seen."""

    games: int = 0
    decisions: int = 0
    cpu: float = 0.0
    slowest: float = 0.0
    startup: float = 0.0
    bank_used: float = 0.0
    memory: int = 0
    idle: float = 0.0
    """Seconds in which games waited for it while it slept."""
    most_idle: float = 0.0
    """Of `idle`, the most in one game."""


def encode_times(
    game: str, bots: Sequence[str], reports: Sequence[SeatReport], written: Sequence[int]
) -> bytes:
    seats = []
    for bot, report, output in zip(bots, reports, written, strict=True):
        usage = report.usage
        seconds = (round(time, 6) for time in (usage.startup, usage.cpu, usage.slowest, usage.bank_used))
        startup, cpu, slowest, bank_used = seconds
        seats.append(
            SeatTimes(
                bot,
                usage.decisions,
                startup,
                cpu,
                slowest,
                bank_used,
                usage.memory,
                output,
                round(usage.idle, 3),
            )
        )
    return msgspec.json.encode(GameTimes(game, seats)) + b"\n"


class _SeenGames:
    """A set of slots that takes a bit for each, in blocks of 1,024 deals."""

    def __init__(self) -> None:
        self._blocks: dict[tuple[int, int, int], int] = {}

    def is_new(self, slot: Slot) -> bool:
        """Adds the slot, and says whether it was missing."""
        block, deal = divmod(slot.deal, 1024)
        key, bit = (slot.round, slot.table, block), 1 << (5 * deal + slot.rotation)
        bits = self._blocks.get(key, 0)
        self._blocks[key] = bits | bit
        return not bits & bit


def read_times(folder: Path) -> Iterator[GameTimes]:
    """Each game once. A run that was killed can leave a torn line, or play a game a second time."""
    path = inside(folder, TIMES)
    if not path.is_file():
        return
    decoder, seen = msgspec.json.Decoder(GameTimes), _SeenGames()
    with open(path, "rb") as file:
        while line := file.readline(_MAX_LINE):
            try:
                times = decoder.decode(line)
            except JSON_ERRORS:
                continue
            if (slot := Slot.parse(times.game)) and seen.is_new(slot):
                yield times


def summarise_times(folder: Path, bots: Collection[str]) -> dict[str, TimeSummary]:
    summaries = {bot: TimeSummary() for bot in bots}
    for times in read_times(folder):
        for seat in times.seats:
            if summary := summaries.get(seat.bot):
                summary.games += 1
                summary.decisions += seat.decisions
                summary.cpu += seat.cpu
                summary.idle += seat.idle
                summary.most_idle = max(summary.most_idle, seat.idle)
                summary.slowest = max(summary.slowest, seat.slowest)
                summary.startup = max(summary.startup, seat.startup)
                summary.bank_used = max(summary.bank_used, seat.bank_used)
                summary.memory = max(summary.memory, seat.memory)
    return {bot: summary for bot, summary in summaries.items() if summary.games}
