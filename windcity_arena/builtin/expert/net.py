"""The value net: from a position between two turns to each seat's expected points.

Every input picks a row of a table, and the rows are added up, once for each seat s:

    hidden[s]   = max(0, sum of the rows)
    strength[s] = score[s] + 16 * hidden[s] . head[0]
    spread[s]   = 24 + 16 * hidden[s] . head[1]
    P(s beats r) = 1/2 + d / (2 * sqrt(d^2 + spread[s]^2 + spread[r]^2 + 1)),  d = strength[s] - strength[r]

The net gives the same answer on every machine. The weights are whole numbers, small enough that floats
add them exactly, in any order. The last line uses only + - * / and sqrt, which IEEE 754 rounds in one way.
training/net.h is the trainer's copy of the net.
"""

from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from windcity_arena.game import DUPLEX, HOUSE, INSURED, OWNER, STATION, Board, Position

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Rows = NDArray[np.float32]

HIDDEN = 64
SCALE = 512
HEAD_SCALE = 4096
"""A stored weight is the real one times `SCALE`, or in `head` times `HEAD_SCALE`."""
WIN = 1 << 24
"""The points for beating every rival."""

_SOUTH, _NORTH = 5, 8  # a square further from the stone counts as this many rows away
_LAND_ROWS = (8, 8, 12, 16)  # of the boards that the nets were trained on, by table size
_MOST_LEAD = 128
_BEACH = 128  # added to a square on the beach, so that the sum tells whether a house is premium


def shapes(width: int) -> dict[str, tuple[int, ...]]:
    """The tables of a net for a board of this width, each with what its indices stand for."""
    return {
        # A house has two rows: one for every seat, and one more for its owner.
        "near": (2, 4, 14, width, 2, HIDDEN),  # is it the next mover's, premium + 2 * insured, offset
        "home": (4, 2, 16, 2, HIDDEN),  # table size, premium, rows from the north edge
        "station": (14, width, HIDDEN),  # the offset from the stone, in rows and columns
        "stage": (4, 20, 5, HIDDEN),  # table size, the stone's rows from the edge, turns to wait
        "purse": (28, HIDDEN),  # the seat's money
        "mover_purse": (28, HIDDEN),
        "bank": (4, HIDDEN),
        "turns_left": (30, HIDDEN),
        "unplaced": (13, HIDDEN),  # the houses that the seat has yet to place
        "role": (2, 20, HIDDEN),  # the favourite or its rival, the stone's rows from the edge
        "lead": (HIDDEN,),  # multiplied by (the seat's score - the mean score) / 32
        "head": (4, 2, HIDDEN),  # table size
    }


