"""The share of the points that bots/breeze takes, beside the same bot with zero weights."""

import argparse
import runpy
import statistics
from pathlib import Path

from windcity_arena import Game
from windcity_arena.builtin import windcity_bots
from windcity_arena.game import bot_seed
from windcity_arena.sdk import create

Breeze = runpy.run_path(str(Path(__file__).parents[1] / "bots" / "breeze" / "bot.py"))["Breeze"]


class Untrained(Breeze):
    def __init__(self):
        super().__init__()
        self.weights = {kind: [0] * len(row) for kind, row in self.weights.items()}


def points(bot, rival, players, seed, seat):
    game = Game(players, seed)
    bots = [create(bot if n == seat else rival, bot_seed(seed, n), {}) for n in range(players)]
    while game.decision is not None:
        kind, asked, options = game.decision
        game.apply(getattr(bots[asked], kind)(game.view(asked), options))
    places = game.result.places
    behind, level = sum(place > places[seat] for place in places), places.count(places[seat]) - 1
    return (behind + level / 2) / (players - 1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200, help="for each figure")
    games = parser.parse_args().games
    for bot, rival in ((Untrained, "random"), (Breeze, "random"), (Breeze, "greedy")):
        for players in (2, 4):
            deals = [
                statistics.mean(
                    points(bot, windcity_bots()[rival], players, f"breeze-{deal}", seat)
                    for seat in range(players)
                )
                for deal in range(games // players)
            ]
            share, margin = statistics.mean(deals), 1.96 * statistics.stdev(deals) / len(deals) ** 0.5
            print(f"{bot.__name__} against {rival}, {players} seats: {share:.1%} ± {margin:.1%}")
