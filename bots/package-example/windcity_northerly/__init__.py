"""The arena finds this module through the entry point in `pyproject.toml`."""

from windcity_arena import Bot, hookimpl


class Northerly(Bot):
    """Hurries the storm north, around its own houses."""

    def plan(self, view, options):
        def merit(plan):
            price = view.card.price(plan)
            return price <= view.money, max(progress(view, order) for order in view.orders(plan)), -price

        return max(options, key=merit)

    def order(self, view, options):
        return max(options, key=lambda order: progress(view, order))


def progress(view, order):
    """Sparing its own houses comes first, then the row that the stone reaches."""
    move = view.preview(order)
    own_losses = sum(view.houses[cell].owner == view.seat for cell in move.lost)
    return -own_losses, (move.path[-1] if move.path else view.stone).row


@hookimpl
def windcity_bots():
    return {"northerly": Northerly}
