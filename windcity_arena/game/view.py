"""What a seat knows: the fields of its view, and a guess at the rest.

`View` itself is in game.py, because a game makes views and a view makes games.
"""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, Final

from windcity_arena.base import quote
from windcity_arena.game.board import DUPLEX, HOUSE, INSURED, OWNER, STATION, Board
from windcity_arena.game.chance import QuickRandom
from windcity_arena.game.events import MOVE, NO_CARD, PLAN, unpack
from windcity_arena.game.options import as_tuple
from windcity_arena.game.position import Position, blow, opening
from windcity_arena.game.ruleset import Card, Ruleset
from windcity_arena.game.values import Cell, House, IllegalMove, Preview


class Observer:
    """The events that a seat's process has been sent. They are applied only when its bot reads a view."""

    def __init__(self, board: Board, stations: tuple[int, ...]) -> None:
        self.seen: list[list[Any]] = []  # packed events
        self._stations = stations
        self._position = opening(board, stations)

    def position_after(self, length: int) -> Position:
        position = self._position
        if position.length > length:  # a bot kept an old view, and reads it only now
            position = opening(position.board, self._stations)
        while position.length < length:
            position.record(unpack(self.seen[position.length]))
        return position.copy()


# Every house that can exist, by whether it is premium and then by its square.
_HOUSES: Final = [
    [
        House(square & OWNER, bool(square & DUPLEX), bool(square & INSURED), premium)
        for square in range(STATION)
    ]
    for premium in (False, True)
]


