"""Each starter's build, start-up and strength, in the sandbox under the default limits, in CPU time."""

import os
import zipfile
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from statistics import fmean, median
from unittest.mock import patch

from benchmarks.bots.strength import points
from benchmarks.measuring import ROOT, Ratio, children_cpu
from windcity_arena import load_ruleset
from windcity_arena.base import MB, Limits
from windcity_arena.building import EntryRunner
from windcity_arena.entries import BUILTIN, Catalogue
from windcity_arena.lab.balance import share
from windcity_arena.referee import Job
from windcity_arena.starters import LANGUAGES, SEARCHING_LANGUAGES, missing_toolchain, starter_files


@contextmanager
def runner_with_no_builds():
    with patch.dict(os.environ, WINDCITY_CACHE=os.path.abspath("cache")), EntryRunner("sandbox") as runner:
        yield runner


def built(runner, name, files):
    """The entrant, and the CPU time of its build."""
    folder = Path(name).absolute()
    for path, data in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
    bot = Catalogue(runner, folder, Limits(), print).in_entry(folder)[0].entrant
    before = children_cpu()
    if bot.command:
        runner.program(bot)
    return bot, children_cpu() - before


def play(runner, bot, rival, number, seats=2):
    """The bot's points and usage in a game against a table of the rival. The seats rotate over each deal."""
    deal, seat = divmod(number, seats)
    table = [replace(BUILTIN, name=rival, bot=rival)] * seats
    table[seat] = bot
    outcome = runner.play(Job(tuple(table), f"languages-{deal}", load_ruleset()))
    assert not outcome.seats[seat].fault, outcome.seats[seat].detail
    return points(outcome, seat), outcome.seats[seat].usage


def starters(size):
    with runner_with_no_builds() as runner:
        for language in size.rows(LANGUAGES, 2):
            if missing := missing_toolchain(language):
                yield f"{language}: {missing}"
                continue
            bot, build = built(runner, language, starter_files(language, language))
            won, usages = zip(*(play(runner, bot, "greedy", n) for n in range(size(40, 1))), strict=True)
            yield {
                "Starter": LANGUAGES[language],
                "Build": f"{build:.1f} s",
                "Start-up of each game": f"{1000 * median(usage.startup for usage in usages):.0f} ms",
                "All decisions of a game": f"{1000 * median(usage.cpu for usage in usages):.0f} ms",
                "Memory": f"{max(usage.memory for usage in usages) / MB:.0f} MB",
                "Points": f"{fmean(won):.0%}",
            }


def searching(size):
    """The 95% interval treats a deal as one observation."""
    with runner_with_no_builds() as runner:
        for language in size.rows(SEARCHING_LANGUAGES):
            bot, _ = built(runner, language, starter_files(language, language, search=True))
            for seats, deals in size.rows([(2, size(200, 2)), (4, size(50, 2))]):
                games = [play(runner, bot, "search", number, seats) for number in range(deals * seats)]
                won = [each for each, _ in games]
                taken = share([fmean(won[first : first + seats]) for first in range(0, len(won), seats)])
                yield {
                    "Starter": f"{LANGUAGES[language]} with `--search`",
                    "Against": f"{seats - 1} search",
                    "Games": len(games),
                    "Points": f"{taken.value:.0%}",
                    "95% interval": f"{taken.low:.0%} to {taken.high:.0%}",
                    "ms a game": f"{1000 * fmean(usage.cpu for _, usage in games):.0f}",
                }


def java(size):
    """Both starters meet `greedy` on the same deals, and take turns."""
    with zipfile.ZipFile(ROOT / "tests/data/starters-1.1.0.zip") as stored:
        names = [name for name in stored.namelist() if name.startswith("java/")]
        old = {name.removeprefix("java/"): stored.read(name) for name in names}
    with runner_with_no_builds() as runner:
        bots = built(runner, "new", starter_files("java", "new"))[0], built(runner, "old", old)[0]
        games = [[play(runner, bot, "greedy", number)[1] for bot in bots] for number in range(size(40, 1))]
    ours, theirs = (
        1000 * median(each.startup + each.cpu for each in side) for side in zip(*games, strict=True)
    )
    yield Ratio("CPU time of the Java starter's game", ours, "Release 1.1.0's starter", theirs, "ms")
