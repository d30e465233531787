from windcity_arena import Bot


class Mine(Bot):
    """A bot of its own that has a built-in bot's name."""

    def plan(self, view, options):
        return options[-1]
