"""One game of a vector environment. It is compiled with the engine, so it uses no NumPy.

It takes the same steps as `Steps`, and notes the numbers from which batch.py makes the observations.
"""

from typing import Any, Final

from windcity_arena.game import INSURE, MOVE, OVER, PLACE, PLAN, RENEW, Game, closed_stretches, open_cells
from windcity_arena.rl.legs import Legs
from windcity_arena.rl.seats import Seat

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
    """`rivals` goes by seat, and has None for the learner."""

    def __init__(self, layout: Layout, game: Game, rivals: list[Seat | None]) -> None:
        self.game = game
        self.seat = rivals.index(None)
        self._layout = layout
        self._position = game._position
        self._rivals = rivals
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
            self.game._cover(tuple(sorted(self._chosen)))
            self._chosen = []
        elif position.phase != OVER:
            cells: list[Any] = position.board.cells
            self.game.apply(cells[action])
        self._play_on()

    def _price(self, cell: int) -> int:
        return self._position.cover_prices()[self._position.premium(cell)]

    def _play_on(self) -> None:
        game, position = self.game, self._position
        while position.phase != OVER:
            seat = position.asked
            rival = self._rivals[seat]
            if rival is not None:
                rival.play(game)
            elif position.phase != INSURE and position.phase != RENEW:
                return
            else:
                self._money = position.money[seat]
                self._offers = [cell for cell in open_cells(position) if self._price(cell) <= self._money]
                if self._offers:
                    return
                game._cover(())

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
        position, layout, board = self._position, self._layout, self._position.board
        card, row = board.cards[position.card], position.stone // board.width
        legs = Legs(position)
        for option in self.game._options:
            plan = card.by_actions[option] if position.phase == PLAN else position.known_plan()
            orders: tuple[Any, ...] = plan.orders(row) if position.phase == PLAN else tuple([option])  # noqa: C409
            outcomes.append(first + (layout.plans if position.phase == PLAN else layout.orders)[option])
            outcomes.append(len(orders))
            outcomes.append(plan.price)
            outcomes.append(1 if plan.buys else 0)
            own_loss = rival_loss = earned = north = ends = 0
            for order in orders:
                leg = legs.after(order)
                own_loss += leg.own_loss
                rival_loss += leg.rival_loss
                earned += leg.earned(board)
                north += leg.stone // board.width - row
                ends += 1 if leg.stone >= board.outside else 0
            outcomes.extend([own_loss, rival_loss, earned, north, ends])


def take_all(tables: list[Table], actions: list[int]) -> list[int]:
    """Takes an action at each table whose game is not over, and returns the numbers of those that end."""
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
