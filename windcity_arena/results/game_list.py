"""The outcomes of a tournament's games, in about 20 bytes each."""

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import overload

from windcity_arena.base import GameRecord, Slot

_ENDS = ("", "north", "last_player", "turn_limit")  # 0 marks a game that is not played yet
_FAULTS = (None, "timeout", "illegal", "crash", "memory")


class MatchGames:
    """The games of one table in one round, which may be recorded in any order.

    Each is a row of numbers: its end, its turns, each seat's score, and for each seat
    64 * the bot's index at the table + 8 * its place + its fault.
    """

    __slots__ = ("_numbers", "bots", "deals", "played", "round", "table")

    def __init__(self, round_: int, table: int, bots: tuple[str, ...], deals: int) -> None:
        self.round = round_
        self.table = table
        self.bots = bots
        self.deals = deals
        self.played = 0
        self._numbers = array("h")

    @property
    def planned(self) -> int:
        return self.deals * len(self.bots)

    @property
    def _width(self) -> int:
        return 2 + 2 * len(self.bots)

    def _index(self, slot: Slot) -> int:
        return (slot.deal - 1) * len(self.bots) + slot.rotation - 1

    def record(self, game: GameRecord) -> None:
        seats = zip(game.bots, game.places, game.faults, strict=True)
        row = [_ENDS.index(game.end), game.turns, *game.scores]
        row += [64 * self.bots.index(bot) + 8 * place + _FAULTS.index(fault) for bot, place, fault in seats]
        if not self._numbers:
            self._numbers = array("h", [0]) * (self.planned * len(row))
        if self._numbers.typecode == "h" and max(map(abs, row)) >= 2**15:
            self._numbers = array("q", self._numbers)
        start = self._index(game.slot) * len(row)
        self.played += not self._numbers[start]
        self._numbers[start : start + len(row)] = array(self._numbers.typecode, row)

    def has(self, slot: Slot) -> bool:
        fits = 1 <= slot.deal <= self.deals and slot.rotation <= len(self.bots) and self.played > 0
        return fits and self._numbers[self._index(slot) * self._width] != 0

    def _indexes(self) -> Iterable[int]:
        if self.played in (0, self.planned):
            return range(self.played)
        return (index for index in range(self.planned) if self._numbers[index * self._width])

    def _slot(self, index: int) -> Slot:
        deal, rotation = divmod(index, len(self.bots))
        return Slot(self.round, self.table, deal + 1, rotation + 1)

    def _game(self, index: int) -> GameRecord:
        size, width = len(self.bots), self._width
        row = self._numbers[index * width : (index + 1) * width]
        seats = row[2 + size :]
        return GameRecord(
            self._slot(index),
            tuple([self.bots[seat >> 6] for seat in seats]),
            tuple(row[2 : 2 + size]),
            tuple([seat >> 3 & 7 for seat in seats]),
            tuple([_FAULTS[seat & 7] for seat in seats]),
            _ENDS[row[0]],
            row[1],
        )

    def nth(self, number: int) -> GameRecord:
        """Counts the played games from 0."""
        whole = self.played == self.planned
        return self._game(number if whole else next(islice(self._indexes(), number, None)))

    def slots(self) -> Iterator[Slot]:
        return map(self._slot, self._indexes())

    def __iter__(self) -> Iterator[GameRecord]:
        return map(self._game, self._indexes())


class GameList(Sequence[GameRecord]):
    """The games in the order of the schedule. Each `GameRecord` is made when it is asked for."""

    def __init__(self, matches: Iterable[MatchGames] = ()) -> None:
        self.matches = [match for match in matches if match.played]
        self._starts = array("q", [0])
        for match in self.matches:
            self._starts.append(self._starts[-1] + match.played)

    def has(self, slot: Slot) -> bool:
        place = bisect_right(
            self.matches, (slot.round, slot.table), key=lambda each: (each.round, each.table)
        )
        match = self.matches[place - 1] if place else None
        return (
            match is not None and (match.round, match.table) == (slot.round, slot.table) and match.has(slot)
        )

    def slots(self) -> Iterator[Slot]:
        return (slot for match in self.matches for slot in match.slots())

    def __len__(self) -> int:
        return self._starts[-1]

    def __iter__(self) -> Iterator[GameRecord]:
        for match in self.matches:
            yield from match

    @overload
    def __getitem__(self, index: int) -> GameRecord: ...

    @overload
    def __getitem__(self, index: slice) -> list[GameRecord]: ...

    def __getitem__(self, index: int | slice) -> GameRecord | list[GameRecord]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        index = range(len(self))[index]
        place = bisect_right(self._starts, index) - 1
        return self.matches[place].nth(index - self._starts[place])

    def __repr__(self) -> str:
        return f"<{len(self):,} games>"
