"""The value net: from a table between two turns to each seat's expected points.

Every input picks a row of a table, and the rows are added up, once for each seat s:

    hidden[s]   = max(0, sum of the rows)
    strength[s] = score[s] + 16 * hidden[s] . head[0]
    spread[s]   = 24 + 16 * hidden[s] . head[1]
    P(s beats r) = 1/2 + d / (2 * sqrt(d^2 + spread[s]^2 + spread[r]^2 + 1)),  d = strength[s] - strength[r]

All sums are of integers. The last line uses only + - * / and sqrt, one at a time, which IEEE 754 rounds the
same way on every machine. So the net gives the same answer everywhere. training/net.h is its trainer's copy.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from windcity_arena.game import DUPLEX, HOUSE, INSURED, OWNER, STATION, Board, Position

Ints = NDArray[np.int64]
Rows = NDArray[np.int32]

HIDDEN = 64
SCALE = 512
HEAD_SCALE = 4096
"""A stored weight is the real one times `SCALE`, or in `head` times `HEAD_SCALE`."""
WIN = 1 << 24
"""The points for beating every rival."""

_SOUTH, _NORTH = 5, 8  # rows further from the stone count as these
_LAND_ROWS = (8, 8, 12, 16)  # of the boards that the nets were trained on, by table size


def shapes(width: int) -> dict[str, tuple[int, ...]]:
    """The tables of a net for a board of this width."""
    return {
        # A house has two rows: one for every seat, and one more for its owner.
        "near": (
            2,
            4,
            14,
            width,
            2,
            HIDDEN,
        ),  # the next mover's?, premium + 2 * insured, offset from the stone
        "home": (4, 2, 16, 2, HIDDEN),  # table size, premium, rows from the north edge
        "station": (14, width, HIDDEN),  # rows and columns from the stone
        "stage": (4, 20, 5, HIDDEN),  # table size, the stone's rows from the edge, turns to wait
        "purse": (28, HIDDEN),  # the seat's money
        "mover_purse": (28, HIDDEN),
        "bank": (4, HIDDEN),
        "turns_left": (30, HIDDEN),
        "unplaced": (13, HIDDEN),  # the houses that the seat has yet to place
        "role": (2, 20, HIDDEN),  # the favourite or its rival, the stone's rows from the edge
        "lead": (HIDDEN,),  # times the seat's score less the mean score, over 32
        "head": (4, 2, HIDDEN),  # table size
    }


def nearest_columns(width: int, trained_width: int) -> Ints:
    """By columns east of the stone, the net's column. A far one counts as the farthest of the same parity."""
    east = (np.arange(width) + (width - 1) // 2) % width - (width - 1) // 2
    columns: Ints = np.where(abs(east) > 6, np.sign(east) * (6 - east % 2), east) % trained_width
    return columns if width != trained_width else np.arange(width)


class _Size(NamedTuple):
    width: int
    sea_rows: int
    strip_rows: int


class Net:
    def __init__(self, name: str, casual: bool) -> None:
        self.trained_on = _Size(13, 2, 4) if name == "standard" else _Size(12, 4, 4)
        offsets = 14 * self.trained_on.width
        with np.load(Path(__file__).with_name(f"{name}{'-casual' * casual}.npz")) as stored:
            self.tables: dict[str, Rows] = {name: stored[name].astype(np.int32) for name in stored}
        # One array for all that can stand on a cell: 8 kinds of house, then a station, then nothing.
        self.near = np.zeros((10, offsets, 2, HIDDEN), np.int32)
        self.near[:8] = self.tables["near"].reshape(8, offsets, 2, HIDDEN)
        self.near[8, :, 0] = self.tables["station"].reshape(offsets, HIDDEN)


_load = cache(Net)


class Company(NamedTuple):
    """Who is supposed to play on. By default, an expert in every seat."""

    favourite: int | None = None
    """This seat is an expert, and its rivals are weaker."""
    casual: bool = False
    """Every seat goes by rules of thumb, as most bots do."""


EXPERTS = Company()


def net_for(board: Board, company: Company) -> Net:
    """The net that the ruleset names, else that of `classic` if many cards go south, else of `contest`."""
    southward = sum(any(move.north < 0 for move in card.moves) for card in board.cards.values())
    deck = "classic" if 3 * southward > len(board.cards) else "contest"
    return _load(board.ruleset.expert_net or deck, company.casual)


def knows_board(board: Board) -> bool:
    """Whether the net was trained on a board of this size, and so has learned the good plots."""
    size = board.ruleset.board
    return (size.width, size.sea_rows, size.strip_rows) == net_for(board, EXPERTS).trained_on


class Variations(NamedTuple):
    """Tables that differ a little from a judge's own. The first three go by table."""

    stones: Ints
    money: Ints
    """By table and seat. A seat with less than 0 has just gone bankrupt."""
    bank: Ints
    table: Ints
    """With `cell` and `square`: in that table, that cell now holds that square."""
    cell: Ints
    square: Ints

    def only(self, tables: Ints) -> "Variations":
        """These tables, in this order."""
        table, change = np.nonzero(tables[:, None] == self.table)
        return Variations(
            self.stones[tables],
            self.money[tables],
            self.bank[tables],
            table,
            self.cell[change],
            self.square[change],
        )


class Judge:
    """Values variations of one table, after `turn` turns and with `mover` to move next."""

    def __init__(
        self,
        position: Position,
        squares: list[int],
        mover: int,
        turn: int,
        unplaced: list[int],
        company: Company,
    ) -> None:
        board, ruined = position.board, position.ruined
        self._board, self._net, self._mover, self._turn = board, net_for(board, company), mover, turn
        self._squares, self._ruined, self._unplaced = np.array(squares), np.array(ruined), np.array(unplaced)
        self._size = board.players - 2
        # Under other prices, money is counted in tenths of a plain house.
        self._house = max(board.house_value[0], board.house_value[1] // 2, 1)
        self._house_values = np.array([*board.house_value, 0])
        self._home = np.zeros((3, 16, 2, HIDDEN), np.int32)
        self._home[:2] = self._net.tables["home"][self._size]
        self._columns = nearest_columns(board.width, self._net.trained_on.width)
        order = [(mover + later) % board.players for later in range(board.players)]
        waits = np.zeros(board.players, np.int64)
        for wait, seat in enumerate(seat for seat in order if not ruined[seat]):
            waits[seat] = wait
        weights, left = self._net.tables, board.max_turns - turn
        self._stage = weights["stage"][self._size][:, waits]  # by the stone's row and seat
        self._stage += weights["unplaced"][np.minimum(self._unplaced, 12)]
        self._stage += weights["turns_left"][left if left < 10 else min(9 + left // 10, 29)]
        if company.favourite is not None:
            roles = [int(seat != company.favourite) for seat in range(board.players)]
            self._stage += weights["role"][roles].swapaxes(0, 1)

        cells = np.flatnonzero(self._squares)
        self._cells = cells[np.argsort(self._squares[cells] & OWNER, kind="stable")]
        self._owners, self._firsts = np.unique(self._squares[self._cells] & OWNER, return_index=True)
        self._worth = self._unplaced * board.house_value[0]
        worth = self._house_values[self._grades(cells, self._squares[cells])]
        np.add.at(self._worth, self._squares[cells] & OWNER, worth)
        self._sums: dict[int, Rows] = {}  # by the stone's cell

    def points(self, tables: Variations) -> Ints:
        """By table and seat, from 0 to `WIN`."""
        board = self._board
        hidden, scores, money = self._add_squares(tables), self.scores(tables), np.maximum(tables.money, 0)
        ruined = np.where(tables.money < 0, self._turn, self._ruined)
        alive = ruined == 0
        strength, spread = self._outputs(hidden, tables, money * 10 // self._house, scores, alive)

        lead = strength[:, :, None] - strength[:, None, :]
        variance = spread * spread
        edge = lead / np.sqrt(lead * lead + (variance[:, :, None] + variance[:, None, :]) + 1)
        over = (tables.stones >= board.outside) | (self._turn >= board.max_turns)
        if over.any():
            edge[over] = np.sign(scores[over, :, None] - scores[over, None, :])
        if not alive.all():
            lasted = np.where(alive, board.max_turns + 1, ruined)
            outlasts = np.sign(lasted[:, :, None] - lasted[:, None, :])
            edge = np.where(alive[:, :, None] & alive[:, None, :], edge, outlasts)
        points: Ints = WIN // 2 + (edge * (WIN // 2)).astype(np.int64).sum(2) // (board.players - 1)
        return points

    def scores(self, tables: Variations) -> Ints:
        """By table and seat."""
        scores: Ints = np.maximum(tables.money, 0) + self._worth
        cells, before, values = tables.cell, self._squares[tables.cell], self._house_values
        change = values[self._grades(cells, tables.square)] - values[self._grades(cells, before)]
        np.add.at(scores, (tables.table, (before | tables.square) & OWNER), change)
        return scores

    def _outputs(
        self, hidden: Rows, tables: Variations, coins: Ints, scores: Ints, alive: NDArray[np.bool_]
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Adds the inputs that are not squares, and gives `strength` and `spread`."""
        board, weights = self._board, self._net.tables
        purses = np.where(coins < 16, coins, np.minimum(12 + coins // 4, 27))
        rows = _clip(
            board.rows - 1 - tables.stones // board.width,
            0,
            self._net.trained_on.sea_rows + _LAND_ROWS[self._size] - 1,
        )
        hidden += self._stage[rows]
        hidden += weights["purse"][purses]
        shared = weights["mover_purse"][purses[:, self._mover]] + weights["bank"][np.minimum(tables.bank, 3)]
        hidden += shared[:, None]
        mean = (scores * alive).sum(1) // alive.sum(1)
        lead = _clip((scores - mean[:, None]) * 10 // self._house, -128, 128).astype(np.int32)
        hidden += lead[:, :, None] * weights["lead"] >> 5
        np.maximum(hidden, 0, out=hidden)
        head = weights["head"][self._size].astype(np.int64)
        outputs = np.einsum("tsh,oh->ots", hidden.astype(np.int64), head) / (SCALE * HEAD_SCALE // 16)
        return scores * 10 / self._house + outputs[0], 24 + outputs[1]

    def _add_squares(self, tables: Variations) -> Rows:
        """By table and seat, the sum of the squares' rows.

        The judge's own table is summed once for each cell of the stone. A variation adds only its changes.
        """
        players = self._board.players
        stones, which = np.unique(tables.stones, return_inverse=True)
        hidden = self._own_sums(stones.tolist())[which]
        if len(tables.cell):
            places = tables.table * players + ((self._squares[tables.cell] | tables.square) & OWNER)
            order = np.argsort(places, kind="stable")
            places, cells, after = places[order], tables.cell[order], tables.square[order]
            before, stones = self._squares[cells], tables.stones[places // players]
            change = self._rows(stones, cells, after) - self._rows(stones, cells, before)
            changed, firsts = _runs(places)
            hidden.reshape(-1, HIDDEN)[changed] += np.add.reduceat(change[:, 1], firsts, dtype=np.int32)
            changed, firsts = _runs(places // players)
            hidden[changed] += np.add.reduceat(change[:, 0], firsts, dtype=np.int32)[:, None]
        return hidden

    def _own_sums(self, stones: list[int]) -> Rows:
        if new := [stone for stone in stones if stone not in self._sums]:
            sums = np.zeros((len(new), self._board.players, HIDDEN), np.int32)
            if len(self._cells):
                rows = self._rows(np.array(new)[:, None], self._cells, self._squares[self._cells])
                ends = [*self._firsts[1:], len(self._cells)]
                for owner, first, end in zip(self._owners, self._firsts, ends, strict=True):
                    both = rows[:, first:end].sum(1, dtype=np.int32)
                    sums += both[:, None, 0]
                    sums[:, owner] += both[:, 1]
            self._sums.update(zip(new, sums, strict=True))
        return np.array([self._sums[stone] for stone in stones])

    def _grades(self, cells: Ints, squares: Ints) -> Ints:
        """0 for a plain house, 1 for a premium one, and 2 for no house."""
        return np.where(squares & HOUSE, (cells < self._board.inland) | (squares & DUPLEX > 0), 2)

    def _rows(self, stones: Ints, cells: Ints, squares: Ints) -> Rows:
        """The two rows of each square, with the stone where `stones` has it."""
        board, grades = self._board, self._grades(cells, squares)
        houses = 4 * (squares & OWNER == self._mover) + 2 * (squares & INSURED > 0) + grades
        kinds = np.where(grades < 2, houses, 9 - (squares == STATION))
        north = _clip(cells // board.width - stones // board.width, -_SOUTH, _NORTH) + _SOUTH
        rows: Rows = self._net.near[
            kinds, north * self._net.trained_on.width + self._columns[(cells - stones) % board.width]
        ]
        rows += self._home[
            grades, np.minimum(board.rows - 1 - cells // board.width, _LAND_ROWS[self._size] - 1)
        ]
        return rows


def _clip(numbers: Ints, low: int, high: int) -> Ints:
    return np.minimum(np.maximum(numbers, low), high)  # `np.clip` takes several times as long on small arrays


def _runs(ascending: Ints) -> tuple[Ints, Ints]:
    """The different numbers, and where each first stands."""
    firsts = np.flatnonzero(np.concatenate(([True], ascending[1:] != ascending[:-1])))
    return ascending[firsts], firsts
