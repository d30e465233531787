"""A game turn by turn: what really happened in each, worked out from its lines.

The viewer, the terminal's replay and a person's seat all read a game through this.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from operator import add, sub
from typing import Any, Literal, NamedTuple

from windcity_arena.game.board import DUPLEX, INSURED, OWNER
from windcity_arena.game.events import NO_CARD, TYPES
from windcity_arena.game.game import View
from windcity_arena.game.logs.reader import JSON_ERRORS, Log
from windcity_arena.game.logs.refereeing import recheck
from windcity_arena.game.replay import Replay
from windcity_arena.game.ruleset import Action, Card, Ruleset
from windcity_arena.game.values import Cell, House, Result

Line = dict[str, Any]
Houses = dict[Cell, House]
Obstacle = Literal["empty_bank", "too_far_north", "no_site"]


class Snapshot(NamedTuple):
    """The table at one moment. Lists go by seat."""

    view: View
    """For the board and what stands on it."""
    money: list[int]
    scores: list[int]
    bankrupt_in: list[int]
    """The turn in which each seat went bankrupt, else 0."""


class Forfeit(NamedTuple):
    seat: int
    reason: str
    decision: str


class Cover(NamedTuple):
    """One seat's answer to an `insure` or a `renew`."""

    seat: int
    houses: Houses
    paid: int
    lapsed: Houses


class Leg(NamedTuple):
    """One move of the order as it was travelled. A dropped move has no cells."""

    number: int
    action: Action
    cells: tuple[Cell, ...]

    @property
    def slid(self) -> int:
        """How many cells the stone slid on past the move's end."""
        return max(0, len(self.cells) - self.action.steps)


class Move(NamedTuple):
    card: Card
    plan: tuple[int, ...]
    origin: Cell
    legs: list[Leg]
    lost: Houses
    stations: tuple[Cell, ...]
    left_board: bool

    @property
    def path(self) -> list[Cell]:
        return [cell for leg in self.legs for cell in leg.cells]


class Settlement(NamedTuple):
    for_stations: int
    bonus: int
    owed: int
    paid: int
    """Less than `owed` if the mover is bankrupt."""
    seized: Houses
    """The houses that a bankrupt mover lost to the bank."""

    @property
    def bankrupt(self) -> bool:
        return self.paid < self.owed


@dataclass(slots=True)
class Turn:
    """Turn 0 is the set-up. In a turn that is still being played, what has not happened yet is None."""

    number: int
    mover: int
    offered: Snapshot
    """After the insurance, just before the card is revealed."""
    after: Snapshot
    forfeits: list[Forfeit] = field(default_factory=list)
    placed: Houses = field(default_factory=dict)
    renewal: Cover | None = None
    insurance: list[Cover] = field(default_factory=list)
    move: Move | None = None
    built: Cell | None = None
    not_built: Obstacle | None = None
    """Why a planned `buy` built nothing."""
    settlement: Settlement | None = None
    result: Result | None = None
    """In a log's last turn."""


def read_turns(log: Log) -> Iterator[Turn]:
    """The log should have been refereed. If it cannot be followed, `LogError` names the first wrong line."""
    try:
        lines = map(log.event, range(len(log.lines)))
        yield from follow_turns(log.ruleset, len(log.header.bots), log.header.stations, lines)
    except (*JSON_ERRORS, LookupError, TypeError, AssertionError):
        recheck(log)
        raise


def follow_turns(
    ruleset: Ruleset, players: int, stations: Iterable[Sequence[int]], lines: Iterable[Line]
) -> Iterator[Turn]:
    """The lines may be a seat's `View.history`, which lacks rivals' secrets and can stop in mid-turn."""
    reader = _Reader(ruleset, players, stations)
    for line in lines:
        if line["type"] == "draw":
            yield reader.close_turn()
        reader.read(line)
    yield reader.close_turn()


