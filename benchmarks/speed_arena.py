"""The referee, the workers and the command, beside what the same work costs with nothing in it."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from speed_engine import Row

from windcity_arena import load_results
from windcity_arena.builtin import random_bot
from windcity_arena.execution.cores import allowed_cores

WINDCITY = str(Path(sys.executable).with_name("windcity"))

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


def timed(*command: object, cores: int | None = None) -> tuple[float, str]:
    """Wall-clock seconds, and what it printed."""
    start = time.perf_counter()
    done = subprocess.run(
        list(map(str, command)),
        preexec_fn=cores and (lambda: os.sched_setaffinity(0, allowed_cores()[:cores])),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return time.perf_counter() - start, done.stdout


@contextlib.contextmanager
def tournament(games: int, *flags: object, bot: str = "random") -> Iterator[tuple[list[object], Path]]:
    """The command that plays four `random` bots in the sandbox, and the folder that it fills."""
    with tempfile.TemporaryDirectory() as scratch:
        config, out = Path(scratch, "bench.yaml"), Path(scratch, "out")
        Path(scratch, "entry.py").write_text(Path(random_bot.__file__).read_text())
        bots = [{"name": name, "bot": bot} for name in "abcd"]
        keys = {"bots": bots, "deals": games // 4, "seed": "bench" * 4, "isolation": "sandbox"}
        config.write_text(json.dumps(keys))
        yield [WINDCITY, "run", config, "--out", out, *flags], out


def seconds_a_game(games: int, workers: int, cores: int, bot: str = "random") -> tuple[float, float]:
    """Of a whole `windcity run`, start-up included; and the decisions in a game."""
    with tournament(games, "--no-report", "--workers", workers, bot=bot) as (command, out):
        seconds, _ = timed(*command, cores=cores)
        return seconds / games, sum(bot.decisions for bot in load_results(out).times().values()) / games


def one_game() -> Iterator[Row]:
    rates = []
    for what, cores, bot in (
        ("One sandboxed game on one worker", 2, "random"),
        ("The same, both held to one core", 1, "random"),
        ("The same on one core, with the bot as a file", 1, "entry.py"),
    ):
        ours, bare = [], []
        for _ in range(3):
            seconds, decisions = seconds_a_game(600, 1, cores, bot)
            ours.append(1000 * seconds)
            bare.append(
                1000 * float(timed(sys.executable, "-c", BARE, round(decisions), 600, cores=cores)[1])
            )
        yield what, median(ours), f"4 bare forks and {decisions:.0f} JSON round trips", median(bare), "ms"
        rates.append(1000 * decisions / median(ours))
    pelita = float(timed(sys.executable, "-c", PELITA, cores=2)[1])
    yield "Refereed decisions a second on one worker", rates[0], "pelita", pelita, ""


def two_workers() -> Iterator[Row]:
    pairs = [[1 / seconds_a_game(1000, workers, workers)[0] for workers in (2, 1)] for _ in range(3)]
    two, one = map(median, zip(*pairs, strict=True))
    yield "Games a second, two workers on two cores", two, "One worker on one core", one, ""


def start_up() -> Iterator[Row]:
    commands = [WINDCITY, "--help"], [sys.executable, "-c", "import click"]
    pairs = [[1000 * timed(*command)[0] for command in commands] for _ in range(30)]
    ours, theirs = map(median, zip(*pairs, strict=True))
    yield "`windcity --help`", ours, '`python -c "import click"`', theirs, "ms"
