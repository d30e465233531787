"""What a large run costs in disk, memory, auditing and resuming, and what a large field costs to rate."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path
from statistics import median
from typing import NamedTuple

from speed_engine import Row
from statistics_scale import seconds_to_rate, ten_random_rounds

from windcity_arena import load_results, run_tournament
from windcity_arena.game import recheck
from windcity_arena.tournament import Spectator

GAMES = 6_000
# It reports its own peak: the system would give the largest of the whole family.
_MEASURED = """
import atexit, re, sys, time
from windcity_arena.cli import main
peak = lambda: re.search("VmHWM:(.*)kB", open("/proc/self/status").read())[1]
atexit.register(lambda: print(time.process_time(), peak(), file=sys.stderr))
main()
"""
RELEASE = "1ca11c1"
_RATE_BY_RELEASE = """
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


class Cost(NamedTuple):
    seconds: float
    cpu: float
    """With that of its workers."""
    memory: int
    """The peak of the organiser's process, in bytes."""
    own_cpu: float
    """Of the organiser's process alone."""


def cost(*arguments: object) -> Cost:
    before, start = os.times(), time.perf_counter()
    command = [sys.executable, "-P", "-c", _MEASURED, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    seconds, after = time.perf_counter() - start, os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    *_, own_cpu, kilobytes = done.stderr.split()
    return Cost(seconds, cpu, int(kilobytes) * 1024, float(own_cpu))


def write_config(path: Path, games: int, seats: int, **keys: object) -> Path:
    bots = [{"name": name, "bot": "random"} for name in "abcde"[:seats]]
    plain = {"bots": bots, "deals": games // seats, "seed": "bench" * 4, "isolation": "none", "report": False}
    path.write_text(json.dumps(plain | {"store": "packed"} | keys))
    return path


def size(paths: Iterator[Path]) -> int:
    return sum(path.stat().st_size for path in paths if path.is_file())


class _Stopping(Spectator):
    """Stops a run at 99%, and notes how long it took to get there from its start."""

    def started(self, *arguments: object) -> None:
        self._start, self._done = time.process_time(), 0

    def game_done(self, played: bool) -> None:
        self._done += 1
        if self._done == GAMES * 99 // 100:
            self.seconds = time.process_time() - self._start
            raise KeyboardInterrupt


def _to_99_percent(config: Path, out: Path) -> float:
    with suppress(KeyboardInterrupt):
        run_tournament(config, out, workers=1, spectator=(spectator := _Stopping()))
    return spectator.seconds


def logs() -> Iterator[Row]:
    """Four `random` bots under the classic rules."""
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        config, out = write_config(home / "run.yaml", GAMES, 4), home / "out"
        _to_99_percent(config, out)
        resuming = median(_to_99_percent(config, out) for _ in range(3))
        results = run_tournament(config, out)
        plain = sum(len(results.store.data(game.slot)) for game in results.games) / GAMES
        yield "Bytes of a four-seat log, packed", size(out.glob("games/*")) / GAMES, "As a file", plain, ""
        yield "The same with its lines of times and CSV", size(out.rglob("*")) / GAMES, "As a file", plain, ""

        start = time.process_time()
        for game in results.games[:1000]:
            recheck(results.store.read(game.slot))
        closely = time.process_time() - start
        peer = "Refereeing it line by line"
        yield "Resuming at 99%, for each log", 1e6 * resuming / (GAMES * 0.99), peer, 1e3 * closely, "µs"

        small = write_config(home / "small.yaml", 4, 4)
        run_tournament(small, home / "small")
        idle = min((cost("verify", home / "small") for _ in range(3)), key=lambda each: each.cpu)
        one = min((cost("verify", out, "--workers", 1) for _ in range(2)), key=lambda each: each.cpu)
        yield "`verify`, CPU time for each log", 1e6 * (one.cpu - idle.cpu) / GAMES, peer, 1e3 * closely, "µs"


def large() -> Iterator[Row]:
    """Two `random` bots under the contest rules, whose games are short, so that many fit."""
    few, many = 20_000, 100_000
    with tempfile.TemporaryDirectory() as scratch:
        home, found = Path(scratch), {}
        for games in (few, many):
            out = home / "out"
            shutil.rmtree(out, ignore_errors=True)
            config = write_config(home / "run.yaml", games, 2, ruleset="contest")
            commands = ["run", config, "--out", out], ["verify", out], ["leaderboard", out]
            found[games] = [cost(*command) for command in commands]
        assert len(load_results(out).games) == many
        one = cost("verify", out, "--workers", 1)
    for name, before, after in zip(("run", "verify", "leaderboard"), found[few], found[many], strict=True):
        further = (after.memory - before.memory) / (many - few)
        yield f"`{name}`, the organiser's bytes for each further game", further, "The target", 50, ""
    yield (
        "`verify`, logs a second on two cores",
        many / found[many][1].seconds,
        "On one",
        many / one.seconds,
        "",
    )


def ratings() -> Iterator[Row]:
    """Beside release 1.0.0, which it takes from the repository's history."""
    names, games = ten_random_rounds(2000, 4, 1)
    rows = [(astuple(game.slot), game.bots, game.places) for game in games]
    with tempfile.TemporaryDirectory() as release:
        archive = subprocess.check_output(
            ["git", "archive", RELEASE, "windcity_arena"], cwd=Path(__file__).parents[1]
        )
        subprocess.run(["tar", "-x", "-C", release], input=archive, check=True)
        command = [sys.executable, "-c", _RATE_BY_RELEASE]
        theirs = float(
            subprocess.check_output(command, input=json.dumps([names, rows]), text=True, cwd=release)
        )
    yield "Rating 2,000 bots", seconds_to_rate(2000, 4, 1)[1], "Release 1.0.0", theirs, "s"
