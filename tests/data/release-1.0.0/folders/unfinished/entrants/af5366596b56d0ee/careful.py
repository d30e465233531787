"""A file with one `Bot` subclass needs no hook. The bot is named after the file: `careful`."""

from windcity_arena import Bot

SAVINGS = 15  # never spent on insurance: a seat that cannot pay for its plan is bankrupt


class Careful(Bot):
    """Previews every move, and insures premium houses that stand right in the storm's way."""

    def plan(self, view, options):
        def profit(plan):
            return max(gain(view, order) for order in view.orders(plan)) - view.card.price(plan)

        affordable = [plan for plan in options if view.card.price(plan) <= view.money]
        return max(affordable, key=profit) if affordable else min(options, key=view.card.price)

    def order(self, view, options):
        # Rivals may have insured since the plan was made, so look again.
        return max(options, key=lambda order: gain(view, order))

    def insure(self, view, options):
        # The mover keeps what we pay, so insure little: only what is dear and hard to miss.
        money, chosen = view.money, []
        for cell in options:
            house = view.houses[cell]
            price = view.ruleset.insurance.of(house)
            in_the_way = cell.column == view.stone.column and abs(cell.row - view.stone.row) <= 2
            if house.premium and in_the_way and money - price >= SAVINGS:
                money -= price
                chosen.append(cell)
        return chosen


def gain(view, order):
    """What these moves would earn, plus the rivals' houses that they would wreck, less our own."""
    move = view.preview(order)
    total = move.bonus + len(move.stations) * view.ruleset.station_value
    for cell in move.lost:
        house = view.houses[cell]
        value = view.ruleset.house_value.of(house)
        total += -value if house.owner == view.seat else value
    return total
