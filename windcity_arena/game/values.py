"""The small immutable values that the engine hands out."""

from typing import Any, NamedTuple

KINDS = ("start", "place", "plan", "renew", "insure", "order", "build")
FAULTS = ("timeout", "illegal", "crash", "memory")


class IllegalMove(ValueError):
    """An answer that the rules do not allow. The game is unchanged."""


class Cell(NamedTuple):
    """Column 0 is the west edge and row 0 the south edge."""

    column: int
    row: int


class House(NamedTuple):
    owner: int
    duplex: bool
    insured: bool
    premium: bool


class Decision(NamedTuple):
    """What the game waits for. `kind` is also the name of the `Bot` method that answers it."""

    kind: str
    seat: int
    options: tuple[Any, ...]


class Preview(NamedTuple):
    """What an order would do as the board stands. `bonus` is the money, so 0 if there is none."""

    path: tuple[Cell, ...]
    lost: tuple[Cell, ...]
    stations: tuple[Cell, ...]
    bonus: int


class Result(NamedTuple):
    """`scores` and `places` go by seat. `end` is `north`, `last_player` or `turn_limit`."""

    end: str
    scores: list[int]
    places: list[int]
