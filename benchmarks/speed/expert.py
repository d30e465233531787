"""The CPU time of `expert`'s decisions against `greedy`. Use `--against` to compare two releases."""

import json
from random import Random
from statistics import fmean
from time import process_time
from zlib import crc32

from benchmarks.measuring import Ratio
from windcity_arena import Game
from windcity_arena.builtin import Expert, Greedy


def play(seats, seed):
    """The time of each decision of the expert, and the game's log."""
    game, times = Game(seats, str(seed), "contest"), []
    bots = [Expert() if seat == seed % seats else Greedy() for seat in range(seats)]
    for seat, bot in enumerate(bots):
        bot.rng = Random(f"{seed}/{seat}")
    while decision := game.decision:
        bot, view, started = bots[decision.seat], game.view(decision.seat), process_time()
        answer = getattr(bot, decision.kind)(view, decision.options)
        if isinstance(bot, Expert):
            times.append(process_time() - started)
        game.apply(answer or ())
    return times, game.events


def decisions(size):
    logs = []
    for seats in size.rows([2, 4]):
        play(seats, 0)  # loads the net and fills the caches
        games = [play(seats, seed) for seed in range(size(40, 1))]
        logs += [log for _, log in games]
        mean = fmean(time for times, _ in games for time in times)
        yield Ratio(f"A decision at {seats} seats under `contest`", 1000 * mean, unit="ms")
    yield Ratio("A checksum of the games, which no release may change", crc32(json.dumps(logs).encode()))
