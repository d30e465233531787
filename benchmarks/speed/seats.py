"""What a seat costs: a command bot's late decisions, and start-up with slow libraries. All in CPU time."""

import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from statistics import mean

import psutil

from benchmarks.measuring import Ratio, installed
from windcity_arena import Game, load_ruleset
from windcity_arena.base import Entrant, Limits
from windcity_arena.referee import GameRunner, Job, new_game

RANDOM = Entrant("random", "builtin", "windcity_arena.builtin", "random", preload=("windcity_arena.builtin",))
ROOMY = Limits(move=60, startup=60, idle=60)
READER = """
import json, sys
sys.stdin.readline()
print(json.dumps({"ready": True, "history": sys.argv[1]}), flush=True)
for line in sys.stdin:
    print(json.dumps({"answer": json.loads(line)["options"][0]}), flush=True)
"""
IMPORTS = {
    "pandas": "import pandas",
    "torch": "import torch",
    "stable_baselines3": "import stable_baselines3",
    "sklearn": "import sklearn.ensemble",
    "onnxruntime": "import onnxruntime",
    "numba": "import numba",
}


def prolonging(game: Game) -> object:
    """The answer that leaves the stone furthest south."""
    kind, seat, options = game.decision
    view = game.view(seat)

    def row(order: tuple[int, ...]) -> int:
        return [view.stone, *view.preview(order).path][-1].row

    if kind == "plan":
        return min(options, key=lambda plan: min(map(row, view.orders(plan))))
    return () if kind in ("insure", "renew") else min(options, key=row) if kind == "order" else options[-1]


def seconds_by_turn(history: str, games: int) -> dict[int, list[float]]:
    """The referee's and the bot's CPU time for each `plan` of some games that last to the turn limit."""
    ruleset = load_ruleset(load_ruleset("classic").as_dict() | {"start_money": 100_000})
    seconds: dict[int, list[float]] = {}
    with tempfile.TemporaryDirectory() as folder, GameRunner("sandbox") as runner:
        bot = Entrant("reader", "command", folder, command=(sys.executable, "-S", "-c", READER, history))
        for seed in range(games):
            job = Job((bot, bot), str(seed), ruleset, ROOMY)
            with runner.seats(job, game := new_game(job)) as seats:
                while decision := game.decision:
                    seat = seats[decision.seat]
                    before = time.process_time() + seat.usage.cpu
                    seat.ask(game, decision)
                    if decision.kind == "plan":
                        seconds.setdefault(game.turn, []).append(
                            time.process_time() + seat.usage.cpu - before
                        )
                    game.apply(prolonging(game))
    return seconds


def protocol(size):
    for history, what in (("new", "asks for only what is new"), ("whole", "takes whole views")):
        seconds = seconds_by_turn(history, size(5, 1))
        # A whole lap of the deck each, since cards differ in how many plans they have.
        late, early = (
            1000 * mean(s for turn in lap for s in seconds[turn]) for lap in (range(176, 201), range(1, 26))
        )
        yield Ratio(
            f"`plan` in turns 176 to 200, for a command bot that {what}", late, "Turns 1 to 25", early, "ms"
        )


def cpu_of_a_game(runner: GameRunner, bot: Entrant, games: int) -> float:
    """Of the referee, the launchers and the seats, so with the forks and exits."""

    def clock() -> float:
        time.sleep(0.3)  # for the launchers to reap the last game's seats, and fork the next one's
        return time.process_time() + sum(sum(child.cpu_times()[:4]) for child in psutil.Process().children())

    job = Job((bot, RANDOM), "seed", load_ruleset("classic"), ROOMY)
    runner.play(job)
    before = clock()
    assert not any(runner.play(job).seats[0].fault for _ in range(games))
    return (clock() - before) / games


def libraries(size):
    if not any(map(installed, IMPORTS)):
        yield f"None of these is installed: {', '.join(IMPORTS)}."
    for library in size.rows(filter(installed, IMPORTS)):
        with tempfile.TemporaryDirectory() as folder, GameRunner("sandbox") as runner:
            path = Path(folder, "bot.py")
            path.write_text(f"{IMPORTS[library]}\nfrom windcity_arena import Bot\nclass Entry(Bot): pass")
            bot = Entrant("bot", "file", str(path))
            preloaded = replace(bot, preload=tuple(runner.describe(bot, ROOMY)["preload"]))
            ours, theirs = (
                1000 * cpu_of_a_game(runner, preloaded, size(20, 2)),
                1000 * cpu_of_a_game(runner, bot, 1),
            )
        yield Ratio(f"A whole game of a bot with `{IMPORTS[library]}`", ours, "Not preloaded", theirs, "ms")