def nearest_columns(width: int, trained_width: int) -> Ints:
    """By columns east of the stone, the net's column. A far one counts as the farthest of the same parity."""
    east = (np.arange(width) + (width - 1) // 2) % width - (width - 1) // 2
    columns: Ints = np.where(abs(east) > 6, np.sign(east) * (6 - east % 2), east) % trained_width
    return columns if width != trained_width else np.arange(width)


class Net:
    """The stored weights, with some tables joined so that one look-up does for several."""

    def __init__(self, name: str, casual: bool) -> None:
        self.width, self.sea_rows = (13, 2) if name == "standard" else (12, 4)
        with np.load(Path(__file__).with_name(f"{name}{'-casual' * casual}.npz")) as stored:
            tables: dict[str, Rows] = {key: stored[key].astype(np.float32) for key in stored}
        self.tables = tables
        near = np.zeros((9, 14, self.width, 2, HIDDEN), np.float32)  # 8 kinds of house, then a station
        near[:8] = tables["near"].reshape(near[:8].shape)
        near[8, :, :, 0] = tables["station"]
        self.near = near.reshape(-1, 2, HIDDEN)
        leads = np.arange(-_MOST_LEAD, _MOST_LEAD + 1, dtype=np.float32)
        self.lead = np.floor(leads[:, None] * tables["lead"] / 32)
        self.mover_purse_and_bank = (tables["mover_purse"][:, None] + tables["bank"]).reshape(-1, HIDDEN)


_load = cache(Net)


class Company(NamedTuple):
    """Who is assumed to play on. By default, an expert in every seat."""

    favourite: int | None = None
    """This seat is an expert, and its rivals are weaker."""
    casual: bool = False
    """Every seat goes by rules of thumb, as most bots do."""


EXPERTS = Company()


class _Lookups:
    """A board's net, and the arrays that turn the board's cells and squares into rows of its tables."""

    def __init__(self, board: Board, casual: bool) -> None:
        # A ruleset that names no net takes that of the more similar deck: `classic` often goes south.
        southward = sum(any(move.north < 0 for move in card.moves) for card in board.cards.values())
        similar = "classic" if 3 * southward > len(board.cards) else "contest"
        self.net = net = _load(board.ruleset.expert_net or similar, casual)
        size, width = board.players - 2, board.width
        self.head = net.tables["head"][size].T.astype(np.float64) / (SCALE * HEAD_SCALE // 16)
        self.home = np.zeros((3 * 16, 2, HIDDEN), np.float32)  # plain, premium, and zeros for a station
        self.home[:32] = net.tables["home"][size].reshape(32, 2, HIDDEN)

        # By cell.
        rows, columns = np.divmod(np.arange(len(board.cells)), width)
        self.beach = _BEACH * (rows * width < board.inland)
        self.home_row = np.clip(board.rows - 1 - rows, 0, _LAND_ROWS[size] - 1)
        self.stage_row = np.clip(board.rows - 1 - rows, 0, net.sea_rows + _LAND_ROWS[size] - 1)
        # A cell's offset from the stone, as the net counts it, is offsets[place[cell] - place[stone]].
        self.place = rows * 2 * width + columns
        span = (board.rows + 1) * 2 * width
        north, east = np.divmod(np.r_[0:span, -span:0] + width, 2 * width)
        self.offsets = (np.clip(north, -_SOUTH, _NORTH) + _SOUTH) * net.width
        self.offsets += nearest_columns(width, net.width)[east % width]

        # By square, with `_BEACH` added on the beach.
        squares = np.arange(2 * _BEACH)
        grades = np.where(squares & HOUSE, squares & (_BEACH | DUPLEX) > 0, 2)
        self.home_table = grades * 16
        self.worth = np.array([*board.house_value, 0])[grades]
        movers = np.arange(board.players)[:, None]
        kinds = 4 * (squares & OWNER == movers) + 2 * (squares & INSURED > 0) + grades
        self.near_table = np.where(squares & STATION, 8, kinds) * 14 * net.width  # by next mover too

        coins = np.arange(61)
        self.purses = np.where(coins < 16, coins, 12 + coins // 4)


_lookups = lru_cache(maxsize=8)(_Lookups)


def knows_board(board: Board) -> bool:
    """Whether the net was trained on a board of this size, and so has learned the good plots."""
    size, net = board.ruleset.board, _lookups(board, False).net
    return (size.width, size.sea_rows, size.strip_rows) == (net.width, net.sea_rows, 4)


class Variations(NamedTuple):
    """Positions that differ a little from a judge's own. The first three fields have a row for each."""

    stones: Ints
    money: Ints
    """By variation and seat. A seat with less than 0 has just gone bankrupt."""
    bank: Ints
    changed: Ints
    """With `cell` and `square`: in that variation, that cell now holds that square."""
    cell: Ints
    square: Ints

    def only(self, numbers: Ints) -> tuple["Variations", Ints]:
        """The variations with these numbers, each once, and for each number its place among them."""
        wanted = np.zeros(len(self.stones), np.bool_)
        wanted[numbers] = True
        places, kept = wanted.cumsum() - 1, wanted[self.changed]
        rows = self.stones[wanted], self.money[wanted], self.bank[wanted]
        changes = places[self.changed[kept]], self.cell[kept], self.square[kept]
        return Variations(*rows, *changes), places[numbers]


class Judge:
    """Values variations of one position, after `turn` turns and with `mover` to move next.

    Each call has a large fixed cost, so give it many variations at once.
    """

    def __init__(
        self, position: Position, squares: Ints, mover: int, turn: int, unplaced: list[int], company: Company
    ) -> None:
        board, seats = position.board, range(position.board.players)
        look = self._look = _lookups(board, company.casual)
        self._board, self._mover, self._turn, self._squares = board, mover, turn, squares
        self._ruined = np.array(position.ruined)[:, None]
        # Under other prices, money is counted in tenths of a plain house.
        self._house = max(board.house_value[0], board.house_value[1] // 2, 1)

        cells = squares.nonzero()[0]
        things = squares[cells] + look.beach[cells]
        owns = (things & OWNER) == np.arange(board.players)[:, None]
        self._worth = (owns @ look.worth[things] + np.array(unplaced) * board.house_value[0])[:, None]
        self._places, self._near_tables = look.place[cells], look.near_table[mover][things]
        # By seat, which of the two rows of each thing on the board it adds.
        self._adds = np.ones((board.players, 2 * len(cells)), np.float32)
        self._adds[:, 1::2] = owns

        # By seat, all that does not depend on the stone; then by the stone's row.
        weights, left = look.net.tables, board.max_turns - turn
        homes = look.home.take(look.home_table[things] + look.home_row[cells], 0)
        fixed = self._adds @ homes.reshape(-1, HIDDEN)
        fixed += weights["unplaced"].take(unplaced, 0, mode="clip")
        fixed += weights["turns_left"][left if left < 10 else min(9 + left // 10, 29)]
        playing = [seat for seat in [*seats[mover:], *seats[:mover]] if not position.ruined[seat]]
        waits = [playing.index(seat) if seat in playing else 0 for seat in seats]
        self._stage = weights["stage"][board.players - 2].take(waits, 1) + fixed
        if company.favourite is not None:
            self._stage += (
                weights["role"].take([seat != company.favourite for seat in seats], 0).swapaxes(0, 1)
            )
        # By seat and the stone's cell, the sum of all that and the squares. It is filled in on demand.
        self._sums = np.empty((board.players, len(squares), HIDDEN), np.float32)
        self._unsummed = np.ones(len(squares), np.bool_)

    def points(self, variations: Variations) -> Ints:
        """By variation and seat, from 0 to `WIN`."""
        board = self._board
        scores, money = self.scores(variations).T, variations.money.T
        ruined = np.where(money < 0, self._turn, self._ruined)
        alive = ruined == 0
        strength, spread = self._outputs(variations, scores, alive)

        # By seat, rival and variation: from -1 if the rival is sure to be ahead, to 1.
        lead = strength[:, None] - strength
        variance = spread * spread
        edge = lead / np.sqrt(lead * lead + (variance[:, None] + variance) + 1)
        over = variations.stones >= (board.outside if self._turn < board.max_turns else 0)
        if over.any():
            edge = np.where(over, np.sign(scores[:, None] - scores), edge)
        if not alive.all():
            lasted = np.where(alive, board.max_turns + 1, ruined)
            edge = np.where(alive[:, None] & alive, edge, np.sign(lasted[:, None] - lasted))
        points: Ints = WIN // 2 + (edge * (WIN // 2)).astype(np.int64).sum(1) // (board.players - 1)
        return points.T

    def scores(self, variations: Variations) -> Ints:
        """By variation and seat."""
        look, before = self._look, self._squares[variations.cell]
        scores: Ints = np.maximum(variations.money.T, 0, order="C") + self._worth
        beach = look.beach[variations.cell]
        gains = look.worth[variations.square + beach] - look.worth[before + beach]
        np.add.at(scores, ((before | variations.square) & OWNER, variations.changed), gains)
        return scores.T

    def _outputs(
        self, variations: Variations, scores: Ints, alive: NDArray[np.bool_]
    ) -> tuple[Floats, Floats]:
        """`strength` and `spread`, by seat and variation."""
        look, net = self._look, self._look.net
        hidden = self._own_sums(variations.stones)
        if len(variations.cell):
            self._add_changes(hidden, variations)
        purses = look.purses.take(variations.money.T * 10 // self._house, mode="clip")
        hidden += net.tables["purse"].take(purses, 0)
        hidden += net.mover_purse_and_bank.take(purses[self._mover] * 4 + np.minimum(variations.bank, 3), 0)
        mean = (scores * alive).sum(0) // alive.sum(0)
        hidden += net.lead.take((scores - mean) * 10 // self._house + _MOST_LEAD, 0, mode="clip")
        outputs = np.maximum(hidden, 0, out=hidden).astype(np.float64) @ look.head
        return scores * 10 / self._house + outputs[..., 0], 24 + outputs[..., 1]

    def _own_sums(self, stones: Ints) -> Rows:
        """By seat and variation, the rows of the judge's own position with the stone on that cell."""
        look, wanted = self._look, np.zeros(len(self._squares), np.bool_)
        wanted[stones] = True
        new = (wanted & self._unsummed).nonzero()[0]
        if len(new):
            offsets = look.offsets[self._places - look.place[new, None]]
            rows = look.net.near.take(self._near_tables + offsets, 0).reshape(len(new), -1, HIDDEN)
            self._sums[:, new] = (self._adds @ rows + self._stage.take(look.stage_row[new], 0)).swapaxes(0, 1)
            self._unsummed[new] = False
        return self._sums.take(stones, 1)

    def _add_changes(self, hidden: Rows, variations: Variations) -> None:
        """For each changed cell, takes away the rows of what stood there and adds those of what does now."""
        look, count = self._look, len(variations.stones)
        both = np.array([self._squares[variations.cell], variations.square])
        is_new, change = both.nonzero()
        cells, changed = variations.cell[change], variations.changed[change]
        things = both[is_new, change] + look.beach[cells]
        offsets = look.offsets[look.place[cells] - look.place[variations.stones[changed]]]
        rows = look.net.near.take(look.near_table[self._mover][things] + offsets, 0)
        rows += look.home.take(look.home_table[things] + look.home_row[cells], 0)
        removed = rows[: len(is_new) - np.count_nonzero(is_new)]
        np.negative(removed, out=removed)
        groups, sums = _sums_by_key((things & OWNER) * count + changed, rows)
        shared = np.zeros(hidden.shape, np.float32)
        shared.reshape(-1, HIDDEN)[groups] = sums[:, 0]
        hidden.reshape(-1, HIDDEN)[groups] += sums[:, 1]
        hidden += shared.sum(0)


def _sums_by_key(keys: Ints, rows: Rows) -> tuple[Ints, Rows]:
    """The different keys, and the sum of each one's rows. `np.add.reduceat` is far slower on rows."""
    order, counts = keys.argsort(), np.bincount(keys)
    different = counts.nonzero()[0]
    different = different[counts[different].argsort()]  # so those with an nth row come last
    ends, sizes = counts.cumsum()[different] - 1, counts[different]
    sums = rows.take(order[ends], 0)
    for nth, first in enumerate(sizes.searchsorted(np.arange(2, sizes[-1] + 1)).tolist(), 1):
        sums[first:] += rows.take(order[ends[first:] - nth], 0)
    return different, sums
