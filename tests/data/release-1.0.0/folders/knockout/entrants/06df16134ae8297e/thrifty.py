from windcity_arena import Bot, hookimpl


class Thrifty(Bot):
    """Always picks the cheapest plan."""

    def plan(self, view, options):
        return min(options, key=view.card.price)


@hookimpl
def windcity_bots():
    return {"thrifty": Thrifty}
