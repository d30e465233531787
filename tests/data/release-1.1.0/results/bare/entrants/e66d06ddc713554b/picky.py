from windcity_arena.builtin import Greedy


class Picky(Greedy):
    """As greedy, but for a random plan now and then."""

    def __init__(self, whim=0.3):
        self.whim = whim

    def plan(self, view, options):
        return self.rng.choice(options) if self.rng.random() < self.whim else super().plan(view, options)
