"""A bot that looks no further than its own move."""

from collections.abc import Sequence

from windcity_arena import Bot, Cell, View
from windcity_arena.builtin.danger import danger_of
from windcity_arena.builtin.routes import Actions, Route, routes

SAVED = 0.5
"""How much of a threatened house insurance really saves: the mover may not come, and the next one may."""


class Greedy(Bot):
    """Takes what pays best this turn, and insures a house when the risk is worth the price."""

    def start(self, view: View, options: Sequence[Cell]) -> Cell:
        """Below the nearest station, since this seat also moves first."""
        stations = view.stations
        return min(options, key=lambda cell: _columns_apart(view, cell, stations[0]) if stations else 0)

    def place(self, view: View, options: Sequence[Cell]) -> Cell:
        """Far north in its strip, in a sheltered column, and not where one sweep would take two."""
        board, danger, stone = view.ruleset.board, danger_of(view.ruleset), _stone(view)
        own = _own_houses(view)
        # A beach house counts double, but with more than one rival it seldom lasts.
        beach = 10 if view.players == 2 else -5

        def merit(cell: Cell) -> float:
            inland = cell.row - board.sea_rows
            beside = [home for home in own if home.row == cell.row and _columns_apart(view, home, cell) <= 3]
            merit = inland % board.strip_rows if inland else beach
            return merit + 2 * danger.sheltered(stone, cell) - len(beside) + self.rng.random()

        return max(options, key=merit)

    def plan(self, view: View, options: Sequence[Actions]) -> Actions:
        return self._choose(view, routes(view, options, self.rng)).plan

    def order(self, view: View, options: Sequence[Actions]) -> Actions:
        assert view.plan is not None
        return self._choose(view, routes(view, [view.plan], self.rng)).order

    def renew(self, view: View, options: Sequence[Cell]) -> list[Cell]:
        """The houses in its own way, then those at risk from where it will leave the stone."""
        assert view.card is not None
        assert view.plan is not None
        path = routes(view, [view.plan], self.rng)[0].move.path
        savings = _savings(view, path[-1] if path else _stone(view))
        for cell in options:
            if cell in path:
                savings[cell] = view.ruleset.house_value.of(view.houses[cell])
        prices = {cell: view.ruleset.renewal.of(view.houses[cell]) for cell in options}
        return _bargains(prices, savings, view.money - view.card.price(view.plan))

    def insure(self, view: View, options: Sequence[Cell]) -> list[Cell]:
        prices = {cell: view.ruleset.insurance.of(view.houses[cell]) for cell in options}
        kept_for_plans = view.ruleset.start_money // 4
        return _bargains(prices, _savings(view, _stone(view)), view.money - kept_for_plans)

    def build(self, view: View, options: Sequence[Cell]) -> Cell:
        """On the safest house that gains by it: a beach house is premium already."""
        houses, danger, stone = view.houses, danger_of(view.ruleset), _stone(view)
        return max(
            options, key=lambda cell: (not houses[cell].premium, -danger.threat(stone, cell), cell.row)
        )

    def _choose(self, view: View, ranked: list[Route]) -> Route:
        return ranked[0]


def _savings(view: View, stone: Cell) -> dict[Cell, float]:
    """For each of the seat's houses, the loss that insuring it can be expected to prevent."""
    danger, houses = danger_of(view.ruleset), view.houses
    rivals = view.players - len(view.bankrupt) - 1
    threats = {cell: danger.threat(stone, cell) for cell in _own_houses(view)}
    exposure = 0.0
    for threat in threats.values():  # not `sum`, whose rounding differs between versions of Python
        exposure += threat
    # A mover who finds one house insured turns to another: with few rivals, to one of the same seat's.
    return {
        cell: SAVED * threat * view.ruleset.house_value.of(houses[cell]) / (1 + (exposure - threat) / rivals)
        for cell, threat in threats.items()
    }


def _bargains(prices: dict[Cell, int], savings: dict[Cell, float], budget: int) -> list[Cell]:
    """The houses that save more than they cost, the best first, as far as the budget goes."""
    chosen = []
    for cell in sorted(prices, key=lambda cell: prices[cell] - savings[cell]):
        if prices[cell] < savings[cell] and prices[cell] <= max(budget, 0):
            budget -= prices[cell]
            chosen.append(cell)
    return chosen


def _own_houses(view: View) -> list[Cell]:
    seat = view.seat
    return [cell for cell, house in view.houses.items() if house.owner == seat]


def _stone(view: View) -> Cell:
    assert view.stone is not None
    return view.stone


def _columns_apart(view: View, one: Cell, other: Cell) -> int:
    apart = abs(one.column - other.column)
    return min(apart, view.ruleset.board.width - apart)
