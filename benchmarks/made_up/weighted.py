"""A cheap bot with weights, for the benchmarks of `compare` and `tune`."""

from windcity_arena import Bot


class Weighted(Bot):
    """Its defaults are sound. A subclass or the options set them otherwise."""

    def __init__(self, attack=1.0, care=1.0, thrift=1.0, north=1.0):
        self.attack, self.care, self.thrift, self.north = attack, care, thrift, north

    def place(self, view, options):
        beach = view.ruleset.board.sea_rows
        return max(
            options, key=lambda cell: 9 * (cell.row == beach) + self.north * cell.row + 2 * self.rng.random()
        )

    def plan(self, view, options):
        price = view.card.price
        affordable = [plan for plan in options if price(plan) <= view.money] or options
        return max(
            affordable, key=lambda plan: self.gain(view, view.orders(plan)[0]) - self.thrift * price(plan)
        )

    def order(self, view, options):
        return max(options, key=lambda order: self.gain(view, order))

    def gain(self, view, order):
        move = view.preview(order)
        total = move.bonus + len(move.stations) * view.ruleset.station_value
        for cell in move.lost:
            house = view.houses[cell]
            total += view.ruleset.house_value.of(house) * self.weight(view, house.owner)
        return total

    def weight(self, view, owner):
        """What a coin of this seat's loss is worth."""
        return -self.care if owner == view.seat else self.attack
