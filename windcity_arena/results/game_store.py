"""A results folder's logs, however they are stored: a file for each game, or packs of many."""

import contextlib
import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from windcity_arena.base import CheckFailed, InputError, Slot, decode_utf8, read_bytes, write_whole
from windcity_arena.game import MAX_LOG_BYTES, Log, gzipped, parse_log, unzipped
from windcity_arena.results import packs
from windcity_arena.results.game_list import GameList
from windcity_arena.results.layout import GAMES, SCRATCH, files_under, inside, log_name
from windcity_arena.results.manifest import StoredConfig

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]
"""`map`, or that of a pool of workers."""


class MissingLog(CheckFailed):
    pass


def read_log(path: Path) -> Log:
    """A log's file, or a game of a packed folder by the path that it would have as a file."""
    if path.name.endswith(packs.SUFFIX) and path.is_file():
        first = path.name.removesuffix(packs.SUFFIX)
        raise InputError(
            f"{path}: this file holds many games. Name one by its id, as in {path.with_name(first)}."
        )
    data = None if os.path.lexists(path) else packs.find_game(path)
    return parse_log(read_bytes(path, MAX_LOG_BYTES) if data is None else data, str(path))


def is_log(path: Path) -> bool:
    """Whether `path` is a file, or names a game of a packed folder."""
    return path.is_file() or (not os.path.lexists(path) and packs.find_game(path) is not None)


def open_store(folder: Path, terms: StoredConfig) -> "GameStore":
    return PackedStore(folder) if terms.store == "packed" else GameStore(folder, terms.compress)


class GameStore:
    """A file for each game. A store can be pickled, to read it in another process."""

    def __init__(self, folder: Path, compress: bool) -> None:
        self.folder = folder
        self._compress = compress
        self._made: set[Path] = set()

    def path(self, slot: Slot) -> Path:
        """The path by which `read_log`, and so every command, finds the game."""
        return inside(self.folder, log_name(slot, self._compress))

    def data(self, slot: Slot) -> bytes:
        """The log's bytes, unpacked. Raises `MissingLog`, or `CheckFailed` if they cannot be read."""
        path = self.path(slot)
        try:
            return unzipped(read_bytes(path, MAX_LOG_BYTES), str(path))
        except InputError as error:
            if not path.exists():
                raise MissingLog(f"{path}: this game's log is missing.") from None
            raise CheckFailed(str(error)) from None

    def read(self, slot: Slot) -> Log:
        try:
            return parse_log(self.data(slot), str(self.folder / log_name(slot, self._compress)))
        except InputError as error:
            raise CheckFailed(str(error)) from None

    def events(self, slot: Slot) -> list[dict[str, Any]]:
        """The log's lines as plain data, its header first."""
        text = decode_utf8(self.data(slot), str(self.path(slot)))
        return [json.loads(line) for line in text.split("\n") if line.strip()]

    def slots(self) -> Iterator[Slot]:
        """The games that it holds, in order."""
        names = files_under(self.folder, GAMES) if (self.folder / GAMES).is_dir() else ()
        yield from sorted(filter(None, map(self._slot_of, names)))

    def _slot_of(self, name: str) -> Slot | None:
        slot = Slot.parse(name.rpartition("/")[2].partition(".")[0])
        return slot if slot and log_name(slot, self._compress) == name else None

    def surplus(self, games: GameList, map_: Mapper = map) -> Iterator[str]:
        """A message for each thing that it holds besides these games."""
        for name in files_under(self.folder, GAMES):
            slot = self._slot_of(name)
            if slot is None or not games.has(slot):
                yield f"{self.folder / name}: this extra file is no game of the schedule."

    def write(self, slot: Slot, log: bytes) -> None:
        """Stores a game whole or not at all."""
        path = self.folder / log_name(slot, self._compress)
        if path.parent not in self._made:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._made.add(path.parent)
        write_whole(path, gzipped(log) if self._compress else log, self.folder / SCRATCH)

    def settle(self, index: int, slot: Slot) -> None:
        """A run calls this for each game, in any order, once its stored log is known to be right."""

    def finish(self) -> None:
        """A run calls this when every game is settled."""


class PackedStore(GameStore):
    """Games 0 to 999 of the schedule make the first pack, and so on, in whatever order they finish.

    A game lies in a file of its own until all the games of its pack are there. So a kill loses no game.
    """

    def __init__(self, folder: Path) -> None:
        super().__init__(folder, compress=False)
        self._packs = packs.PackReader(folder)
        self._settled: dict[int, list[Slot]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return PackedStore, (self.folder,)

    def data(self, slot: Slot) -> bytes:
        if self._is_loose(slot):
            with contextlib.suppress(MissingLog):
                return super().data(slot)
        log = self._packs.get(slot)
        if log is None:
            self._packs.refresh()
            log = self._packs.get(slot)
        if log is None:
            raise MissingLog(f"{self.path(slot)}: this game's log is missing.")
        return log

    def _is_loose(self, slot: Slot) -> bool:
        return os.path.lexists(f"{self.folder}/{log_name(slot, False)}")

    def slots(self) -> Iterator[Slot]:
        loose = dict.fromkeys(super().slots())
        for first in self._packs.firsts:
            for slot, _ in packs.read_pack(inside(self.folder, packs.pack_name(first))):
                loose.pop(slot, None)
                yield slot
        yield from loose

    def surplus(self, games: GameList, map_: Mapper = map) -> Iterator[str]:
        names = [packs.pack_name(games[first].slot) for first in range(0, len(games), packs.GAMES_PER_PACK)]
        slots, paths = games.slots(), (inside(self.folder, name) for name in names)
        for name, found in zip(names, map_(packs.slots_in, paths), strict=True):
            if found != list(islice(slots, packs.GAMES_PER_PACK)):
                yield f"{self.folder / name}: it holds other games than the schedule puts in it."
        known = set(names)
        for name in files_under(self.folder, GAMES):
            if name not in known:
                yield f"{self.folder / name}: this extra file is no pack of the schedule."

    def settle(self, index: int, slot: Slot) -> None:
        number = index // packs.GAMES_PER_PACK
        self._settled.setdefault(number, []).append(slot)
        if len(self._settled[number]) == packs.GAMES_PER_PACK:
            self._pack(sorted(self._settled.pop(number)))

    def finish(self) -> None:
        while self._settled:
            self._pack(sorted(self._settled.popitem()[1]))
        for folder in (self.folder / GAMES).glob("r*/"):
            with contextlib.suppress(OSError):
                folder.rmdir()

    def _pack(self, slots: Sequence[Slot]) -> None:
        loose = list(filter(self._is_loose, slots))
        if loose:
            logs: Iterable[bytes] = map(self.data, slots)
            path = self.folder / packs.pack_name(slots[0])
            write_whole(path, packs.encode_pack(logs), self.folder / SCRATCH, durable=True)
            self._packs.refresh()
            for slot in loose:
                self.path(slot).unlink()
