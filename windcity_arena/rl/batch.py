"""The observations of many tables at once. Each equals what `Encoding.observe` gives for one."""

from itertools import permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from windcity_arena.game import DUPLEX, HOUSE, INSURED, KINDS, OVER, OWNER, PLACE, STATION, TYPES, board_for
from windcity_arena.rl.encoding import LIMIT, Encoding, Observation
from windcity_arena.rl.table import TOTALS, Layout, Table, notes_of

Array = NDArray[Any]


class BatchEncoder:
    def __init__(self, encoding: Encoding) -> None:
        self.encoding = encoding
        board = self._board = board_for(encoding.ruleset, encoding.players)
        orders = [order for plan in encoding.plans for order in permutations(plan)]
        self.layout = Layout(
            {plan: encoding.action("plan", plan) for plan in encoding.plans},
            {order: encoding.action("order", order) for order in [(), *orders]},
            encoding.done,
        )
        cells = np.arange(board.outside)
        self._cells, self._beach, self._land = cells, cells < board.inland, cells >= board.beach
        self._reach: dict[int, Array] = {}  # by the stone's cell
        self._kinds = np.zeros((OVER + 1, len(KINDS)), np.float32)  # by phase
        for number, kind in enumerate(KINDS):
            self._kinds[TYPES.index("move" if kind == "order" else kind), number] = 1
        deck = sorted(encoding.ruleset.deck, key=lambda card: card.id)
        self._card_ids = np.array([-1, *(card.id for card in deck)])
        self._cards = np.zeros((len(deck) + 1, *encoding.shapes["card"]), np.float32)
        for rows, card in zip(self._cards[1:], deck, strict=True):
            encoding.show_card(rows, card, ())
        numbers = range(1, encoding.shapes["card"][0] + 1)
        self._planned = np.array([[number in plan for number in numbers] for plan in encoding.plans])

    def observe(self, tables: list[Table]) -> Observation:
        encoding, count, players = self.encoding, len(tables), self.encoding.players
        notes = notes_of(tables)
        squares = np.frombuffer(b"".join(notes.squares), np.uint8).reshape(count, -1)[
            :, : self._board.outside
        ]
        numbers = _array(notes.numbers, 7 + 2 * players)
        seat, phase, mover, stone, turn, bank, card = numbers.T[:7]

        vectors = np.empty((count, encoding.size), np.float32)
        rest = vectors[:, np.prod(encoding.shapes["board"]) :]
        rest[:] = 0
        parts = encoding.split(vectors)
        seats = (seat[:, None] + np.arange(players)) % players  # clockwise from the learner
        planes = self._planes(squares, seats, stone, _array(notes.chosen))
        parts["board"][:] = planes.reshape(parts["board"].shape)

        rows = np.arange(count)[:, None]
        money, (plain, premium) = numbers[rows, 7 + seats], self._board.house_value
        houses = _count(planes[:, :players])
        premiums = _count(planes[:, :players] & planes[:, players + 2, None])
        parts["decision"][:] = self._kinds[phase]
        parts["mover"][:] = seats == mover[:, None]
        parts["bankrupt"][:] = numbers[rows, 7 + players + seats] > 0
        parts["money"][:] = money / encoding.money_unit
        parts["score"][:] = (money + houses * plain + premiums * (premium - plain)) / encoding.money_unit
        parts["turn"][:, 0] = turn / self._board.max_turns
        parts["bank"][:, 0] = bank / (players * self._board.strips * self._board.houses_per_strip)
        parts["card"][:] = self._cards[np.searchsorted(self._card_ids, card)]
        table_numbers, plans = _array(notes.plans, 2).T
        parts["card"][table_numbers, :, -1] = self._planned[plans - encoding.first_plan]
        outcomes = _array(notes.outcomes, 4 + TOTALS)
        self._show_outcomes(parts["outcomes"], outcomes)
        rest.clip(-LIMIT, LIMIT, out=rest)

        masks = np.zeros((count, encoding.actions), np.int8)
        masks[:, : encoding.first_plan] = (squares == 0) & self._land & (phase == PLACE)[:, None]
        stretches = iter(notes.closed)
        for number, start, stop in zip(stretches, stretches, stretches, strict=True):
            masks[number, start:stop] = 0
        masks.put(_array(notes.offers), 1)
        masks.put(outcomes[:, 0], 1)
        return {"observation": vectors, "action_mask": masks}

    def _planes(self, squares: Array, seats: Array, stones: Array, chosen: Array) -> Array:
        """By table, plane and cell."""
        count, players = seats.shape
        planes = np.zeros((count, players + len(Encoding.marks), squares.shape[1]), np.bool_)
        duplex, insured, premium, station, stone, reach, picked = planes.swapaxes(0, 1)[players:]
        owners = (HOUSE + seats).astype(np.uint8)[:, :, None]
        np.equal((squares & (HOUSE | OWNER))[:, None], owners, out=planes[:, :players])
        np.greater(squares & DUPLEX, 0, out=duplex)
        np.greater(squares & INSURED, 0, out=insured)
        np.logical_or(duplex, (squares & HOUSE > 0) & self._beach, out=premium)
        np.equal(squares, STATION, out=station)
        on_board = np.flatnonzero((stones >= 0) & (stones < self._board.outside))
        stone[on_board, stones[on_board]] = True
        if cells := stones[on_board].tolist():
            for cell in set(cells) - self._reach.keys():
                self._reach[cell] = np.array(self._board.reach(cell))
            reach[on_board] = [self._reach[cell] for cell in cells]
        picked[np.divmod(chosen, self.encoding.actions)] = True
        return planes

    def _show_outcomes(self, into: Array, outcomes: Array) -> None:
        encoding = self.encoding
        place, orders, price, buys, own_loss, rival_loss, earned, north, ends = outcomes.T
        table, action = np.divmod(place, encoding.actions)
        unit = encoding.money_unit * orders
        columns = (own_loss / unit, rival_loss / unit, earned / unit, price / encoding.money_unit, buys)
        into[table, action - encoding.first_plan] = np.array(
            [*columns, north / orders / encoding.rows, ends / orders]
        ).T


def _array(numbers: list[int], columns: int = 0) -> Array:
    flat = np.fromiter(numbers, np.int64, len(numbers))
    return flat.reshape(-1, columns) if columns else flat


def _count(planes: Array) -> Array:
    """How many cells are set in each plane. A seat has at most 100 houses, so a byte holds the sum."""
    counts: Array = planes.view(np.uint8).sum(-1, dtype=np.uint8).astype(np.int64)
    return counts
