"""The state of a game, which changes only by recording an event. It holds no seed and no deck.

The referee's game and a bot's view each hold a `Position`. The bot's has recorded only what its seat saw.
"""

from typing import Any

from windcity_arena.game.board import (
    DUPLEX,
    HOUSE,
    INSURED,
    OWNER,
    STATION,
    Board,
    CardTable,
    PlanTable,
    board_for,
)
from windcity_arena.game.events import (
    BUILD,
    DRAW,
    INSURE,
    MOVE,
    NO_CARD,
    OVER,
    PLACE,
    PLAN,
    RENEW,
    SETTLE,
    START,
    Event,
    unpack,
)
from windcity_arena.game.ruleset import restore_ruleset


class Position:
    def __init__(
        self,
        board: Board,
        squares: list[int],
        homes: list[tuple[int, ...]],
        money: list[int],
        ruined: list[int],
    ) -> None:
        self.board = board
        self.squares = squares
        self.homes = homes  # by seat: its houses' cells, ascending
        self.money = money
        self.ruined = ruined  # by seat: the turn in which it went bankrupt, else 0
        self.stone = -1
        self.bank = 0
        self.turn = 0
        self.mover = 0
        self.phase: int = START
        self.asked = 0  # the seat whose event comes next
        self.card: int = NO_CARD
        self.plan: PlanTable | None = None
        self.earned = 0
        self.last: Event | None = None
        self.length = 0  # the number of events

    def copy(self) -> "Position":
        twin = Position(
            self.board, self.squares.copy(), self.homes.copy(), self.money.copy(), self.ruined.copy()
        )
        twin.stone = self.stone
        twin.bank = self.bank
        twin.turn = self.turn
        twin.mover = self.mover
        twin.phase = self.phase
        twin.asked = self.asked
        twin.card = self.card
        twin.plan = self.plan
        twin.earned = self.earned
        twin.last = self.last
        twin.length = self.length
        return twin

    def events(self, since: int = 0) -> list[Event]:
        events: list[Event] = []
        event = self.last
        while event is not None and len(events) < self.length - since:
            events.append(event)
            event = event.before
        events.reverse()
        return events

    def shown_cards(self) -> list[int]:
        """The known cards drawn on this lap, oldest first. Only the newest draw can still be hidden."""
        draws = (self.turn - 1) % len(self.board.cards) + 1 if self.turn else 0
        cards: list[int] = []
        event = self.last
        while event is not None and draws > 0:
            if event.kind == DRAW:
                draws -= 1
                if event.card != NO_CARD:
                    cards.append(event.card)
            event = event.before
        cards.reverse()
        return cards

    def premium(self, cell: int) -> int:
        """1 for a beach house or a duplex, else 0."""
        return 1 if cell < self.board.inland or self.squares[cell] & DUPLEX else 0

    def cover_prices(self) -> list[int]:
        """The prices in this `renew` or `insure`, indexed by `premium`."""
        return self.board.insurance if self.phase == INSURE else self.board.renewal

    def cost(self, cells: tuple[int, ...], prices: list[int]) -> int:
        total = 0
        for cell in cells:
            total += prices[self.premium(cell)]
        return total

    def score(self, seat: int) -> int:
        return self.money[seat] + self.cost(self.homes[seat], self.board.house_value)

    def solvent(self) -> int:
        """The number of seats that are not bankrupt."""
        count = 0
        for turn in self.ruined:
            if not turn:
                count += 1
        return count

    def end(self) -> str | None:
        if self.stone >= self.board.outside:
            return "north"
        if self.solvent() == 1:
            return "last_player"
        return "turn_limit" if self.turn >= self.board.max_turns else None

    def houses_of(self, seat: int, insured: int) -> tuple[int, ...]:
        """A seat's houses whose `INSURED` flag is as given."""
        squares = self.squares
        return tuple([cell for cell in self.homes[seat] if squares[cell] & INSURED == insured])

    def building_sites(self) -> tuple[int, ...]:
        if self.bank == 0 or self.stone >= self.board.no_buying:
            return ()
        north = (self.stone // self.board.width + 1) * self.board.width
        singles = self.houses_of(self.mover, 0)
        return tuple([cell for cell in singles if cell >= north and not self.squares[cell] & DUPLEX])

    def record(self, event: Event) -> None:
        """Applies an event that is known to be legal."""
        kind = event.kind
        if kind == MOVE and self.plan is None:
            self.set_secrets(event.card, event.actions)
        event.before = self.last
        self.last = event
        self.length += 1
        if kind == DRAW:
            self.turn += 1
            self.card = event.card
            self.phase = PLAN
        elif kind == PLAN:
            if event.actions:
                self.plan = self.board.cards[self.card].by_actions[event.actions]
            self._offer_renewal()
        elif kind == INSURE:
            self.money[self.mover] += self._cover(event, self.board.insurance)
            self._offer_insurance(event.seat)
        elif kind == MOVE:
            self._move(event)
        elif kind == SETTLE:
            self._settle(event)
        elif kind == RENEW:
            for cell in self.homes[event.seat]:
                self.squares[cell] &= ~INSURED
            self._cover(event, self.board.renewal)
            self._offer_insurance(self.mover)
        elif kind == PLACE:
            self._place(event.seat, event.cells[0])
        elif kind == BUILD:
            self.squares[event.cells[0]] |= DUPLEX
            self.bank -= 1
            self.phase = SETTLE
        else:
            self.stone = event.cells[0]
            self.phase = PLACE
            self.asked = 1

    def known_plan(self) -> PlanTable:
        assert self.plan is not None
        return self.plan

    def hide_secrets(self) -> None:
        self.set_secrets(NO_CARD, ())

    def set_secrets(self, card: int, actions: tuple[int, ...]) -> None:
        """Replaces this turn's card and plan, in its events too: to hide, reveal or guess them."""
        self.card = card
        self.plan = self.board.cards[card].by_actions[actions] if actions else None
        turn: list[Event] = []
        event = self.last
        while event is not None and DRAW <= event.kind <= INSURE:
            turn.append(event)
            event = event.before
        for old in reversed(turn):
            new = Event(old.kind, old.seat, old.cells)
            if old.kind == DRAW:
                new.card = card
            elif old.kind == PLAN:
                new.actions = actions
            new.before = event
            event = new
        self.last = event

    def _place(self, seat: int, cell: int) -> None:
        self.squares[cell] = HOUSE + seat
        homes = self.homes[seat] = inserted(self.homes[seat], cell)
        if seat == 0 and len(homes) == self.board.strips * self.board.houses_per_strip:
            self.phase = DRAW
        else:
            self.asked = (seat + 1) % self.board.players

    def _cover(self, event: Event, prices: list[int]) -> int:
        paid = self.cost(event.cells, prices)
        self.money[event.seat] -= paid
        for cell in event.cells:
            self.squares[cell] |= INSURED
        return paid

    def _offer_renewal(self) -> None:
        for cell in self.homes[self.mover]:
            if self.squares[cell] & INSURED:
                self.phase = RENEW
                return
        self._offer_insurance(self.mover)

    def _offer_insurance(self, after: int) -> None:
        reach = self.board.reach(self.stone)
        seat = (after + 1) % self.board.players
        while seat != self.mover:
            for cell in self.homes[seat]:
                if reach[cell] and not self.squares[cell] & INSURED:
                    self.phase = INSURE
                    self.asked = seat
                    return
            seat = (seat + 1) % self.board.players
        self.phase = MOVE
        self.asked = self.mover

    def _move(self, event: Event) -> None:
        for cell in event.lost:
            owner = self.squares[cell] & OWNER
            self.homes[owner] = tuple([home for home in self.homes[owner] if home != cell])
            self._send_to_bank(cell)
        for cell in event.stations:
            self.squares[cell] = 0
        if event.cells:
            self.stone = event.cells[-1]
        self.earned = event.earned
        self.phase = BUILD if self.known_plan().buys and self.building_sites() else SETTLE

    def _send_to_bank(self, cell: int) -> None:
        self.bank += 2 if self.squares[cell] & DUPLEX else 1
        self.squares[cell] = 0

    def _settle(self, event: Event) -> None:
        seat = event.seat
        if event.bankrupt:
            self.money[seat] = 0
            self.ruined[seat] = self.turn
            for cell in self.homes[seat]:
                self._send_to_bank(cell)
            self.homes[seat] = ()
        else:
            self.money[seat] += event.earned - event.owed
        self.card = NO_CARD
        self.plan = None
        if self.end() is not None:
            self.phase = OVER
            return
        seat = (seat + 1) % self.board.players
        while self.ruined[seat]:
            seat = (seat + 1) % self.board.players
        self.mover = self.asked = seat
        self.phase = DRAW


def inserted(cells: tuple[int, ...], cell: int) -> tuple[int, ...]:
    """Ascending cells, with one more in its place."""
    place = 0
    while place < len(cells) and cells[place] < cell:
        place += 1
    more = list(cells)
    more.insert(place, cell)
    return tuple(more)


def opening(board: Board, stations: tuple[int, ...]) -> Position:
    """The position before the stone is placed."""
    squares = [0] * len(board.cells)
    for cell in stations:
        squares[cell] = STATION
    homes: list[tuple[int, ...]] = [()] * board.players
    return Position(board, squares, homes, [board.ruleset.start_money] * board.players, [0] * board.players)


def blow(position: Position, card: CardTable, order: tuple[int, ...]) -> Event:
    """The `move` event of an order, with the money that it earns. The position is not changed."""
    board, squares = position.board, position.squares
    event = Event(MOVE, position.mover)
    path: list[int] = []
    stone = position.stone
    for number in order:
        stone = board.move_stone(squares, stone, card.moves[number - 1], path)
    left_the_sea = met_a_house = False
    for cell in path:
        square = squares[cell]
        if cell >= board.beach:
            left_the_sea = True
        if square & HOUSE:
            met_a_house = True
            if not square & INSURED and cell not in event.lost:
                event.lost = (*event.lost, cell)
        elif square & STATION and cell not in event.stations:
            event.stations = (*event.stations, cell)
    event.cells = tuple(path)
    event.card = card.id
    event.order = order
    event.earned = len(event.stations) * board.station_value
    if left_the_sea and not met_a_house:
        event.earned += board.bonus
    return event


_LISTS = ("squares", "homes", "money", "ruined")
_NUMBERS = ("stone", "bank", "turn", "mover", "phase", "asked", "card", "earned", "length")


def flatten_position(position: Position) -> dict[str, Any]:
    """As plain data for a pickle, the same whether the engine is compiled or not."""
    return {
        "ruleset": position.board.ruleset.json,
        "plan": position.plan and position.plan.actions,
        "events": [event.packed() for event in position.events()],
        **{name: getattr(position, name) for name in _LISTS + _NUMBERS},
    }


def restore_position(state: dict[str, Any]) -> Position:
    board = board_for(restore_ruleset(state["ruleset"]), len(state["money"]))
    position = Position(board, *(list(state[name]) for name in _LISTS))
    for name in _NUMBERS:
        setattr(position, name, state[name])
    if state["plan"]:
        position.plan = board.cards[position.card].by_actions[state["plan"]]
    for event in map(unpack, state["events"]):
        event.before, position.last = position.last, event
    return position
