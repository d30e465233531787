from pathlib import Path

import click

from windcity_arena.api import strike
from windcity_arena.cli.common import PATH, as_bad_input
from windcity_arena.cli.terminal.output import say, warn
from windcity_arena.cli.terminal.standings import show_standings
from windcity_arena.season import is_season


@click.command("strike")
@click.argument("folder", metavar="DIR", type=PATH)
@click.argument("bot")
@click.option("--why", metavar="TEXT", required=True, help="The reason. It is published with the results.")
@click.option("--undo", is_flag=True, help="Take a strike back. That goes on the record too.")
def command(folder: Path, bot: str, why: str, undo: bool) -> None:
    """Disqualifies a bot of a finished tournament, or a team of a season.

    No log changes, and the pairings stay as played. At its tables the other bots are placed among themselves.
    A match against it alone is a walkover in a Swiss or a knockout, and void elsewhere.

    \b
    Example:
      windcity strike results/winter gale --why "Copied from another entry"
    """
    if is_season(folder):
        from windcity_arena.cli.commands import season_folder

        return season_folder.strike(folder, bot, why, undo)
    with as_bad_input():
        results = strike(folder, bot, why, undo=undo, warn=warn)
    show_standings(results)
    ruling = results.rulings[-1]
    say(f"\n{ruling.bot} is {'reinstated' if undo else 'struck'}: {ruling.why}")
