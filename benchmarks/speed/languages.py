"""Each starter's build, start-up and strength, in the sandbox under the default limits, in CPU time."""

import os
from dataclasses import replace
from pathlib import Path
from statistics import mean, median
from unittest.mock import patch

from benchmarks.measuring import children_cpu
from windcity_arena import load_ruleset
from windcity_arena.base import MB, Limits
from windcity_arena.building import EntryRunner
from windcity_arena.entries import BUILTIN, Catalogue
from windcity_arena.referee import Job
from windcity_arena.starters import LANGUAGES, SEARCHING_LANGUAGES, missing_toolchain, starter_files


def measure(runner: EntryRunner, folder: Path, name: str, games: int) -> dict:
    language, _, search = name.partition("-")
    for path, data in starter_files(language, name, bool(search)).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
    bot = Catalogue(runner, folder, Limits(), print).in_entry(folder)[0].entrant
    before = children_cpu()
    if bot.command:
        runner.program(bot)
    build = children_cpu() - before

    rival = "search" if search else "random"
    usages, shares = [], []
    for ruleset in map(load_ruleset, ("classic", "contest")):
        points = []
        for game in range(games):
            seat = game % 2
            table = [replace(BUILTIN, name=rival, bot=rival)] * 2
            table[seat] = bot
            outcome = runner.play(Job(tuple(table), f"languages-{game // 2}", ruleset))
            assert not outcome.seats[seat].fault, outcome.seats[seat].detail
            places = outcome.result.places
            points.append((places[seat] < places[1 - seat]) + (places[0] == places[1]) / 2)
            usages.append(outcome.seats[seat].usage)
        shares.append(f"{mean(points):.0%}")
    return {
        "Starter": name,
        "Build": f"{build:.1f} s",
        "Start-up of each game": f"{1000 * median(usage.startup for usage in usages):.0f} ms",
        "All decisions of a game": f"{1000 * median(usage.cpu for usage in usages):.0f} ms",
        "Memory": f"{max(usage.memory for usage in usages) / MB:.0f} MB",
        "Rival": f"`{rival}`",
        "Points under `classic`": shares[0],
        "Under `contest`": shares[1],
    }


def starters(size):
    names = [*LANGUAGES, *(f"{language}-search" for language in SEARCHING_LANGUAGES)]
    empty_cache = patch.dict(
        os.environ, WINDCITY_CACHE=os.path.abspath("cache")
    )  # so that each is really built
    with empty_cache, EntryRunner("sandbox") as runner:
        for name in size.rows(names, 2):
            missing = missing_toolchain(name.partition("-")[0])
            yield (
                f"{name}: {missing}" if missing else measure(runner, Path(name).absolute(), name, size(40, 1))
            )
