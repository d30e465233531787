"""Each starter's build, start-up and strength, in the sandbox under the default limits.

Usage: python benchmarks/languages.py [GAMES] [STARTER...]     as in `100 cpp cpp-search`

Times are CPU seconds. GAMES two-seat games are played against each rival under each ruleset.
"""

import os
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import mean, median

from windcity_arena import load_ruleset
from windcity_arena.base import MB, Limits
from windcity_arena.building import EntryRunner
from windcity_arena.entries import BUILTIN, Catalogue
from windcity_arena.referee import Job
from windcity_arena.starters import LANGUAGES, SEARCHING_LANGUAGES, missing_toolchain, starter_files


def children_cpu() -> float:
    times = os.times()
    return times.children_user + times.children_system


def measure(runner: EntryRunner, folder: Path, name: str, games: int) -> str:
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
    return (
        f"| {name} | {build:.1f} s | {1000 * median(usage.startup for usage in usages):.0f} ms "
        f"| {1000 * median(usage.cpu for usage in usages):.0f} ms "
        f"| {max(usage.memory for usage in usages) / MB:.0f} MB | `{rival}` | {' | '.join(shares)} |"
    )


def main(games: str = "20", *names: str) -> None:
    print("| Starter | Build | Start-up | A game's decisions | Memory | Rival | `classic` | `contest` |")
    print("|---" * 8 + "|")
    with tempfile.TemporaryDirectory() as scratch, EntryRunner("sandbox") as runner:
        os.environ["WINDCITY_CACHE"] = os.path.join(scratch, "cache")
        for name in names or [*LANGUAGES, *(f"{language}-search" for language in SEARCHING_LANGUAGES)]:
            missing = missing_toolchain(name.partition("-")[0])
            row = (
                f"| {name} | {missing} |"
                if missing
                else measure(runner, Path(scratch, name), name, int(games))
            )
            print(row, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
