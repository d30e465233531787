"""A checksum of each log that an unfinished run wrote, so that resuming need not referee it again.

The file is only a shortcut: a log whose checksum is missing or wrong is refereed. `verify` never uses it.
"""

import zlib
from pathlib import Path

import msgspec

from windcity_arena.base import GameRecord
from windcity_arena.results import SCRATCH, inside
from windcity_arena.tournament.schedule import Fixture

FILE = "checksums"
_SIZE = 8


class _Result(msgspec.Struct):
    end: str
    scores: tuple[int, ...]
    places: tuple[int, ...]


class _Fault(msgspec.Struct):
    seat: int
    reason: str


_result_decoder = msgspec.json.Decoder(_Result)
_fault_decoder = msgspec.json.Decoder(_Fault)


class Checksums:
    """Bytes 8 * n to 8 * n + 7 of the file hold the length and CRC-32 of game n's log."""

    def __init__(self, folder: Path) -> None:
        path = inside(folder, f"{SCRATCH}/{FILE}")
        path.touch()
        self._file = open(path, "r+b", buffering=0)  # noqa: SIM115

    def add(self, fixture: Fixture, log: bytes) -> None:
        self._file.seek(fixture.index * _SIZE)
        self._file.write(_checksum(log))

    def known_record(self, fixture: Fixture, log: bytes) -> GameRecord | None:
        """The game's outcome, if this is the log that the run wrote for it."""
        self._file.seek(fixture.index * _SIZE)
        if not log or self._file.read(_SIZE) != _checksum(log):
            return None
        result = _result_decoder.decode(log[log.rindex(b"\n", 0, -1) :])
        faults: list[str | None] = [None] * len(fixture.bots)
        end = 0
        while (start := log.find(b'\n{"type":"fault"', end)) >= 0:
            end = log.index(b"\n", start + 1)
            fault = _fault_decoder.decode(log[start:end])
            faults[fault.seat] = fault.reason
        turns = log.count(b'\n{"type":"draw"')
        return GameRecord(
            fixture.slot, fixture.bots, result.scores, result.places, tuple(faults), result.end, turns
        )

    def close(self) -> None:
        self._file.close()


def games_reached(folder: Path) -> int:
    """How far into its schedule an unfinished run has come. Any process can ask, at any time."""
    try:
        return (folder / SCRATCH / FILE).stat().st_size // _SIZE
    except FileNotFoundError:
        return 0


def _checksum(log: bytes) -> bytes:
    return (len(log) << 32 | zlib.crc32(log)).to_bytes(_SIZE)
