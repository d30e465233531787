"""The CPU time of rating a large field, compared with release 1.0.0 from the git history."""

import json
import random
import subprocess
import sys
import time
from dataclasses import astuple

from benchmarks.made_up.tournaments import Games, true_ratings
from benchmarks.measuring import ROOT, Ratio
from windcity_arena.base import GameRecord, Slot
from windcity_arena.results import rate
from windcity_arena.tournament import Fixture

RELEASE = "1ca11c1"
RATE_BY_RELEASE = """
import json, sys, time
from windcity_arena.results.ratings import rate
from windcity_arena.results.records import GameRecord, Slot
names, rows = json.load(sys.stdin)
scores, faults = (0,) * 4, (None,) * 4
games = [GameRecord(Slot(*at), (*bots,), scores, (*places,), faults, "", 0) for at, bots, places in rows]
start = time.process_time()
rate(names, games)
print(time.process_time() - start)
"""


def ten_random_rounds(bots: int, seats: int, deals: int) -> tuple[list[str], list[GameRecord]]:
    rng = random.Random(0)
    truth = true_ratings(rng, bots, 150)
    play, games = Games(rng, truth).play, []
    for round_ in range(10):
        order = rng.sample(list(truth), bots)
        for first in range(0, bots, seats):
            table = order[first : first + seats]
            for deal, turn in ((deal, turn) for deal in range(deals) for turn in range(seats)):
                games.append(
                    play(Fixture(0, Slot(round_, first, deal, turn), (*table[turn:], *table[:turn]), ""))
                )
    return list(truth), games


def ratings(size):
    names, games = ten_random_rounds(4 * size(500, 10), 4, 1)
    start = time.process_time()
    rate(names, games)
    seconds, measure = time.process_time() - start, f"Rating {len(names):,} bots"
    archive = subprocess.run(["git", "archive", RELEASE, "windcity_arena"], cwd=ROOT, capture_output=True)
    if archive.returncode:  # a shallow clone, or no clone at all
        yield Ratio(measure, seconds, unit="s")
        return
    subprocess.run(["tar", "-x"], input=archive.stdout, check=True)
    given = json.dumps([names, [(astuple(game.slot), game.bots, game.places) for game in games]])
    theirs = float(subprocess.check_output([sys.executable, "-c", RATE_BY_RELEASE], input=given, text=True))
    yield Ratio(measure, seconds, "Release 1.0.0", theirs, "s")
