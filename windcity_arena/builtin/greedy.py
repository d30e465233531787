"""A bot that looks no further than its own move."""

from collections.abc import Sequence

from windcity_arena import Bot, Cell, View

Actions = tuple[int, ...]


class Greedy(Bot):
    """Takes what pays best this turn, and insures the houses most at risk."""

    def place(self, view: View, options: Sequence[Cell]) -> Cell:
        beach = view.ruleset.board.sea_rows
        return max(options, key=lambda cell: (cell.row == beach, cell.row, self.rng.random()))

    def plan(self, view: View, options: Sequence[Actions]) -> Actions:
        card = view.card
        assert card is not None

        def worth(plan: Actions) -> int:
            price = card.price(plan)
            best = max(self._worth(view, order) for order in view.orders(plan))
            return best - price - (1000 if price > view.money else 0)

        return max(options, key=worth)

    def order(self, view: View, options: Sequence[Actions]) -> Actions:
        return max(options, key=lambda order: self._worth(view, order))

    def _worth(self, view: View, order: Actions) -> int:
        move = view.preview(order)
        worth = move.bonus + len(move.stations) * view.ruleset.station_value
        for cell in move.lost:
            house = view.houses[cell]
            worth += view.ruleset.house_value.of(house) * (-1 if house.owner == view.seat else 1)
        return worth + (move.path[-1].row if move.path else 0)
