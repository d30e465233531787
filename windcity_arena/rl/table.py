"""One game of a vector environment. It is compiled with the engine, so it uses no NumPy.

It takes the same steps as `Steps`, and writes down the numbers from which `batch` makes observations.
"""

from typing import Any, Final

from windcity_arena.game import (
    HOUSE,
    INSURE,
    INSURED,
    MOVE,
    OVER,
    OWNER,
    PLACE,
    PLAN,
    RENEW,
    STATION,
    Game,
    Move,
    Position,
    RandomSeat,
    closed_stretches,
    open_cells,
)

_METHODS: Final = ["start", "place", "", "plan", "renew", "insure", "order", "build"]  # by phase
TOTALS: Final = 5  # of a route: own loss, rivals' loss, money earned, rows gained, whether it ends the game


class Notes:
    """What all the tables of a batch write down for one step, as flat lists."""

    def __init__(self) -> None:
        self.squares: list[bytes] = []
        self.numbers: list[int] = []  # seat, phase, mover, stone, turn, bank, card, then money and bankruptcy
        self.offers: list[int] = []  # table * actions + action, for all but a `place`
        self.chosen: list[int] = []  # table * actions + cell
        self.closed: list[int] = []  # table, start, stop
        self.plans: list[int] = []  # table, the action of its plan
        self.outcomes: list[int] = []  # table * actions + action, its orders, price, buys, then the totals


class Layout:
    """The action numbers of an `Encoding`."""

    def __init__(self, plans: dict[Any, int], orders: dict[Any, int], done: int) -> None:
        self.plans = plans
        self.orders = orders
        self.done = done
        self.actions = done + 1
        self.plan_of: dict[int, Any] = {action: plan for plan, action in plans.items()}


class Table:
    """`bots` has each seat's bot, and None for the learner's seat."""

    def __init__(self, layout: Layout, game: Game, bots: list[Any]) -> None:
        self.game = game
        self.seat = bots.index(None)
        self._layout = layout
        self._position = game._position
        self._bots = bots
        self._offers: list[int] = []  # of a `renew` or `insure`: the houses that the learner can still afford
        self._chosen: list[int] = []
        self._money = 0
        self._play_on()

    def is_over(self) -> bool:
        return self._position.phase == OVER

    def take(self, action: int) -> None:
        """Takes an action that the mask allows, and plays on to the learner's next step."""
        position, layout = self._position, self._layout
        if position.phase == PLAN:
            self.game.apply(layout.plan_of[action])
        elif position.phase == MOVE:
            self.game.apply([order for order in self.game._options if layout.orders[order] == action][0])  # noqa: RUF015
        elif position.phase == INSURE or position.phase == RENEW:
            if action != layout.done:
                self._chosen.append(action)
                self._money -= self._price(action)
                self._offers = [
                    cell for cell in self._offers if cell != action and self._price(cell) <= self._money
                ]
                if self._offers:
                    return
            self.game.apply(list(position.board.named(tuple(self._chosen))))
            self._chosen = []
        elif position.phase != OVER:
            cells: list[Any] = position.board.cells
            self.game.apply(cells[action])
        self._play_on()

    def _price(self, cell: int) -> int:
        position = self._position
        prices = position.board.insurance if position.phase == INSURE else position.board.renewal
        return prices[position.premium(cell)]

    def _play_on(self) -> None:
        game, position = self.game, self._position
        while position.phase != OVER:
            seat, insuring = position.asked, position.phase == INSURE or position.phase == RENEW
            if seat != self.seat:
                options = game._houses_on_offer() if insuring else game._options
                bot = self._bots[seat]
                if isinstance(bot, RandomSeat):
                    game.apply(bot.answer(position, options))
                else:
                    game.apply(getattr(bot, _METHODS[position.phase])(game.view(seat), options))
            elif not insuring:
                return
            else:
                self._money = position.money[seat]
                self._offers = [cell for cell in open_cells(position) if self._price(cell) <= self._money]
                if self._offers:
                    return
                game.apply(None)

    def write(self, notes: Notes) -> None:
        position, layout, numbers = self._position, self._layout, notes.numbers
        table, phase = len(notes.squares), position.phase
        first = table * layout.actions
        knows = position.mover == self.seat
        notes.squares.append(bytes(position.squares))
        numbers.append(self.seat)
        numbers.append(phase)
        numbers.append(position.mover)
        numbers.append(position.stone)
        numbers.append(position.turn)
        numbers.append(position.bank)
        numbers.append(position.card if knows else -1)
        numbers.extend(position.money)
        numbers.extend(position.ruined)
        if knows and position.plan is not None:
            notes.plans.append(table)
            notes.plans.append(layout.plans[position.plan.actions])
        if phase == PLACE:
            closed = closed_stretches(position)
            for edge in range(0, len(closed), 2):
                notes.closed.append(table)
                notes.closed.append(closed[edge])
                notes.closed.append(closed[edge + 1])
        elif phase == PLAN or phase == MOVE:  # noqa: SIM109
            self._write_outcomes(notes.outcomes, first)
        elif phase == INSURE or phase == RENEW:  # noqa: SIM109
            notes.offers.append(first + layout.done)
            for cell in self._offers:
                notes.offers.append(first + cell)
            for cell in self._chosen:
                notes.chosen.append(first + cell)
        elif phase == OVER:
            notes.offers.append(first + layout.done)  # an empty mask would break a masked softmax
        else:
            for cell in open_cells(position):
                notes.offers.append(first + cell)

    def _write_outcomes(self, outcomes: list[int], first: int) -> None:
        position, layout = self._position, self._layout
        card, row = position.board.cards[position.card], position.stone // position.board.width
        routes = _Routes(position, card.moves)
        for option in self.game._options:
            plan = card.by_actions[option] if position.phase == PLAN else position.known_plan()
            orders: tuple[Any, ...] = plan.orders(row) if position.phase == PLAN else tuple([option])  # noqa: C409
            outcomes.append(first + (layout.plans if position.phase == PLAN else layout.orders)[option])
            outcomes.append(len(orders))
            outcomes.append(plan.price)
            outcomes.append(1 if plan.buys else 0)
            routes.write_totals(orders, outcomes)


