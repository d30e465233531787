from pathlib import Path

import click

from windcity_arena.api import open_folder
from windcity_arena.cli.common import PATH, as_bad_input, json_option
from windcity_arena.cli.terminal.ladder import show_leaderboard
from windcity_arena.cli.terminal.output import progress, warn


@click.command("leaderboard")
@click.argument("folder", metavar="DIR", type=PATH)
@json_option
def command(folder: Path, as_json: bool) -> None:
    """Rebuilds the standings of a tournament or a season, writes the leaderboard files and shows them.

    Of an unfinished run it shows the standings so far, and writes nothing.

    \b
    Example:
      windcity leaderboard results/demo --json
    """
    with as_bad_input(), progress("Reading logs") as update:
        standings, json = open_folder(folder, warn).leaderboard(update)
    if as_json:
        click.echo(json, nl=False)
    else:
        show_leaderboard(folder, standings)
