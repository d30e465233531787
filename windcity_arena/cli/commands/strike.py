from pathlib import Path

import click

from windcity_arena.api import open_folder
from windcity_arena.cli.common import PATH, as_bad_input
from windcity_arena.cli.terminal.ladder import show_leaderboard
from windcity_arena.cli.terminal.output import say, warn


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
    with as_bad_input():
        standings, ruling = open_folder(folder, warn).strike(bot, why, undo)
    show_leaderboard(folder, standings)
    say(f"\n{ruling.bot} is {'reinstated' if undo else 'struck'}: {ruling.why}")
    say(f"Commitment: {ruling.commitment}")
    say(
        "Publish it with the ruling. `verify --commitment` then shows that the ruling is still on the record."
    )
