from itertools import cycle, islice
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from windcity_arena.base import InputError
from windcity_arena.cli import common
from windcity_arena.cli.terminal.comparison import show_breakdown, show_figures, show_times, show_verdict
from windcity_arena.cli.terminal.lab_progress import LabProgress
from windcity_arena.cli.terminal.output import say, say_json, shell
from windcity_arena.lab import DEFAULT_MAX_GAMES, compare_bots
from windcity_arena.ratings import DEFAULT_MARGIN


@click.command("compare", context_settings={"show_default": True})
@click.argument("first", metavar="BOT")
@click.argument("second", metavar="BOT")
@click.option("--games", type=click.IntRange(min=1), metavar="N", help="Measure the lead in just this many.")
@click.option(
    "--corrected/--raw",
    default=None,
    help="Take the luck of the cards out, or do not.  [default: corrected only with --games]",
)
@click.option("--out", type=common.PATH, help="Keep the games in this folder; with --games it resumes.")
@click.option("--margin", default=DEFAULT_MARGIN, help="The smallest lead, in points a game, that matters.")
@click.option("--alpha", default=0.05, help="The chance of calling it stronger when it is not.")
@click.option("--beta", default=0.05, help="The chance of missing a lead of the margin.")
@click.option(
    "--max-games",
    type=click.IntRange(min=1),
    default=DEFAULT_MAX_GAMES,
    metavar="N",
    help="Stop undecided here.",
)
@common.table_options
def command(
    first: str,
    second: str,
    ruleset: str | None,
    config: Path | None,
    isolation: str | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Plays rotated deals until it is clear whether the first bot is stronger than the second.

    With --games it measures by how much, and shows where the difference comes from. A bot named as
    PATH@REVISION is taken from git.

    \b
    Examples:
      windcity compare bots/mine.py greedy
      windcity compare bots/mine.py bots/mine.py@HEAD~1 --games 1000
      windcity compare '{bot: search, options: {rollouts: 50}}' search --table-size 4
    """
    sequential = settings["games"] is None
    for name in () if sequential else ("max_games", "alpha", "beta"):
        if click.get_current_context().get_parameter_source(name) is not ParameterSource.DEFAULT:
            flag = f"--{name.replace('_', '-')}"
            raise InputError(f"{flag} belongs to the test that stops by itself. Leave out it or --games.")
    with LabProgress() as progress:
        found = compare_bots(
            first, second, config=config, ruleset=ruleset, isolation=isolation, listener=progress, **settings
        )
    if as_json:
        say_json(found.as_dict())
        return
    show_verdict(found, sequential)
    show_figures(found)
    show_times(found)
    if found.breakdown:
        typed = [first, second, *islice(cycle(settings["fill"] or ["greedy"]), len(found.bots) - 2)]
        given = {"--ruleset": ruleset, "--config": config}
        flags = "".join(f" {flag} {shell(value)}" for flag, value in given.items() if value)
        show_breakdown(found, found.breakdown, typed, flags)
    say(f"Seed: {found.seed}")
    if found.folder:
        say(f"The games: {found.folder / 'report' / 'index.html'}")
