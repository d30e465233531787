"""Where the deck can send the stone."""

from collections import Counter
from functools import lru_cache
from itertools import permutations
from math import gcd

from windcity_arena import Cell, Ruleset

_WAYS = {"north": (0, 1), "south": (0, -1), "east": (1, 0), "west": (-1, 0)}


class Danger:
    def __init__(self, ruleset: Ruleset) -> None:
        width = self._width = self.stride = ruleset.board.width
        # Without slides, the stone stops only in columns that are a multiple of `stride` apart.
        self._deck_size = len(ruleset.deck)
        self._cards: Counter[tuple[int, int]] = Counter()  # by a cell's offset from the stone
        for card in ruleset.deck:
            moves = [(*_WAYS[action.do], action.steps) for action in card.actions if action.steps]
            # A leg is where a move starts, and the move.
            legs = [(0, 0, move) for move in moves]
            legs += [(east * far, north * far, move) for (east, north, far), move in permutations(moves, 2)]
            self._cards.update(
                {
                    ((column + east * step) % width, row + north * step)
                    for column, row, (east, north, steps) in legs
                    for step in range(1, steps + 1)
                }
            )
            self.stride = gcd(self.stride, *[steps for east, _, steps in moves if east])

    def threat(self, stone: Cell, cell: Cell) -> float:
        """The share of the cards that can carry the stone into `cell` in one or two moves."""
        return self._cards[(cell.column - stone.column) % self._width, cell.row - stone.row] / self._deck_size

    def sheltered(self, stone: Cell, cell: Cell) -> bool:
        """Whether only a slide can stop the stone in this column, so that it seldom moves along it."""
        return (cell.column - stone.column) % self.stride != 0


@lru_cache(maxsize=4)
def danger_of(ruleset: Ruleset) -> Danger:
    return Danger(ruleset)
