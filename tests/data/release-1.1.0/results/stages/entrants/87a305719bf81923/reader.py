"""Uses the names that the docs give to a bot."""

from windcity_arena import Action, Bot, Card, Cell, Decision, Game, House, IllegalMove, Preview, Result, Ruleset, View, hookimpl, load_ruleset
from windcity_arena.builtin import Expert, Greedy, RandomBot, Search
from windcity_arena.builtin.valuation import Company, draw_values, option_values, value
from windcity_arena.rl import Encoding, PolicyBot, as_bot


class Reader(Bot):
    def plan(self, view, options):
        if view.turn <= 2:
            values = option_values(view, "plan", options, self.rng, company=Company(favourite=view.seat))
            print(value(view)[view.seat] > 0.5)
            return max(zip(values, options))[1]
        game = view.sample(self.rng)
        game.play_out(self.rng, turns=1)
        return options[(game.scores[view.seat] + len(view.cards_left) + sum(view.all_money)) % len(options)]

    def order(self, view, options):
        return max(options, key=lambda order: view.preview(order).bonus)


@hookimpl
def windcity_bots():
    return {"reader": Reader}
