"""What single commands cost, run as a user runs them."""

import json
import shutil
import sys
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median

from benchmarks.measuring import (
    Ratio,
    bytes_in,
    cost,
    windcity,
    write_config,
)

BOT = "from windcity_arena import Bot\n\n\nclass Entry(Bot):\n    pass\n"
FIELD = [{"name": f"bot{number}", "bot": "random" if number % 2 else "greedy"} for number in range(11)]
SLOW = {"bot": "search", "options": {"rollouts": 30}}
DRY_RUNS = {
    "Swiss, 4 seats": {"format": "swiss", "bots": FIELD, "deals": 5},
    "Halving with one slow bot, packed": {
        "format": "halving",
        "games": 300,
        "table_size": 2,
        "bots": [*FIELD, SLOW],
        "store": "packed",
        "report": False,
    },
    "Benchmark, 2 seats": {"format": "benchmark", "references": ["greedy"], "bots": FIELD, "deals": 15},
}


def compared(rounds, measure, ours, peer, theirs):
    """The median times of two commands that take turns: by the clock, and of the CPU."""
    runs = [(ours(), theirs()) for _ in range(rounds)]
    for title, clock in ((measure, "seconds"), (f"{measure}, CPU time", "cpu")):
        first, second = (
            1000 * median(getattr(run, clock) for run in side) for side in zip(*runs, strict=True)
        )
        yield Ratio(title, first, peer, second, "ms")


def start_up(size):
    ours = partial(cost, Path(sys.executable).with_name("windcity"), "--help")
    theirs = partial(cost, sys.executable, "-c", "import click")
    yield from compared(size(30, 3), "`windcity --help`", ours, "Importing click", theirs)


def entering(size):
    config = write_config(2, 2, ruleset="classic" if size.factor else "contest", isolation="sandbox")
    Path(".windcity-arena").write_text(f"config: {config}\n")  # the same ruleset in every release
    shorter = [] if size.factor else ["--config", config]  # at one table size, in place of all
    numbers = count()

    def submit(arena, name=None):
        source = Path(f"{name or f'newcomer{next(numbers)}'}.py")
        source.write_text(BOT)
        return windcity("submit", source, "--to", arena, *shorter)

    def fill(arena, entries):
        """Copies the one real entry and its receipt under other names."""
        shutil.copytree("first", arena)
        for path in list(Path(arena).rglob("rival*")):
            for name in (f"rival{number}" for number in range(1, entries)):
                path.with_name(path.name.replace("rival", name)).write_text(
                    path.read_text().replace("rival", name)
                )

    Path("first/bots").mkdir(parents=True)
    submit("first", "rival")
    fill("large", many := size(2000, 40))
    fill("small", 20)
    large, small = partial(submit, "large"), partial(submit, "small")
    yield from compared(size(3, 1), f"`submit` into {many:,} entries", large, "Into 20", small)


def dry_run(size):
    for number, (name, config) in enumerate(size.rows(DRY_RUNS.items())):
        out, shorter = Path(f"out{number}"), {} if size.factor else {"deals": 1, "bots": FIELD[:4]}
        Path("cup.yaml").write_text(json.dumps({"ruleset": "classic"} | config | shorter))
        estimate = json.loads(windcity("run", "cup.yaml", "--out", out, "--dry-run", "--json").output)
        seconds = windcity("run", "cup.yaml", "--out", out).seconds
        yield {
            "Tournament": name,
            "Games": f"{estimate['games']:,}",
            "Time, estimated / real": f"{estimate['seconds'] / seconds:.2f}",
            "Disk, estimated / real": f"{estimate['bytes'] / bytes_in(out.rglob('*')):.2f}",
        }
