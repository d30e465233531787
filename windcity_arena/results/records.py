"""What standings and ratings need to know of one game."""

from dataclasses import dataclass

# A seat's points are always a whole number of 24ths at 2 to 5 seats, so sums and ties are exact.
PARTS = 24


@dataclass(frozen=True, slots=True)
class Slot:
    """A game's place in a tournament. All four count from 1."""

    round: int
    table: int
    deal: int
    rotation: int

    @property
    def id(self) -> str:
        return f"r{self.round:02}-t{self.table:03}-d{self.deal:03}-g{self.rotation}"

    @property
    def unit(self) -> tuple[int, int, int]:
        """Games of one unit share their stations and deck, so they are not independent."""
        return self.round, self.table, self.deal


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
        """A seat's points in 24ths: those behind it and half of those level, as a share of its rivals."""
        if self.faults[seat]:
            return 0
        place = self.places[seat]
        halves = sum(2 if other > place else other == place for other in self.places) - 1
        return halves * PARTS // (2 * (len(self.places) - 1))

    def points(self, seat: int) -> float:
        return self.parts(seat) / PARTS
