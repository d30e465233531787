"""Every way that a turn can end, judged by the net.

This does in NumPy what the engine does in a turn, for hundreds of orders at once. A test compares the two.

A *cover* is a set of houses that are newly insured or renewed: an integer with a bit for each cell.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from windcity_arena.builtin.expert.net import EXPERTS, Company, Floats, Ints, Judge, Variations
from windcity_arena.game import DRAW, DUPLEX, HOUSE, INSURED, OWNER, RENEW, STATION, Board, Position

Actions = tuple[int, ...]
Question = tuple[int, int, Actions | None]
"""A cover, a card, and one of the card's plans or None for all of them."""

# What the stone has met is a set of bits, in 64-bit words: these two, then one for each house and station.
_ASHORE, _A_HOUSE, _FIRST_THING = 0, 1, 2
_PLACES = np.arange(6)  # of a plan's orders
_SCRAMBLE = np.int64(0x5851F42D4C957F2D)


class Route(NamedTuple):
    """A plan's best order: the points that it leaves each seat, its place among the orders, what it met."""

    points: list[int]
    order: int
    met: Ints


class _Judged(NamedTuple):
    """The fields of `Route` as arrays, with an item for each plan of each question.

    Few plans ever need a `Route` object.
    """

    points: Ints
    orders: Ints
    met: Ints


class Endings(NamedTuple):
    """All that some questions allow. Their plans are numbered in one series."""

    variations: Variations
    met: Ints
    """By variation."""
    plans: list[list[Actions]]
    """By question."""
    orders: Ints
    """By plan, the variations that its orders leave. The last is repeated to make six."""

    def best(self, merits: Floats | Ints) -> Ints:
        """By plan, the variation with the highest merit. Of equals, it is the first order's."""
        best: Ints = self.orders[np.arange(len(self.orders)), merits[self.orders].argmax(1)]
        return best


class _Orders(NamedTuple):
    """Some plans of a card. `columns` has one for each order: three moves, then 2 * price + buys."""

    plans: list[Actions]
    sizes: list[int]
    columns: Ints


class _Moves:
    """Where a deck's moves go on an empty board. They are numbered from 1, and move 0 does nothing."""

    def __init__(self, board: Board) -> None:
        self._board, self.cells = board, len(board.cells) + 1  # the extra cell stands for entering none
        moves = {(move.way, move.steps): move for card in board.cards.values() for move in card.moves}
        moves = {key: move for key, move in moves.items() if move.steps}
        self._numbers = {key: number for number, key in enumerate(moves, 1)}
        facts = [(move.way, move.steps, move.depth, move.north) for move in moves.values()]
        self.ways, steps, depths, norths = np.array([(0, 1, board.rows + 1, 0), *facts]).T
        self.is_vertical = norths != 0
        self.neighbours = np.array([[*ahead, self.cells - 1] for ahead in board.neighbours])
        # By way, cell and step, the cell that is entered.
        rays = [self.neighbours]
        for _ in range(steps.max() - 1):
            rays.append(np.take_along_axis(self.neighbours, rays[-1], 1))
        self.rays = np.stack(rays, 2).ravel()
        # The cells of a move from a cell are rays[starts[move * cells + cell] + steps[:, move]].
        cells = np.arange(self.cells)
        is_dropped = cells < depths[:, None] * board.width
        self.starts = (
            (self.ways[:, None] * self.cells + np.where(is_dropped, cells[-1], cells)) * len(rays)
        ).ravel()
        self.steps = np.minimum(np.arange(len(rays))[:, None], steps - 1)
        last = self.rays[self.starts.reshape(-1, self.cells) + steps[:, None] - 1]
        self.ends = np.where(is_dropped, cells, last).ravel()
        self._depths = {card.id: sum(move.depth for move in card.moves) for card in board.cards.values()}
        self._known: dict[tuple[int, int, Actions | None], _Orders] = {}

    def orders(self, card: int, row: int, only: Actions | None) -> _Orders:
        row = min(row, self._depths[card])  # further north, every order is legal
        if (card, row, only) not in self._known:
            table = self._board.cards[card]
            numbers = [0, *[self._numbers.get((move.way, move.steps), 0) for move in table.moves]]
            plans = [table.by_actions[plan] for plan in (table.plans(row) if only is None else [only])]
            columns = [
                [*[numbers[action] for action in (*order, 0, 0, 0)[:3]], 2 * plan.price + plan.buys]
                for plan in plans
                for order in plan.orders(row)
            ]
            self._known[card, row, only] = _Orders(
                [plan.actions for plan in plans],
                [len(plan.orders(row)) for plan in plans],
                np.array(columns).T,
            )
        return self._known[card, row, only]


_moves = lru_cache(maxsize=4)(_Moves)


def as_cover(cells: Iterable[int]) -> int:
    return sum(1 << cell for cell in set(cells))


