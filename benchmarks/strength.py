"""How strong and how quick the built-in bots are: one seat against a table of another bot.

Usage: python benchmarks/strength.py [GAMES_PER_ROW] [ROW...]

A row is BOT,RIVAL,SEATS,RULESET, such as expert,search,2,contest. Each deal is played once from every seat,
and the 95% interval treats a deal as one observation. An even match gives 50%. The shares are the same on any
machine; the times are CPU time in this process.
"""

import sys
from statistics import fmean
from time import process_time

from windcity_arena import Bot, Game
from windcity_arena.base import PARTS, parts_won
from windcity_arena.builtin import windcity_bots
from windcity_arena.game import bot_seed
from windcity_arena.game import game as engine
from windcity_arena.lab.balance import share
from windcity_arena.sdk import create

ROWS = [
    *[f"greedy,random,{players},classic" for players in (2, 4)],
    "search:20,greedy,2,classic",
    *[f"search,greedy,{players},classic" for players in (2, 3, 4, 5)],
    *[f"expert,search,{players},classic" for players in (2, 4)],
    *[f"expert,search,{players},contest" for players in (2, 3, 4, 5)],
]


def make(bot: str, seed: int) -> Bot:
    """`search:20` is `search` with 20 rollouts."""
    name, _, rollouts = bot.partition(":")
    return create(windcity_bots()[name], seed, {"rollouts": int(rollouts)} if rollouts else {})


def play(names: list[str], seat: int, seed: str, ruleset: str, times: list[float]) -> Game:
    """Plays one game, and adds the time of each of that seat's decisions to `times`."""
    bots = [make(name, bot_seed(seed, at)) for at, name in enumerate(names)]
    game = Game(len(names), seed, ruleset)
    while decision := game.decision:
        started = process_time()
        answer = getattr(bots[decision.seat], decision.kind)(game.view(decision.seat), decision.options)
        if decision.seat == seat:
            times.append(process_time() - started)
        game.apply(answer)
    return game


def row(bot: str, rival: str, players: int, ruleset: str, games: int) -> list[str]:
    shares, turns, times = [], [], []
    for deal in range(max(games // players, 2)):
        won = []
        for seat in range(players):
            names = [bot if at == seat else rival for at in range(players)]
            game = play(names, seat, f"strength-{deal}", ruleset, times)
            won.append(parts_won(game.result.places, seat, None) / PARTS)
            turns.append(game.turn)
        shares.append(fmean(won))
    points = share(shares)
    return [
        bot,
        f"{players - 1} {rival}",
        ruleset,
        str(len(turns)),
        f"{points.value:.1%}",
        f"{points.low:.1%} to {points.high:.1%}",
        f"{fmean(turns):.0f}",
        f"{fmean(times) * 1000:.2f}",
        f"{max(times) * 1000:.1f}",
        f"{sum(times) / len(turns) * 1000:.0f}",
    ]


def main() -> None:
    games = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    print(f"The engine is {'plain Python' if engine.__file__.endswith('.py') else 'compiled'}.\n")
    heads = ["Bot", "Against", "Ruleset", "Games", "Points", "95% interval", "Turns"]
    heads += ["ms a decision", "Slowest, ms", "ms a game"]
    print("|", " | ".join(heads), "|")
    print("|---" * len(heads) + "|")
    for bot, rival, players, ruleset in (each.split(",") for each in sys.argv[2:] or ROWS):
        print("|", " | ".join(row(bot, rival, int(players), ruleset, games)), "|", flush=True)


if __name__ == "__main__":
    main()
