"""Every way that a turn can end, judged by the net. A set of cells is an integer with a bit for each."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from windcity_arena.builtin.expert.net import EXPERTS, Company, Ints, Judge, Variations
from windcity_arena.game import DRAW, DUPLEX, HOUSE, INSURED, OWNER, RENEW, STATION, Board, Move, Position

Actions = tuple[int, ...]
Question = tuple[int, int, Actions | None]
"""The houses that are newly insured or renewed, a card, and one of its plans or None for all."""
_Outcome = tuple[int, int, int, int, bool]  # new cover, the stone, what it met, the price, whether it buys


class Route(NamedTuple):
    """An order with what it leads to."""

    points: list[int]
    order: Actions
    met: int


class Endings(NamedTuple):
    """All that some questions allow. Plans are numbered question by question, and orders plan by plan."""

    tables: Variations
    plans: list[Actions]
    question_of_plan: Ints
    first_order: Ints
    """By plan."""
    plan_of_order: Ints
    table_of_order: Ints


def as_set(cells: Iterable[int]) -> int:
    bits = 0
    for cell in cells:
        bits |= 1 << cell
    return bits


class _Paths:
    """Where moves take the stone among these squares. One bit past the cells says that it left the sea."""

    def __init__(self, board: Board, squares: list[int]) -> None:
        self._board, self._squares = board, squares
        self._known: dict[tuple[int, int, int], tuple[int, int]] = {}

    def follow(self, stone: int, move: Move) -> tuple[int, int]:
        """The cell where the move ends, and the cells that it enters."""
        found = self._known.get((stone, move.way, move.steps))
        if found is None:
            path: list[int] = []
            end = self._board.move_stone(self._squares, stone, move, path)
            entered = as_set(path)
            if entered >> self._board.beach:
                entered |= 1 << len(self._squares)
            found = self._known[stone, move.way, move.steps] = end, entered
        return found


@lru_cache(maxsize=4)
def _open_paths(board: Board) -> _Paths:
    return _Paths(board, [0] * len(board.cells))


@lru_cache(maxsize=256)
def _open_routes(board: Board, stone: int, card: int) -> dict[Actions, list[tuple[Actions, int, int, int]]]:
    """By plan, for each order on an empty board: the order, its end, the cells entered and those stopped on.

    A route holds on any board on which none of its moves stops on an insured house.
    """
    table, row, follow = board.cards[card], stone // board.width, _open_paths(board).follow
    known: dict[Actions, tuple[Actions, int, int, int]] = {(): ((), stone, 0, 0)}
    routes = {}
    for plan in table.plans(row):  # the shorter ones first, so the start of every order is known
        orders = table.by_actions[plan].orders(row)
        for order in orders:
            if order not in known:
                _, start, entered, stops = known[order[:-1]]
                end, more = follow(start, table.moves[order[-1] - 1])
                known[order] = order, end, entered | more, stops | 1 << end
        routes[plan] = [known[order] for order in orders]
    return routes


class Turn:
    """The turn that a position is in or about to begin. Until the mover has renewed, its cover is off."""

    def __init__(self, position: Position, company: Company = EXPERTS) -> None:
        board = self.board = position.board
        self.position, self.mover, self.company = position, position.mover, company
        squares = self.squares = position.squares.copy()
        if position.phase <= RENEW:
            for cell in position.homes[self.mover]:
                squares[cell] &= ~INSURED
        later = [(self.mover + count) % board.players for count in range(1, board.players)]
        self.rivals = [seat for seat in later if not position.ruined[seat]]
        number = position.turn + (position.phase == DRAW)
        self.judge = Judge(position, squares, self.rivals[0], number, [0] * board.players, company)

        cells = [cell for cell, square in enumerate(squares) if square]
        self._things = as_set([*cells, len(squares)])
        self._insured = as_set(cell for cell in cells if squares[cell] & INSURED)
        self._cells = np.array(cells, np.int64)
        self._squares = np.array([squares[cell] for cell in cells], np.int64)
        self._paths: dict[int, _Paths] = {}
        self._points: dict[_Outcome, list[int]] = {}

    def price(self, cell: int) -> int:
        """What its owner pays to insure this house, or the mover to renew it."""
        prices = self.board.renewal if self.squares[cell] & OWNER == self.mover else self.board.insurance
        return prices[self.position.premium(cell)]

    def routes(self, question: Question) -> dict[Actions, list[Route]]:
        """By plan, all its orders."""
        outcomes = self._outcomes(question)
        self._evaluate([outcomes])
        return {
            plan: [Route(self._points[outcome], order, outcome[2]) for outcome, order in found]
            for plan, found in outcomes.items()
        }

    def best_routes(self, questions: Sequence[Question]) -> list[dict[Actions, Route]]:
        """For each question and plan, the order that is best for the mover. The net runs once for all."""
        asked = [self._outcomes(question) for question in questions]
        self._evaluate(asked)
        points, mover, answers = self._points, self.mover, []
        for outcomes in asked:
            best = {}
            for plan, found in outcomes.items():
                most = -1
                for outcome, order in found:
                    if (values := points[outcome])[mover] > most:
                        most, route = values[mover], (values, order, outcome[2])
                best[plan] = Route._make(route)
            answers.append(best)
        return answers

    def endings(self, questions: Sequence[Question]) -> Endings:
        asked = [self._outcomes(question) for question in questions]
        plans = [orders for outcomes in asked for orders in outcomes.values()]
        numbers: dict[_Outcome, int] = {}
        tables = [numbers.setdefault(outcome, len(numbers)) for orders in plans for outcome, _ in orders]
        sizes = np.array([len(orders) for orders in plans])
        return Endings(
            self._settle(list(numbers)),
            [plan for outcomes in asked for plan in outcomes],
            np.repeat(np.arange(len(asked)), [len(outcomes) for outcomes in asked]),
            np.cumsum(sizes) - sizes,
            np.repeat(np.arange(len(plans)), sizes),
            np.array(tables),
        )

    def _outcomes(self, question: Question) -> dict[Actions, list[tuple[_Outcome, Actions]]]:
        cover, card, only = question
        table, insured, things = self.board.cards[card], self._insured | cover, self._things
        routes = _open_routes(self.board, self.position.stone, card)
        outcomes = {}
        for plan in routes if only is None else (only,):
            details, found = table.by_actions[plan], []
            for order, end, entered, stops in routes[plan]:
                if stops & insured:
                    end, entered = self._slide(cover, table.moves, order)
                found.append(((cover, end, entered & things, details.price, details.buys), order))
            outcomes[plan] = found
        return outcomes

    def _slide(self, cover: int, moves: list[Move], order: Actions) -> tuple[int, int]:
        paths = self._paths.get(cover)
        if paths is None:
            squares, left = self.squares.copy(), cover
            while left:
                cell = left.bit_length() - 1
                squares[cell] |= INSURED
                left ^= 1 << cell
            paths = self._paths[cover] = _Paths(self.board, squares)
        stone, entered = self.position.stone, 0
        for number in order:
            stone, more = paths.follow(stone, moves[number - 1])
            entered |= more
        return stone, entered

    def _evaluate(self, asked: list[dict[Actions, list[tuple[_Outcome, Actions]]]]) -> None:
        met = {outcome: None for outcomes in asked for found in outcomes.values() for outcome, _ in found}
        if new := [outcome for outcome in met if outcome not in self._points]:
            self._points.update(zip(new, self.judge.points(self._settle(new)).tolist(), strict=True))

    def _settle(self, outcomes: list[_Outcome]) -> Variations:
        """The tables that these outcomes leave: what `Game` does after an order, for many at once."""
        board, cells, squares = self.board, self._cells, self._squares
        covers, ends, mets, prices, buys = zip(*outcomes, strict=True)
        stones, met = np.array(ends), self._flags(mets)
        ashore, met = met[:, len(self.squares)], met[:, cells]
        money = np.tile(np.array(self.position.money), (len(outcomes), 1))
        after = np.tile(squares, (len(outcomes), 1))
        if any(covers):
            table, thing = np.nonzero(self._flags(covers)[:, cells])
            after[table, thing] |= INSURED
            owners, premium = (
                squares[thing] & OWNER,
                (cells[thing] < board.inland) | (squares[thing] & DUPLEX > 0),
            )
            renews = owners == self.mover
            paid = np.array([board.insurance, board.renewal])[renews.astype(int), premium.astype(int)]
            np.subtract.at(money, (table, owners), paid)
            np.add.at(money[:, self.mover], table, paid * ~renews)
        hit = met & (after & INSURED == 0)
        after[hit] = 0
        houses = squares & HOUSE > 0
        bank = self.position.bank + (hit * (houses * 1 + (squares & DUPLEX > 0))).sum(1)
        money[:, self.mover] += (
            (hit & (squares == STATION)).sum(1) * board.station_value
            + (ashore & ~(met & houses).any(1)) * board.bonus
            - np.array(prices)
        )
        # A duplex is supposed on the northmost site. The real choice is made when the rules ask for it.
        builders = np.flatnonzero(np.array(buys) & (bank > 0) & (stones < board.no_buying))
        if len(builders) and len(cells):
            sites = after[builders] == HOUSE + self.mover
            sites &= cells // board.width > stones[builders, None] // board.width
            builders, sites = builders[sites.any(1)], sites[sites.any(1)]
            after[builders, len(cells) - 1 - sites[:, ::-1].argmax(1)] |= DUPLEX
            bank[builders] -= 1
        table, thing = np.nonzero(after != squares)
        return Variations(stones, money, bank, table, cells[thing], after[table, thing])

    def _flags(self, sets: Sequence[int]) -> NDArray[np.bool_]:
        size = len(self.squares) // 8 + 1
        data = np.frombuffer(b"".join([bits.to_bytes(size, "little") for bits in sets]), np.uint8)
        return np.unpackbits(data.reshape(-1, size), axis=1, bitorder="little").view(np.bool_)