class ViewFields:
    """Read-only, and fixed at the moment it was made. Each field is worked out when it is first read."""

    def __init__(
        self, seat: int, time_left: float, position: Position | None, observer: Observer | None, length: int
    ) -> None:
        self._seat = seat
        self._time_left = time_left
        self._position = position
        self._observer = observer
        self._length = length
        self._houses: Mapping[Cell, House] | None = None
        self._history: tuple[dict[str, Any], ...] | None = None

    def _seen(self) -> Position:
        if self._position is None:
            assert self._observer is not None
            self._position = self._observer.position_after(self._length)
        return self._position

    @property
    def seat(self) -> int:
        return self._seat

    @property
    def time_left(self) -> float:
        """The CPU seconds that this decision may take: the move's limit and what is left of the bank."""
        return self._time_left

    @property
    def players(self) -> int:
        return self._seen().board.players

    @property
    def ruleset(self) -> Ruleset:
        return self._seen().board.ruleset

    @property
    def rows(self) -> int:
        """The number of rows in use. The game ends when the stone reaches this row."""
        return self._seen().board.rows

    @property
    def turn(self) -> int:
        """The turn being played, from 1; 0 during set-up."""
        return self._seen().turn

    @property
    def mover(self) -> int:
        return self._seen().mover

    @property
    def bankrupt(self) -> tuple[int, ...]:
        return tuple([seat for seat, turn in enumerate(self._seen().ruined) if turn])

    @property
    def money(self) -> int:
        return self._seen().money[self._seat]

    @property
    def all_money(self) -> tuple[int, ...]:
        """By seat. Every payment is public, so this is what anyone can count from `history`."""
        return tuple(self._seen().money)

    @property
    def cards_left(self) -> tuple[Card, ...]:
        """The cards of this lap that this seat has not seen, in the ruleset's order.

        A rival's card counts as unseen until it is revealed. Empty means that the next draw starts a lap.
        """
        seen = self._seen()
        shown = seen.shown_cards()
        return tuple([table.card for table in seen.board.cards.values() if table.id not in shown])

    @property
    def card(self) -> Card | None:
        seen = self._seen()
        return None if seen.card == NO_CARD else seen.board.cards[seen.card].card

    @property
    def plan(self) -> tuple[int, ...] | None:
        plan = self._seen().plan
        return None if plan is None else plan.actions

    @property
    def stone(self) -> Cell | None:
        """None only while the stone is being placed."""
        seen = self._seen()
        return None if seen.stone < 0 else seen.board.cells[seen.stone]

    @property
    def stations(self) -> tuple[Cell, ...]:
        seen = self._seen()
        return tuple(
            [seen.board.cells[cell] for cell, square in enumerate(seen.squares) if square == STATION]
        )

    @property
    def bank(self) -> int:
        return self._seen().bank

    @property
    def houses(self) -> Mapping[Cell, House]:
        """By row, then column."""
        if self._houses is None:
            seen = self._seen()
            houses: dict[Cell, House] = {}
            for cell, square in enumerate(seen.squares):
                if square & HOUSE:
                    houses[seen.board.cells[cell]] = _HOUSES[seen.premium(cell)][square]
            self._houses = MappingProxyType(houses)
        return self._houses

    @property
    def reach(self) -> tuple[Cell, ...]:
        """The cells into which some card could carry the stone from where it stands, ignoring slides."""
        seen = self._seen()
        if not 0 <= seen.stone < seen.board.outside:
            return ()
        return tuple(
            [seen.board.cells[cell] for cell, near in enumerate(seen.board.reach(seen.stone)) if near]
        )

    @property
    def history(self) -> tuple[dict[str, Any], ...]:
        """The events so far, shaped as a log's lines. A rival's `draw` and `plan` have only a `seat`."""
        if self._history is None:
            seen = self._seen()
            self._history = tuple([event.seen_by(self._seat).as_dict(seen.board) for event in seen.events()])
        return self._history

    def orders(self, plan: Any) -> tuple[tuple[int, ...], ...]:
        """The legal orders of a plan of the known card."""
        seen = self._seen()
        found = seen.board.cards[self._known_card()].by_actions.get(tuple(sorted(plan)))
        if found is None:
            raise IllegalMove(f"{quote(plan)} is not a plan of card {seen.card}")
        return found.orders(seen.stone // seen.board.width)

    def preview(self, order: Any) -> Preview:
        """What these actions of the known card would do, in this order, if no insurance changed."""
        seen = self._seen()
        board = seen.board
        card = board.cards[self._known_card()]
        actions = as_tuple(order)
        if actions and tuple(sorted(actions)) not in card.by_actions:
            raise IllegalMove(f"{quote(order)} is not up to 3 different actions of card {card.id}")
        move = blow(
            seen, card, tuple([int(number) for number in actions if card.moves[int(number) - 1].steps])
        )
        bonus = move.earned - len(move.stations) * board.station_value
        return Preview(board.named(move.cells), board.named(move.lost), board.named(move.stations), bonus)

    def _known_card(self) -> int:
        card = self._seen().card
        if card == NO_CARD:
            raise IllegalMove("this seat does not know the card; draw one with view.sample(rng)")
        return card

    def __repr__(self) -> str:
        return f"<View of seat {self._seat}, turn {self.turn}: money {self.money}, stone {self.stone}>"


def fill_in(seen: Position, rng: Any) -> tuple[Position, str, int, tuple[int, ...]]:
    """Guesses what a seat cannot know, so that it can play ahead.

    Returns the position with the mover's secrets, a seed for later laps, this lap's number and its cards.
    """
    position = seen.copy()
    board = position.board
    random = QuickRandom(rng.random())
    size = len(board.cards)
    lap = max(position.turn - 1, 0) // size

    deck = position.shown_cards()
    unseen = [card for card in board.cards if card not in deck]
    if position.phase == PLAN and position.card == NO_CARD:
        # A forced plan is made without asking, so the rival's card must offer more than one.
        row = position.stone // board.width
        held = [card for card in unseen if len(board.cards[card].plans(row)) > 1] or unseen
        deck.append(held[random.below(len(held))])
        unseen.remove(deck[-1])
    while unseen:
        deck.append(unseen.pop(random.below(len(unseen))))

    if PLAN <= position.phase <= MOVE and position.card == NO_CARD:
        card = deck[(position.turn - 1) % size]
        plans = board.cards[card].plans(position.stone // board.width)
        position.set_secrets(card, () if position.phase == PLAN else plans[random.below(len(plans))])
    return position, f"sample-{random.state}", lap, tuple(deck)
