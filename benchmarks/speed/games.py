"""The referee and the workers, compared with what the same work costs with nothing in it."""

import inspect
import shutil
import sys
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.measuring import (
    Ratio,
    alternating,
    cost,
    installed,
    windcity,
    write_config,
)
from windcity_arena import load_results
from windcity_arena.builtin import RandomBot

# In an interpreter of its own, since a fork costs more the more has been imported.
BARE = """
import json, os, sys, time

def game(trips):
    seats = []
    for _ in range(4):
        (hear, ask), (listen, answer) = os.pipe(), os.pipe()
        if not (pid := os.fork()):
            while True:
                os.write(answer, json.dumps({"answer": json.loads(os.read(hear, 4096))[1][0]}).encode())
        os.close(hear), os.close(answer)
        seats.append((pid, ask, listen))
    for trip in range(trips):
        _, ask, listen = seats[trip % 4]
        os.write(ask, json.dumps(["plan", [[1], [2], [1, 2]], 11.0]).encode())
        json.loads(os.read(listen, 4096))
    for pid, ask, listen in seats:
        os.kill(pid, 9), os.waitpid(pid, 0), os.close(ask), os.close(listen)

games, start = int(sys.argv[2]), time.perf_counter()
for _ in range(games):
    game(int(sys.argv[1]))
print((time.perf_counter() - start) / games)
"""
PELITA = """
import subprocess, time
from pelita import game, maze_generator
from pelita.player import RandomPlayers

quiet = {"print_result": False, "store_output": subprocess.DEVNULL}
decisions, start = 0, time.perf_counter()
for seed in range(3):
    maze, teams = maze_generator.generate_maze(rng=seed), [RandomPlayers.__file__] * 2
    end = game.run_game(teams, layout_dict=maze, rng=seed, **quiet)
    assert not any(end["fatal_errors"]), end["fatal_errors"]
    decisions += 4 * (end["round"] - 1) + end["turn"] + 1
print(decisions / (time.perf_counter() - start))
"""


def sandboxed(games, workers, cores, bot="random"):
    """The cost of a whole `windcity run` of four bots, start-up included. It leaves its results in `out`."""
    shutil.rmtree("out", ignore_errors=True)
    config = write_config(games, 4, bot, isolation="sandbox", store="files")
    return windcity("run", config, "--out", "out", "--workers", workers, cores=cores)


def one_game(size):
    Path("entry.py").write_text(inspect.getsource(inspect.getmodule(RandomBot)))
    games = 4 * size(150, 2)
    rows = [
        ("One sandboxed game on one worker", 2, "random"),
        ("One sandboxed game on one core", 1, "random"),
        ("One sandboxed game on one core, with the bot as a file", 1, "entry.py"),
    ]
    for what, cores, bot in size.rows(rows):
        runs, bare = [], []
        for _ in range(size(3, 1)):
            runs.append(sandboxed(games, 1, cores, bot))
            decisions = sum(times.decisions for times in load_results("out").times().values()) / games
            bare.append(float(cost(sys.executable, "-c", BARE, round(decisions), games, cores=cores).output))
        seconds = median(run.seconds for run in runs) / games
        peer = f"4 bare forks and {decisions:.0f} JSON round trips"
        yield Ratio(what, 1000 * seconds, peer, 1000 * median(bare), "ms")
        yield Ratio(f"{what}: CPU time", 1000 * median(run.cpu for run in runs) / games, unit="ms")
        if cores == 2:
            pelita = (
                ("pelita", float(cost(sys.executable, "-c", PELITA, cores=2).output))
                if installed("pelita")
                else ()
            )
            yield Ratio("Refereed decisions a second on one worker", decisions / seconds, *pelita)


def two_workers(size):
    games = 4 * size(250, 2)

    def rate(workers):
        return games / sandboxed(games, workers, cores=workers).seconds

    two, one = alternating(size(3, 1), partial(rate, 2), partial(rate, 1))
    yield Ratio("Games a second, two workers on two cores", two, "One worker on one core", one)
