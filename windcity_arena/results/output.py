"""`output/`: what is private to each bot's author, which is its printing, its notes and its tracebacks."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import msgspec

from windcity_arena.base import MB, FaultRecord, Note, Slot, write_whole
from windcity_arena.game import JSON_ERRORS, digest
from windcity_arena.referee import SeatReport
from windcity_arena.results.layout import OUTPUT, SCRATCH, TIMES, make_private, output_name
from windcity_arena.results.output_zip import SMALLEST_FILE, read_output_file
from windcity_arena.results.times import encode_times, read_times

PRINTED_PER_BOT = 2 * MB
"""How much of a bot's printing and notes a run keeps."""
OUTPUT_PER_BOT = 4 * MB
"""After its printing has reached the cap, a bot's faults are still recorded up to this total."""


class SeatDetails(msgspec.Struct, frozen=True):
    """The `.json` file beside a seat's text: its fault and its notes, as data."""

    format: int = 1
    fault: FaultRecord | None = None
    notes: tuple[Note, ...] = ()


def read_details(folder: Path, slot: Slot, seat: int) -> SeatDetails:
    """Empty if the folder came without them. No result depends on them, so a damaged file is passed over."""
    try:
        data = read_output_file(folder, output_name(slot, seat, ".json"))
        return msgspec.json.decode(data, type=SeatDetails)
    except JSON_ERRORS:
        return SeatDetails()


class OutputWriter:
    """Writes `output/`, which has a secret name, derived from the seed, until the writer is closed.

    The sandbox stops a bot from listing a folder, but not from asking for a file's size. A bot could encode
    the deck in how much it prints, and read that size back in the next game of the same deal.
    """

    def __init__(self, folder: Path, seed: str) -> None:
        self._folder = folder
        self._hidden = f"{OUTPUT}-{digest(seed, OUTPUT).hex()[:16]}"
        self._spent: Counter[str] = Counter()
        self._muted: set[str] = set()
        if (folder / self._hidden).exists():  # the last run was killed
            self._reveal()
        for game in read_times(folder):
            for seat in game.seats:
                self._spent[seat.bot] += seat.output
        make_private(folder / OUTPUT)
        (folder / OUTPUT).rename(folder / self._hidden)
        self._times = open(self._hidden_path(TIMES), "a+b", buffering=0)  # noqa: SIM115
        if self._times.tell():
            self._times.seek(-1, os.SEEK_END)
            if self._times.read(1) != b"\n":  # the last run was cut off in mid-line
                self._times.write(b"\n")

    def add(self, slot: Slot, bots: Sequence[str], reports: Sequence[SeatReport]) -> None:
        written = [self._add_seat(slot, seat, bots[seat], report) for seat, report in enumerate(reports)]
        line = encode_times(slot.id, bots, reports, written)
        while line:
            line = line[self._times.write(line) :]

    def _add_seat(self, slot: Slot, seat: int, bot: str, report: SeatReport) -> int:
        """The bytes that this adds."""
        may_print, parts, size = self._spent[bot] < PRINTED_PER_BOT, [], 0
        if may_print and report.printed:
            parts.append(report.printed.rstrip("\n"))
        elif not may_print and (report.printed or report.notes) and bot not in self._muted:
            self._muted.add(bot)
            parts.append(f"[{bot} has printed {PRINTED_PER_BOT // MB} MB in this run; no more of it is kept]")
        fault = report.forfeit if self._spent[bot] < OUTPUT_PER_BOT else None
        if fault:
            parts.append(f"Forfeit: {str(fault).rstrip()}")
        if parts:
            text = "\n\n".join([f"{bot}, seat {seat} of game {slot.id}", *parts]) + "\n"
            size += self._write(output_name(slot, seat), text.encode())
        details = SeatDetails(fault=fault, notes=report.notes if may_print else ())
        if details.fault or details.notes:
            size += self._write(output_name(slot, seat, ".json"), msgspec.json.encode(details))
        size = max(size, SMALLEST_FILE) if size else 0
        self._spent[bot] += size
        return size

    def _write(self, name: str, data: bytes) -> int:
        path = self._hidden_path(name)
        path.parent.mkdir(exist_ok=True)
        write_whole(path, data, self._folder / SCRATCH)
        return len(data)

    def _hidden_path(self, name: str) -> Path:
        return self._folder / (self._hidden + name.removeprefix(OUTPUT))

    def _reveal(self) -> None:
        (self._folder / self._hidden).rename(self._folder / OUTPUT)

    def close(self) -> None:
        self._times.close()
        self._reveal()
