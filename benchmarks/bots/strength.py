"""How strong and how quick a bot is: one seat against a table of another bot.

Each deal is played once from every seat, and the 95% interval treats a deal as one observation. An even match
gives 50%. The shares are the same on any machine; the times are CPU time in this process.
"""

import runpy
from statistics import fmean
from time import process_time

from benchmarks.measuring import ROOT
from windcity_arena import Game
from windcity_arena.base import PARTS, parts_won
from windcity_arena.builtin import windcity_bots
from windcity_arena.game import bot_seed
from windcity_arena.lab.balance import share
from windcity_arena.sdk import create

# The bot, its options, the rival, the seats and the games.
BUILT_IN = [
    *[("greedy", {}, "random", seats, 400) for seats in (2, 4)],
    ("search", {"rollouts": 20}, "greedy", 2, 400),
    *[("search", {}, "greedy", seats, 400) for seats in (2, 4)],
    ("expert", {}, "greedy", 2, 400),
    *[("expert", {}, "search", seats, 400 if seats == 2 else 240) for seats in (2, 3, 4, 5)],
]


def play(game, bots):
    """Plays a game to its end in this process. Returns, by seat, the CPU time of each decision."""
    times = [[] for _ in bots]
    while decision := game.decision:
        started = process_time()
        answer = getattr(bots[decision.seat], decision.kind)(game.view(decision.seat), decision.options)
        times[decision.seat].append(process_time() - started)
        game.apply(answer or ())
    return times


def points(game, seat):
    return parts_won(game.result.places, seat, None) / PARTS


def against_a_table(bot, options, rival, seats, games, seeds):
    shares, turns, times = [], [], []
    for deal in range(max(games // seats, 2)):
        seed, won = f"{seeds}-{deal}", []
        for seat in range(seats):
            table = [(bot, options) if at == seat else (windcity_bots()[rival], {}) for at in range(seats)]
            bots = [create(kind, bot_seed(seed, at), given) for at, (kind, given) in enumerate(table)]
            times += play(game := Game(seats, seed), bots)[seat]
            won.append(points(game, seat))
            turns.append(game.turn)
        shares.append(fmean(won))
    taken = share(shares)
    return {
        "Against": f"{seats - 1} {rival}",
        "Games": len(turns),
        "Points": f"{taken.value:.1%}",
        "95% interval": f"{taken.low:.1%} to {taken.high:.1%}",
        "Turns": f"{fmean(turns):.0f}",
        "ms a decision": f"{fmean(times) * 1000:.2f}",
        "Slowest, ms": f"{max(times) * 1000:.1f}",
        "ms a game": f"{sum(times) / len(turns) * 1000:.0f}",
    }


def built_in(size):
    for name, options, rival, seats, games in size.rows(BUILT_IN, 3):
        title = ", ".join([name, *(f"{key} {value}" for key, value in options.items())])
        bot = windcity_bots()[name]
        yield {"Bot": title} | against_a_table(bot, options, rival, seats, size(games, 4), "strength")


def breeze(size):
    trained = runpy.run_path(str(ROOT / "bots/breeze/bot.py"))["Breeze"]

    class Untrained(trained):
        def __init__(self):
            super().__init__()
            self.weights = {kind: [0] * len(row) for kind, row in self.weights.items()}

    for bot, rival in ((Untrained, "random"), (trained, "random"), (trained, "greedy")):
        for seats in size.rows([2, 4]):
            yield {"Bot": bot.__name__} | against_a_table(bot, {}, rival, seats, size(200, 4), "breeze")
