"""What each card allows, worked out once for a ruleset."""

from itertools import combinations, permutations

from windcity_arena.game.ruleset import DIRECTIONS, Card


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