class Turn:
    """The turn that a position is in or about to begin. Until the mover has renewed, its insurance is off."""

    def __init__(self, position: Position, company: Company = EXPERTS) -> None:
        board = self.board = position.board
        self.position, self.mover, self.company = position, position.mover, company
        squares = self._squares = np.frombuffer(bytes(position.squares), np.uint8).astype(np.int64)
        if position.phase <= RENEW:
            squares[list(position.homes[self.mover])] &= ~INSURED
        later = [(self.mover + count) % board.players for count in range(1, board.players)]
        self.rivals = [seat for seat in later if not position.ruined[seat]]
        self.judge = self.judge_for(company)

        # The things on the board are its houses and stations, in the order of their cells.
        self._cells = cells = squares.nonzero()[0]
        things, numbers = squares[cells], np.arange(_FIRST_THING, _FIRST_THING + len(cells))
        self._bit_of = dict(zip(cells.tolist(), numbers.tolist(), strict=True))
        # By word and cell, the bits that the stone sets when it enters.
        self._bits = np.zeros(((len(cells) + _FIRST_THING + 63) // 64, len(squares) + 1), np.int64)
        self._bits[numbers >> 6, cells] = 1 << (numbers & 63)
        self._bits[0, board.beach : -1] |= 1 << _ASHORE
        self._bits[0, cells] |= (things & HOUSE > 0) << _A_HOUSE
        # By thing, what hitting it adds to the bank and to the mover's stations.
        self._gains = np.array([things // HOUSE % 2 + things // DUPLEX % 2, things // STATION], np.float32).T
        self._covered: dict[int, tuple[NDArray[np.uint8], list[int]]] = {}
        self._answers: dict[Question, tuple[_Judged, int, list[Actions]]] = {}  # the int is its first plan

    def judge_for(self, company: Company) -> Judge:
        position = self.position
        number = position.turn + (position.phase == DRAW)
        return Judge(position, self._squares, self.rivals[0], number, [0] * self.board.players, company)

    def price(self, cell: int) -> int:
        """What its owner pays to insure this house, or the mover to renew it."""
        is_own = self.position.squares[cell] & OWNER == self.mover
        return (self.board.renewal if is_own else self.board.insurance)[self.position.premium(cell)]

    def meets(self, routes: Sequence[Route], weights: Iterable[int], cells: Sequence[int]) -> list[int]:
        """For each of these houses, the total weight of the routes that enter its cell."""
        flags = _flags(np.array([route.met for route in routes]))
        totals: list[int] = (np.array([*weights]) @ flags[:, [self._bit_of[cell] for cell in cells]]).tolist()
        return totals

    def order_points(self, question: Question) -> list[list[int]]:
        """For a question about one plan, each seat's points after each of its orders, made up to six."""
        endings = self.endings([question])
        points: list[list[int]] = self.judge.points(endings.variations)[endings.orders[0]].tolist()
        return points

    def plan_points(self, questions: Sequence[tuple[int, int]]) -> list[dict[Actions, int]]:
        """For each cover and card, the mover's points after the best order of each plan."""
        return [
            dict(zip(plans, judged.points[first : first + len(plans), self.mover].tolist(), strict=True))
            for judged, first, plans in self._judged([(cover, card, None) for cover, card in questions])
        ]

    def best_routes(self, questions: Sequence[tuple[int, int, Actions]]) -> list[Route]:
        """For each cover, card and plan, the order that is best for the mover."""
        routes = []
        for (_, _, plan), (judged, first, plans) in zip(questions, self._judged(questions), strict=True):
            row = first + plans.index(plan)
            routes.append(Route(judged.points[row].tolist(), judged.orders[row], judged.met[row]))
        return routes

    def _judged(self, questions: Sequence[Question]) -> list[tuple[_Judged, int, list[Actions]]]:
        """The net runs once, for all the questions that are new."""
        answers = self._answers
        if new := [one for one in questions if one not in answers and (one[0], one[1], None) not in answers]:
            endings = self.endings(new)
            points = self.judge.points(endings.variations)
            places = points[:, self.mover][endings.orders].argmax(1)
            best = endings.orders[np.arange(len(places)), places]
            judged, first = _Judged(points.take(best, 0), places, endings.met.take(best, 0)), 0
            for question, plans in zip(new, endings.plans, strict=True):
                answers[question], first = (judged, first, plans), first + len(plans)
        return [answers.get(one) or answers[one[0], one[1], None] for one in questions]

    def endings(self, questions: Sequence[Question]) -> Endings:
        moves, row = _moves(self.board), self.position.stone // self.board.width
        asked = [moves.orders(card, row, plan) for _, card, plan in questions]
        numbers: dict[int, int] = {}
        covers = np.array([numbers.setdefault(cover, len(numbers)) for cover, _, _ in questions])
        covers = covers.repeat([orders.columns.shape[1] for orders in asked])
        columns = np.concatenate([orders.columns for orders in asked], 1)
        squares, money = map(np.array, zip(*map(self._with_cover, numbers), strict=True))
        stones, met = self._blow(columns[:3], covers * moves.cells, (squares & INSURED).ravel())

        # Many orders end alike, and are settled and judged once.
        summary = (columns[3] * len(numbers) + covers) * moves.cells + stones
        firsts, variation_of = _distinct_columns(np.concatenate([met, summary[None]]))
        covers, met = covers[firsts], np.ascontiguousarray(met.T[firsts])
        variations = self._settle(
            squares[:, self._cells][covers], money[covers], stones[firsts], _flags(met), columns[3][firsts]
        )
        sizes = np.array([size for orders in asked for size in orders.sizes])[:, None]
        orders = sizes.cumsum(0) - sizes + np.minimum(_PLACES, sizes - 1)
        return Endings(variations, met, [orders.plans for orders in asked], variation_of[orders])

    def _with_cover(self, cover: int) -> tuple[NDArray[np.uint8], list[int]]:
        """The squares, and each seat's money, once these houses are insured and paid for."""
        if cover not in self._covered:
            squares, money, left = (
                np.zeros(len(self._squares) + 1, np.uint8),
                self.position.money.copy(),
                cover,
            )
            squares[:-1] = self._squares
            while left:
                cell = left.bit_length() - 1
                left ^= 1 << cell
                owner, price = self.position.squares[cell] & OWNER, self.price(cell)
                squares[cell] |= INSURED
                money[owner] -= price
                money[self.mover] += price * (owner != self.mover)
            self._covered[cover] = squares, money
        return self._covered[cover]

    def _blow(self, orders: Ints, boards: Ints, insured: NDArray[np.uint8]) -> tuple[Ints, Ints]:
        """Where each order leaves the stone, and what it met. Its board starts at `insured[boards]`."""
        moves, bits, may_slide = _moves(self.board), self._bits, insured.any()
        stones = np.full(len(boards), self.position.stone)
        met = np.zeros((len(bits), len(boards)), np.int64)
        for move in orders:
            start = move * moves.cells + stones
            entered = moves.rays.take(moves.steps.take(move, 1) + moves.starts.take(start))
            met |= np.bitwise_or.reduce(bits.take(entered, 1), 1)
            stones = moves.ends.take(start)
            if not may_slide:
                continue
            sliding = insured.take(boards + entered[-1]).nonzero()[0]
            for steps in count(1):
                if not len(sliding):
                    break
                stones[sliding] = ahead = moves.neighbours[moves.ways[move[sliding]], stones[sliding]]
                met[:, sliding] |= bits.take(ahead, 1)
                sliding = sliding[insured.take(boards[sliding] + ahead).nonzero()[0]]
                if steps == self.board.width:  # in a row full of insured houses, it goes only once around
                    sliding = sliding[moves.is_vertical[move[sliding]]]
        return stones, met

    def _settle(
        self, things: NDArray[np.uint8], money: Ints, stones: Ints, met: NDArray[np.bool_], costs: Ints
    ) -> Variations:
        """What the engine does after an order. It changes `things` and `money`, which have a row for each."""
        board, cells = self.board, self._cells
        hit = met[:, _FIRST_THING : _FIRST_THING + len(cells)] & (things & INSURED == 0)
        things *= ~hit
        banked, stations = (hit.astype(np.float32) @ self._gains).astype(np.int64).T
        bank = self.position.bank + banked
        bonus = (met[:, _ASHORE] > met[:, _A_HOUSE]) * board.bonus
        money[:, self.mover] += stations * board.station_value + bonus - (costs >> 1)
        # A duplex is assumed on the northmost site. The real choice is made when the rules ask for it.
        builders = (costs & (bank > 0) & (stones < board.no_buying)).nonzero()[0]
        if len(builders) and len(cells):
            singles = things[builders] == HOUSE + self.mover
            sites = len(cells) - 1 - singles[:, ::-1].argmax(1)
            builds = singles.any(1) & (cells[sites] // board.width > stones[builders] // board.width)
            builders = builders[builds]
            things[builders, sites[builds]] |= DUPLEX
            bank[builders] -= 1
        changes = (things != self._squares[cells].astype(np.uint8)).ravel().nonzero()[0]
        changed, thing = np.divmod(changes, max(len(cells), 1))
        return Variations(stones, money, bank, changed, cells[thing], things.take(changes).astype(np.int64))


def _flags(words: Ints) -> NDArray[np.bool_]:
    """Each row of 64-bit words as a row of bits."""
    return np.unpackbits(words.astype("<i8", copy=False).view(np.uint8), 1, bitorder="little").view(np.bool_)


def _distinct_columns(keys: Ints) -> tuple[Ints, Ints]:
    """One column of each kind, and for every column the number of its kind.

    Sorting by a hash puts equal columns side by side. A collision could only split a kind in two.
    """
    hashes = keys[0]
    for row in keys[1:]:
        hashes = hashes * _SCRAMBLE + row
    order = hashes.argsort()
    keys, is_first = keys.take(order, 1), np.ones(len(order), np.bool_)
    is_first[1:] = (keys[:, 1:] != keys[:, :-1]).any(0)
    kinds = np.empty_like(order)
    kinds[order] = is_first.cumsum() - 1
    return order[is_first], kinds
