from windcity_arena import Bot


class Forgetful(Bot):
    """Forgets to return its plan from turn 12 on, which shows what a forfeit looks like."""

    def plan(self, view, options):
        if view.turn < 12:
            return min(options, key=view.card.price)
        print("Turn", view.turn, "and out of ideas")
