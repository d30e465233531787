"""What standings and ratings need to know of one game."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

# A seat's points are always a whole number of 24ths at 2 to 5 seats, so sums and ties are exact.
PARTS = 24
_GAME_ID = re.compile(r"r([0-9]{2,9})-t([0-9]{3,9})-d([0-9]{3,9})-g([1-5])")


def parts_won(places: Sequence[int], seat: int, fault: str | None) -> int:
    """A seat's points in 24ths: those behind it and half of those level, as a share of its rivals."""
    if fault:
        return 0
    halves = sum(2 if other > places[seat] else other == places[seat] for other in places) - 1
    return halves * PARTS // (2 * (len(places) - 1))


_parts_won = lru_cache(maxsize=4096)(parts_won)


@dataclass(frozen=True, slots=True, order=True)
class Slot:
    """A game's place in a tournament. All four count from 1, and slots sort as the schedule goes."""

    round: int
    table: int
    deal: int
    rotation: int

    @property
    def id(self) -> str:
        return f"r{self.round:02}-t{self.table:03}-d{self.deal:03}-g{self.rotation}"

    @classmethod
    def parse(cls, game_id: str) -> "Slot | None":
        """The slot whose `id` this is, if there is one."""
        match = _GAME_ID.fullmatch(game_id)
        slot = cls(*map(int, match.groups())) if match else None
        return slot if slot and slot.id == game_id else None

    @property
    def unit(self) -> tuple[int, int, int]:
        """Games of one unit share their stations and deck, so they are not independent."""
        return self.round, self.table, self.deal

    def __reduce__(self) -> tuple[Any, ...]:
        """Workers pass on millions, and a frozen dataclass's own way is several times as slow."""
        return Slot, (self.round, self.table, self.deal, self.rotation)


@dataclass(frozen=True, slots=True)
class GameRecord:
    """The outcome of one game. The tuples go by seat; `faults` holds a forfeit's reason, else None."""

    slot: Slot
    bots: tuple[str, ...]
    scores: tuple[int, ...]
    places: tuple[int, ...]
    faults: tuple[str | None, ...]
    end: str
    turns: int

    def parts(self, seat: int) -> int:
        return _parts_won(tuple(self.places), seat, self.faults[seat])

    def points(self, seat: int) -> float:
        return self.parts(seat) / PARTS

    def __reduce__(self) -> tuple[Any, ...]:
        return GameRecord, (self.slot, self.bots, self.scores, self.places, self.faults, self.end, self.turns)
