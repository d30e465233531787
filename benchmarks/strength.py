"""How strong and how quick the built-in bots are: one seat against a table of another bot.

Usage: python benchmarks/strength.py [GAMES_PER_ROW]

Each deal is played once from every seat, and the 95% interval treats a deal as one observation. An even
match gives 50%. The shares are the same on any machine; the times are CPU time in this process.
"""

import sys
from collections import Counter
from statistics import fmean, stdev
from time import process_time

from windcity_arena import Game
from windcity_arena.builtin import windcity_bots
from windcity_arena.game import game as engine
from windcity_arena.game.chance import bot_seed
from windcity_arena.sdk.bot import create

ROWS = [
    ("greedy", {}, "random", 2),
    ("greedy", {}, "random", 4),
    ("greedy", {}, "greedy", 2),
    ("greedy", {}, "greedy", 4),
    ("search", {"rollouts": 20}, "greedy", 2),
    *[("search", {}, "greedy", players) for players in (2, 3, 4, 5)],
]


def play(bot: str, options: dict, rival: str, players: int, seat: int, seed: str, times: list[float]) -> Game:
    """Plays one game, and adds the time of each of `bot`'s decisions to `times`."""
    classes = windcity_bots()
    bots = [create(classes[rival], bot_seed(seed, other), {}) for other in range(players)]
    bots[seat] = create(classes[bot], bot_seed(seed, seat), options)
    game = Game(players, seed)
    while decision := game.decision:
        started = process_time()
        answer = getattr(bots[decision.seat], decision.kind)(game.view(decision.seat), decision.options)
        if decision.seat == seat:
            times.append(process_time() - started)
        game.apply(answer)
    return game


def points(places: list[int], seat: int) -> float:
    behind = sum(place > places[seat] for place in places)
    level = places.count(places[seat]) - 1
    return (behind + level / 2) / (len(places) - 1)


def row(bot: str, options: dict, rival: str, players: int, games: int) -> list[str]:
    shares, turns, times = [], [], []
    ends: Counter[str] = Counter()
    for deal in range(max(games // players, 2)):
        won = []
        for seat in range(players):
            game = play(bot, options, rival, players, seat, f"strength-{deal}", times)
            won.append(points(game.result.places, seat))
            turns.append(game.turn)
            ends[game.result.end] += 1
        shares.append(fmean(won))
    share = fmean(shares)
    # Where no deal differs from another, the rule of three bounds how often one could.
    margin = 1.96 * stdev(shares) / len(shares) ** 0.5 or 3 / len(shares) * max(share, 1 - share)
    return [
        bot + "".join(f", {name} {value}" for name, value in options.items()),
        f"{players - 1} {rival}",
        str(len(turns)),
        f"{share:.1%}",
        f"{max(share - margin, 0):.1%} to {min(share + margin, 1):.1%}",
        f"{fmean(turns):.1f}",
        str(ends["turn_limit"]),
        f"{fmean(times) * 1000:.2f}",
        f"{max(times) * 1000:.1f}",
        f"{sum(times) / len(turns) * 1000:.0f}",
    ]


def main() -> None:
    games = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    print(f"The engine is {'plain Python' if engine.__file__.endswith('.py') else 'compiled'}.\n")
    heads = ["Bot", "Against", "Games", "Points", "95% interval", "Turns", "At the turn limit"]
    heads += ["ms a decision", "Slowest, ms", "ms a game"]
    print("|", " | ".join(heads), "|")
    print("|---" * len(heads) + "|")
    for bot, options, rival, players in ROWS:
        print("|", " | ".join(row(bot, options, rival, players, games)), "|", flush=True)


if __name__ == "__main__":
    main()
