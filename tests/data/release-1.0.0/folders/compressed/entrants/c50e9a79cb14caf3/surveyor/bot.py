"""A bot in a folder: `bot.py`, with its own modules and data beside it. It is named after the folder."""

import json
from pathlib import Path

from utils import damage, features

from windcity_arena import Bot

# Found from this file, so that it works from any working folder.
WEIGHTS = json.loads(Path(__file__).with_name("weights.json").read_text(encoding="utf-8"))


class Surveyor(Bot):
    """Rates every plot by the weights in its data file, then steers the storm at its rivals."""

    def place(self, view, options):
        def rating(cell):
            return sum(WEIGHTS[name] * amount for name, amount in features(view, cell).items())

        best = max(map(rating, options))
        return self.rng.choice([cell for cell in options if rating(cell) == best])

    def plan(self, view, options):
        def merit(plan):
            price = view.card.price(plan)
            return price <= view.money, max(damage(view, order) for order in view.orders(plan)) - price

        return max(options, key=merit)

    def order(self, view, options):
        return max(options, key=lambda order: damage(view, order))
