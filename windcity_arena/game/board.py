"""The tables for one ruleset and number of players. Inside the engine a cell is `row * width + column`."""

from functools import lru_cache
from typing import Any, Final

from windcity_arena.game.cards import CardTable, Move
from windcity_arena.game.ruleset import DIRECTIONS, Ruleset
from windcity_arena.game.values import Cell

# A square says what stands on a cell. It is the sum of these and, for a house, its owner's seat.
OWNER: Final = 7
HOUSE: Final = 8
DUPLEX: Final = 16
INSURED: Final = 32
STATION: Final = 64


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