class _Reader:
    """Records each line in a `Replay`, and works out what the line does not state, such as what was paid."""

    def __init__(self, ruleset: Ruleset, players: int, stations: Iterable[Sequence[int]]) -> None:
        self._ruleset = ruleset
        self._cards = {card.id: card for card in ruleset.deck}
        self._table = Replay(ruleset, players, stations)
        self._house_values: list[int] | None = None  # by seat; kept until a house is built or lost
        start = self._snapshot()
        self._turn = Turn(0, 0, start, start)
        self._fault: Line | None = None

    def read(self, line: Line) -> None:
        kind = line["type"]
        if self._fault is not None:  # a fault's line stands just before that of the decision that failed
            decision = "order" if kind == "move" else kind
            self._turn.forfeits.append(Forfeit(self._fault["seat"], self._fault["reason"], decision))
        self._fault = line if kind == "fault" else None
        if kind != "fault":
            _HANDLERS[kind](self, line)

    def close_turn(self) -> Turn:
        turn = self._turn
        turn.after = self._snapshot()
        if turn.move is None:
            turn.offered = turn.after
        return turn

    def start(self, line: Line) -> None:
        self._table.record(line)

    def place(self, line: Line) -> None:
        self._table.record(line)
        self._turn.placed |= self._houses(self._table.numbers([line["cell"]]))
        self._house_values = None

    def draw(self, line: Line) -> None:
        self._table.record({"card": NO_CARD} | line)
        self._turn = Turn(self._table.turn, line["seat"], self._turn.after, self._turn.after)

    def plan(self, line: Line) -> None:
        self._table.record({"actions": ()} | line)

    def renew(self, line: Line) -> None:
        insured = [cell for cell in self._table.houses(line["seat"]) if self._table.square(cell) & INSURED]
        self._turn.renewal = self._cover(line, insured)

    def insure(self, line: Line) -> None:
        self._turn.insurance.append(self._cover(line, []))

    def move(self, line: Line) -> None:
        table, card = self._table, self._cards[line["card"]]
        self._turn.offered = self._snapshot()
        origin, lost = self._cell(table.stone), self._houses(table.numbers(line["lost"]))
        path = map(Cell._make, line["path"])
        legs = [
            Leg(number, card.action(number), tuple(islice(path, length)))
            for number, length in zip(line["order"], table.legs(line), strict=False)
        ]
        table.record(line)
        stations, outside = tuple(map(Cell._make, line["stations"])), table.stone // table.width == table.rows
        self._turn.move = Move(card, tuple(line["actions"]), origin, legs, lost, stations, outside)
        if lost:
            self._house_values = None

    def build(self, line: Line) -> None:
        self._table.record(line)
        self._turn.built = Cell._make(line["cell"])
        self._house_values = None

    def settle(self, line: Line) -> None:
        table, turn, seat = self._table, self._turn, line["seat"]
        assert turn.move is not None
        if len(turn.move.legs) < len(turn.move.plan) and turn.built is None:
            too_far = table.stone // table.width >= table.rows - self._ruleset.no_buy_rows
            turn.not_built = "too_far_north" if too_far else "no_site" if table.bank else "empty_bank"
        for_stations = len(turn.move.stations) * self._ruleset.station_value
        paid = min(line["owed"], table.money[seat] + line["earned"])
        seized = self._houses(table.houses(seat) if line["bankrupt"] else ())
        turn.settlement = Settlement(for_stations, line["earned"] - for_stations, line["owed"], paid, seized)
        table.record(line)
        if seized:
            self._house_values = None

    def result(self, line: Line) -> None:
        self._turn.result = Result(line["end"], line["scores"], line["places"])

    def _cover(self, line: Line, at_stake: list[int]) -> Cover:
        table, seat = self._table, line["seat"]
        cells, had = table.numbers(line["cells"]), table.money[seat]
        table.record(line)
        lapsed = self._houses([cell for cell in at_stake if cell not in cells])
        return Cover(seat, self._houses(cells), had - table.money[seat], lapsed)

    def _snapshot(self) -> Snapshot:
        table, money = self._table, self._table.money
        if self._house_values is None:
            self._house_values = list(map(sub, table.scores, money))
        return Snapshot(table.view(0), money, list(map(add, money, self._house_values)), table.ruined)

    def _houses(self, cells: Iterable[int]) -> Houses:
        houses = {}
        for cell in cells:
            square = self._table.square(cell)
            flags = bool(square & DUPLEX), bool(square & INSURED), self._table.premium(cell)
            houses[self._cell(cell)] = House(square & OWNER, *flags)
        return houses

    def _cell(self, number: int) -> Cell:
        return Cell(number % self._table.width, number // self._table.width)


_HANDLERS = {kind: getattr(_Reader, kind) for kind in (*TYPES, "result")}
