"""Tables that are worked out once for a ruleset and a number of players: the cards' plans, and the board.

Inside the engine a cell is a number, `row * width + column`.
"""

from functools import lru_cache
from itertools import combinations, permutations
from typing import Any, Final

from windcity_arena.game.ruleset import DIRECTIONS, Card, Ruleset
from windcity_arena.game.values import Cell

# A square says what stands on a cell. It is the sum of these and, for a house, its owner's seat.
OWNER: Final = 7
HOUSE: Final = 8
DUPLEX: Final = 16
INSURED: Final = 32
STATION: Final = 64


class Move:
    """An action as a direction and a distance. A `buy` has 0 steps."""

    def __init__(self, do: str, steps: int, price: int) -> None:
        east, north = DIRECTIONS.get(do, (0, 0))
        self.east: int = east
        self.north: int = north
        self.steps = steps
        self.price = price
        self.way: int = list(DIRECTIONS).index(do) if steps else 0  # its place in `Board.neighbours`
        self.depth: int = steps if north < 0 else 0  # the rows that it needs south of the stone


class PlanTable:
    """One plan of a card, with its orders. `lowest_row` is the southmost row from which one is legal."""

    def __init__(self, actions: tuple[int, ...], price: int, moves: list[Move]) -> None:
        self.actions = actions
        self.price = price
        moving = [number for number in actions if moves[number - 1].steps]
        self.buys = len(moving) < len(actions)
        self._orders: list[tuple[int, ...]] = list(permutations(moving))
        self._depths = [_depth(order, moves) for order in self._orders]
        self._deepest = max(self._depths)
        self._all_orders: tuple[tuple[int, ...], ...] = tuple(self._orders)
        self.lowest_row = min(self._depths)

    def orders(self, row: int) -> tuple[tuple[int, ...], ...]:
        if row >= self._deepest:
            return self._all_orders
        return tuple([order for n, order in enumerate(self._orders) if self._depths[n] <= row])


def _depth(order: tuple[int, ...], moves: list[Move]) -> int:
    """How far south of its start an order goes, ignoring slides."""
    row = lowest = 0
    for number in order:
        row += moves[number - 1].north * moves[number - 1].steps
        lowest = min(lowest, row)
    return -lowest


class CardTable:
    """A card's moves and plans. `label` is its id as the shuffle hashes it."""

    def __init__(self, card: Card) -> None:
        self.card = card
        self.id: int = card.id
        self.label = str(card.id).encode()
        self.moves = [Move(action.do, action.steps, action.price) for action in card.actions]
        self.by_actions: dict[object, PlanTable] = {}
        for length in (1, 2, 3):
            for actions in combinations(range(1, len(self.moves) + 1), length):
                self.by_actions[actions] = PlanTable(actions, card.price(actions), self.moves)
        self._free_row = max([plan.lowest_row for plan in self.by_actions.values()])
        self._plans: list[tuple[tuple[int, ...], ...]] = [
            tuple([plan.actions for plan in self.by_actions.values() if plan.lowest_row <= row])
            for row in range(self._free_row + 1)
        ]

    def plans(self, row: int) -> tuple[tuple[int, ...], ...]:
        return self._plans[min(row, self._free_row)]


