"""What happens at the table, and what each seat sees of it."""

from typing import Any, Final

from windcity_arena.game.board import Board

# The kinds of event, in the order of a turn. A position's phase is the kind that it waits for.
START: Final = 0
PLACE: Final = 1
DRAW: Final = 2
PLAN: Final = 3
RENEW: Final = 4
INSURE: Final = 5
MOVE: Final = 6
BUILD: Final = 7
SETTLE: Final = 8
OVER: Final = 9
TYPES: Final = ["start", "place", "draw", "plan", "renew", "insure", "move", "build", "settle"]

NO_CARD: Final = -1


class Event:
    """One line of a log. Each points to the one before, so copies of a game share their past."""

    def __init__(self, kind: int, seat: int, cells: tuple[int, ...] = ()) -> None:
        self.kind = kind
        self.seat = seat
        self.cells = cells  # the cell or cells chosen, or a move's path
        self.before: Event | None = None
        self.card: int = NO_CARD
        self.actions: tuple[int, ...] = ()
        self.order: tuple[int, ...] = ()
        self.lost: tuple[int, ...] = ()
        self.stations: tuple[int, ...] = ()
        self.earned = 0
        self.owed = 0
        self.bankrupt = False

    def seen_by(self, seat: int) -> "Event":
        """The one place that decides what a seat learns: a rival's draw and plan show only who made them."""
        if (self.kind == DRAW or self.kind == PLAN) and seat != self.seat:
            return Event(self.kind, self.seat)
        return self

    def as_dict(self, board: Board) -> dict[str, Any]:
        line: dict[str, Any] = {"type": TYPES[self.kind], "seat": self.seat}
        if self.kind == DRAW:
            if self.card != NO_CARD:
                line["card"] = self.card
        elif self.kind == PLAN:
            if self.actions:
                line["actions"] = list(self.actions)
        elif self.kind == RENEW or self.kind == INSURE:
            line["cells"] = pairs(self.cells, board)
        elif self.kind == MOVE:
            line["card"] = self.card
            line["actions"] = list(self.actions)
            line["order"] = list(self.order)
            line["path"] = pairs(self.cells, board)
            line["lost"] = pairs(self.lost, board)
            line["stations"] = pairs(self.stations, board)
        elif self.kind == SETTLE:
            line["earned"] = self.earned
            line["owed"] = self.owed
            line["bankrupt"] = self.bankrupt
        else:
            line["cell"] = pairs(self.cells, board)[0]
        return line

    def packed(self) -> list[Any]:
        """As plain data, without the link to the past. `unpack` is the inverse."""
        if self.kind == MOVE:
            route = [self.order, self.lost, self.stations, self.earned]
            return [self.kind, self.seat, self.cells, self.card, self.actions, *route]
        if self.kind == SETTLE:
            return [self.kind, self.seat, (), self.earned, self.owed, self.bankrupt]
        if self.kind == DRAW or self.kind == PLAN:
            return [self.kind, self.seat, (), self.card, self.actions]
        return [self.kind, self.seat, self.cells]


def unpack(data: list[Any]) -> Event:
    event = Event(data[0], data[1], tuple(data[2]))
    if event.kind == SETTLE:
        event.earned, event.owed, event.bankrupt = data[3], data[4], data[5]
    elif len(data) > 3:
        event.card, event.actions = data[3], tuple(data[4])
        if event.kind == MOVE:
            event.order, event.lost, event.stations = tuple(data[5]), tuple(data[6]), tuple(data[7])
            event.earned = data[8]
    return event


def pairs(cells: tuple[int, ...], board: Board) -> list[list[int]]:
    width = board.width
    return [[cell % width, cell // width] for cell in cells]
