"""Puts each finished game into the results folder."""

import gzip
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from windcity_arena.game.chance import digest
from windcity_arena.records.game_record import Slot
from windcity_arena.records.limits import MB
from windcity_arena.referee.job import Outcome, SeatReport
from windcity_arena.results.layout import OUTPUT, SCRATCH, TIMES, log_name, output_name, write_whole
from windcity_arena.results.times import encode_times, read_times

PRINTED_PER_BOT = 2 * MB
OUTPUT_PER_BOT = 4 * MB
"""Once what it printed is capped, a bot's faults are still explained up to this."""
_SMALLEST_FILE = 4096  # what even one byte takes on most disks


class Store:
    """Until it is closed, `output/` has a name that only the seed gives.

    A bot can list no folder, but no sandbox rule keeps it from asking a file's size. It could print a note
    as a length, and read that in the next game of the deal, which has the same deck.
    """

    def __init__(self, folder: Path, compress: bool, seed: str) -> None:
        self._folder = folder
        self._hidden = f"{OUTPUT}-{digest(seed, OUTPUT).hex()[:16]}"
        self._scratch = folder / SCRATCH
        self._compress = compress
        self._made: set[Path] = set()
        self._spent: Counter[str] = Counter()
        self._muted: set[str] = set()
        if (folder / self._hidden).exists():  # the last run was killed
            self._reveal()
        for game in read_times(folder):
            self._spent.update({seat.bot: seat.output for seat in game.seats})
        (folder / OUTPUT).mkdir(exist_ok=True)
        (folder / OUTPUT).rename(folder / self._hidden)
        self._times = open(folder / self._for_now(TIMES), "a+b", buffering=0)  # noqa: SIM115
        if self._times.tell():
            self._times.seek(-1, 2)
            if self._times.read(1) != b"\n":  # the last run was cut off in mid-line
                self._times.write(b"\n")

    def add(self, slot: Slot, bots: Sequence[str], outcome: Outcome) -> None:
        """The log comes last: once it is there, the game is not played again."""
        written = [self._output(slot, seat, bots[seat], report) for seat, report in enumerate(outcome.seats)]
        line = encode_times(slot.id, bots, outcome.seats, written)
        while line:
            line = line[self._times.write(line) :]
        self._write(log_name(slot, self._compress), packed(outcome.log) if self._compress else outcome.log)

    def _output(self, slot: Slot, seat: int, bot: str, report: SeatReport) -> int:
        parts = []
        if report.printed and self._spent[bot] < PRINTED_PER_BOT:
            parts.append(report.printed.rstrip("\n"))
        elif report.printed and bot not in self._muted:
            self._muted.add(bot)
            parts.append(f"[{bot} has printed {PRINTED_PER_BOT // MB} MB in this run; no more of it is kept]")
        if report.fault and self._spent[bot] < OUTPUT_PER_BOT:
            parts.append(f"Forfeit: {report.detail.rstrip()}")
        if not parts:
            return 0
        data = "\n\n".join([f"{bot}, seat {seat} of game {slot.id}", *parts]).encode() + b"\n"
        self._write(self._for_now(output_name(slot, seat)), data)
        self._spent[bot] += max(len(data), _SMALLEST_FILE)
        return max(len(data), _SMALLEST_FILE)

    def _write(self, name: str, data: bytes) -> None:
        path = self._folder / name
        if path.parent not in self._made:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._made.add(path.parent)
        write_whole(path, data, self._scratch)

    def _for_now(self, name: str) -> str:
        return self._hidden + name.removeprefix(OUTPUT)

    def _reveal(self) -> None:
        (self._folder / self._hidden).rename(self._folder / OUTPUT)

    def close(self) -> None:
        self._times.close()
        self._reveal()


def packed(log: bytes) -> bytes:
    """Gzip with no time, name or system in its header."""
    data = gzip.compress(log, 6, mtime=0)
    return data[:9] + b"\xff" + data[10:]