class Board:
    def __init__(self, ruleset: Ruleset, players: int) -> None:
        setup = ruleset.setup(players)
        self.ruleset = ruleset
        self.players = players
        self.width: int = ruleset.board.width
        self.rows: int = ruleset.rows(players)
        self.strips: int = setup.strips
        self.strip_size: int = self.width * ruleset.board.strip_rows
        self.stations_per_part: int = ruleset.board.stations_per_part
        self.houses_per_strip: int = setup.houses_per_strip
        self.max_beach: int = setup.max_beach
        # The first cell of the beach, of the row behind it, of the rows where nothing is bought, and outside.
        self.beach: int = self.width * ruleset.board.sea_rows
        self.inland: int = self.beach + self.width
        self.no_buying: int = self.width * (self.rows - ruleset.no_buy_rows)
        self.outside: int = self.width * self.rows
        self.station_value: int = ruleset.station_value
        self.bonus: int = ruleset.bonus
        self.max_turns: int = ruleset.max_turns
        # Each indexed by whether the house is premium.
        self.insurance: list[int] = [ruleset.insurance.plain, ruleset.insurance.premium]
        self.renewal: list[int] = [ruleset.renewal.plain, ruleset.renewal.premium]
        self.house_value: list[int] = [ruleset.house_value.plain, ruleset.house_value.premium]
        self.cells = [Cell(column, row) for row in range(self.rows + 1) for column in range(self.width)]
        self.numbers: dict[object, int] = {cell: number for number, cell in enumerate(self.cells)}
        self.cards = {card.id: CardTable(card) for card in ruleset.deck}
        self.neighbours: list[list[int]] = [self._steps(east, north) for east, north in DIRECTIONS.values()]
        self._reach: dict[int, list[bool]] = {}

    def named(self, numbers: tuple[int, ...]) -> tuple[Any, ...]:
        """These cells as `Cell`s."""
        cells: list[Any] = self.cells  # compiled code would unpack and check each `Cell`
        return tuple([cells[number] for number in numbers])

    def move_stone(self, squares: list[int], stone: int, move: Move, path: list[int]) -> int:
        """The movement rule: one move, with its slide. Adds the cells entered to `path`; gives its end."""
        if stone < move.depth * self.width:
            return stone  # an earlier slide has left no room to the south, so the move is dropped
        ahead = self.neighbours[move.way]
        steps = move.steps
        while stone < self.outside:
            stone = ahead[stone]
            path.append(stone)
            steps -= 1
            # Past its last step the stone slides, but in a row full of insured houses only once around.
            if steps <= 0 and (not squares[stone] & INSURED or (move.east != 0 and steps == -self.width)):
                break
        return stone

    def reach(self, stone: int) -> list[bool]:
        """For each cell, whether some legal order of some card carries the stone into it, ignoring slides."""
        reach = self._reach.get(stone)
        if reach is None:
            column = stone % self.width
            if column == 0:
                reach = self._reach_from_west_edge(stone // self.width)
            else:
                # The board is a cylinder, so every column has the same reach, turned.
                turned = self.reach(stone - column)
                reach = []
                for first in range(0, self.outside, self.width):
                    seam = first + self.width - column
                    reach += turned[seam : first + self.width] + turned[first:seam]
            self._reach[stone] = reach
        return reach

    def _steps(self, east: int, north: int) -> list[int]:
        """For each cell, the next one in this direction. A stone that is outside stays where it is."""
        width = self.width
        inside = [cell - cell % width + (cell + east) % width + north * width for cell in range(self.outside)]
        return inside + list(range(self.outside, self.outside + width))

    def _reach_from_west_edge(self, row: int) -> list[bool]:
        entered: list[int] = []
        empty = [0] * len(self.cells)
        for card in self.cards.values():
            self._try_moves(empty, row * self.width, [move for move in card.moves if move.steps], 3, entered)
        reach = [False] * len(self.cells)
        for cell in entered:
            reach[cell] = True
        return reach[: self.outside]

    def _try_moves(
        self, empty: list[int], stone: int, moves: list[Move], left: int, entered: list[int]
    ) -> None:
        """Adds the cells that any legal order of up to `left` of the moves enters."""
        for move in moves:
            end = self.move_stone(empty, stone, move, entered)
            if left > 1 and stone >= move.depth * self.width:
                self._try_moves(
                    empty, end, [other for other in moves if other is not move], left - 1, entered
                )


@lru_cache(maxsize=16)
def board_for(ruleset: Ruleset, players: int) -> Board:
    return Board(ruleset, players)
