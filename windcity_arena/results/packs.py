"""A pack is one gzip stream of many logs, in the order of the schedule, named after its first game.

Logs of one tournament are much alike, so together they compress to less than half of what they do apart.
"""

import gzip
import os
import re
import zlib
from bisect import bisect_right
from collections.abc import Generator, Iterable, Iterator
from pathlib import Path

from windcity_arena.base import CheckFailed, Slot
from windcity_arena.game import MAX_LOG_BYTES
from windcity_arena.results.layout import GAMES, inside

SUFFIX = ".pack.jsonl.gz"
GAMES_PER_PACK = 1_000

_NEXT_LOG = b'\n{"type":"game",'
_HEADER = re.compile(rb'\{"type":"game","format":[0-9]+,"id":"([-a-z0-9]{1,50})"')
_GZIP_HEADER = b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff"  # no time, name or system


def pack_name(first: Slot) -> str:
    return f"{GAMES}/{first.id}{SUFFIX}"


def encode_pack(logs: Iterable[bytes]) -> Iterator[bytes]:
    deflate, checksum, size = zlib.compressobj(7, wbits=-zlib.MAX_WBITS, memLevel=9), 0, 0
    yield _GZIP_HEADER
    for log in logs:
        checksum, size = zlib.crc32(log, checksum), size + len(log)
        yield deflate.compress(log)
    yield deflate.flush() + checksum.to_bytes(4, "little") + (size % 2**32).to_bytes(4, "little")


def read_pack(path: Path) -> Generator[tuple[Slot, bytes], None, None]:
    """Each game's slot and log, until the end or a `CheckFailed`. Only one log is in memory at a time."""
    previous = None
    for number, log in enumerate(_split(path), 1):
        header = _HEADER.match(log)
        slot = Slot.parse(header[1].decode()) if header else None
        if slot is None or (previous is not None and slot <= previous) or number > GAMES_PER_PACK:
            raise CheckFailed(f"{path}: log {number:,} in it is out of place. The pack is damaged.")
        previous = slot
        yield slot, log


def slots_in(path: Path) -> list[Slot]:
    return [slot for slot, _ in read_pack(path)]


def _split(path: Path) -> Iterator[bytes]:
    if not path.is_file():
        raise CheckFailed(f"{path}: this is not a regular file, so it is no pack of logs.")
    buffer, searched = bytearray(), 0
    try:
        with gzip.open(path) as file:
            while chunk := file.read(2**17):
                buffer += chunk
                while (end := buffer.find(_NEXT_LOG, searched) + 1) > 0:
                    yield bytes(buffer[:end])
                    del buffer[:end]
                    searched = 0
                searched = max(0, len(buffer) - len(_NEXT_LOG))
                if len(buffer) > MAX_LOG_BYTES:
                    raise CheckFailed(f"{path}: a log in it is over the limit of 64 MB.")
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise CheckFailed(f"{path}: the gzip data is damaged or cut short ({error}).") from None
    yield bytes(buffer)


class PackReader:
    """Finds games in a folder's packs. Reading on in the order of the schedule unpacks each pack once."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.refresh()

    def refresh(self) -> None:
        """Looks for packs again, as a run that is under way adds them."""
        games = inside(self._folder, GAMES)
        names = [name for name in os.listdir(games) if name.endswith(SUFFIX)] if games.is_dir() else []
        self.firsts = sorted(filter(None, (Slot.parse(name.removesuffix(SUFFIX)) for name in names)))
        self._open: Slot | None = None
        self._rest: Iterator[tuple[Slot, bytes]] = iter(())
        self._current: tuple[Slot, bytes] | None = None
        self._asked: Slot | None = None
        self._damage: str | None = None

    def get(self, slot: Slot) -> bytes | None:
        """The game's log; None if no pack has it; `CheckFailed` if its pack breaks off before it."""
        place = bisect_right(self.firsts, slot)
        if place == 0:
            return None
        first = self.firsts[place - 1]
        if first != self._open or (self._asked is not None and slot < self._asked):
            self._open, self._current, self._damage = first, None, None
            self._rest = read_pack(inside(self._folder, pack_name(first)))
        self._asked = slot
        while self._damage is None and (self._current is None or self._current[0] < slot):
            try:
                self._current = next(self._rest)
            except StopIteration:
                return None
            except CheckFailed as error:
                self._damage = str(error)
        if self._damage is not None or self._current is None:
            raise CheckFailed(self._damage)
        return self._current[1] if self._current[0] == slot else None


def find_game(path: Path) -> bytes | None:
    """The packed log that a path such as `DIR/games/r01/ID.jsonl`, `DIR/games/ID` or `DIR/ID` means."""
    slot = Slot.parse(path.name.partition(".")[0])
    folders = [folder for folder in Path(os.path.abspath(path)).parents[:3] if (folder / GAMES).is_dir()]
    return PackReader(folders[0]).get(slot) if slot and folders else None
