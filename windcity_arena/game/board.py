"""The tables for one ruleset and number of players. Inside the engine a cell is `row * width + column`."""

from functools import lru_cache

from windcity_arena.game.cards import CardTable, Move
from windcity_arena.game.ruleset import DIRECTIONS, Ruleset
from windcity_arena.game.values import Cell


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

    def named(self, numbers: tuple[int, ...]) -> tuple[Cell, ...]:
        cells = self.cells
        return tuple([cells[number] for number in numbers])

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
        legs: set[tuple[int, int, int, int, int]] = set()
        for card in self.cards.values():
            self._add_legs(legs, 0, row, [move for move in card.moves if move.steps], 3)
        reach = [False] * self.outside
        for column, start, east, north, steps in legs:
            for step in range(1, steps + 1):
                if start + north * step < self.rows:
                    reach[(start + north * step) * self.width + (column + east * step) % self.width] = True
        return reach

    def _add_legs(
        self, legs: set[tuple[int, int, int, int, int]], column: int, row: int, moves: list[Move], left: int
    ) -> None:
        for move in moves:
            end_row = row + move.north * move.steps
            if end_row >= 0:
                legs.add((column, row, move.east, move.north, move.steps))
                if left > 1 and end_row < self.rows:
                    end_column = (column + move.east * move.steps) % self.width
                    rest = [other for other in moves if other is not move]
                    self._add_legs(legs, end_column, end_row, rest, left - 1)


@lru_cache(maxsize=16)
def board_for(ruleset: Ruleset, players: int) -> Board:
    return Board(ruleset, players)