def take_all(tables: list[Table], actions: list[int]) -> list[int]:
    """Takes an action at each table whose game is not over, and gives the numbers of those that end by it."""
    ended = []
    for number, table in enumerate(tables):
        if not table.is_over():
            table.take(actions[number])
            if table.is_over():
                ended.append(number)
    return ended


def notes_of(tables: list[Table]) -> Notes:
    notes = Notes()
    for table in tables:
        table.write(notes)
    return notes


class _Leg:
    """Where some moves leave the stone, and what they have done on the way."""

    def __init__(self, stone: int) -> None:
        self.stone = stone
        self.hit: tuple[int, ...] = ()
        self.own_loss = 0
        self.rival_loss = 0
        self.stations = 0
        self.left_the_sea = False
        self.met_a_house = False


class _Routes:
    """What `blow` would say of many orders of one card, with their shared first moves made only once."""

    def __init__(self, position: Position, moves: list[Move]) -> None:
        self._position = position
        self._moves = moves
        self._start = _Leg(position.stone)
        self._known: list[_Leg | None] = [None] * (
            (len(moves) + 1) * (len(moves) + 1)
        )  # by the first two moves

    def write_totals(self, orders: tuple[Any, ...], into: list[int]) -> None:
        board = self._position.board
        own_loss = rival_loss = earned = north = ends = 0
        for order in orders:
            leg = self._follow(order)
            own_loss += leg.own_loss
            rival_loss += leg.rival_loss
            earned += leg.stations * board.station_value
            if leg.left_the_sea and not leg.met_a_house:
                earned += board.bonus
            north += leg.stone // board.width - self._start.stone // board.width
            if leg.stone >= board.outside:
                ends += 1
        into.append(own_loss)
        into.append(rival_loss)
        into.append(earned)
        into.append(north)
        into.append(ends)

    def _follow(self, order: tuple[int, ...]) -> _Leg:
        leg, key = self._start, 0
        for number in order:
            key = key * (len(self._moves) + 1) + number
            known = self._known[key] if key < len(self._known) else None
            leg = self._extend(leg, self._moves[number - 1]) if known is None else known
            if known is None and key < len(self._known):
                self._known[key] = leg
        return leg

    def _extend(self, before: _Leg, move: Move) -> _Leg:
        position, board = self._position, self._position.board
        path: list[int] = []
        leg = _Leg(board.move_stone(position.squares, before.stone, move, path))
        leg.hit, leg.own_loss, leg.rival_loss = before.hit, before.own_loss, before.rival_loss
        leg.stations, leg.left_the_sea, leg.met_a_house = (
            before.stations,
            before.left_the_sea,
            before.met_a_house,
        )
        for cell in path:
            square = position.squares[cell]
            if cell >= board.beach:
                leg.left_the_sea = True
            if square & HOUSE:
                leg.met_a_house = True
            if square and not square & INSURED and cell not in leg.hit:
                leg.hit += (cell,)
                if square == STATION:
                    leg.stations += 1
                elif square & OWNER == position.mover:
                    leg.own_loss += board.house_value[position.premium(cell)]
                else:
                    leg.rival_loss += board.house_value[position.premium(cell)]
        return leg
