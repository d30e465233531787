from windcity_arena import Bot


class Edge(Bot):
    """Builds in the east, and crashes against a rival that built only on the other side."""

    def place(self, view, options):
        return max(options)

    def plan(self, view, options):
        theirs = [line["cell"][0] for line in view.history if line["type"] == "place" and line["seat"] != view.seat]
        if all(column <= 3 for column in theirs):
            raise RuntimeError("nobody near")
        return self.rng.choice(options)
