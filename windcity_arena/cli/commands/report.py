from pathlib import Path

import click

from windcity_arena.api import open_folder
from windcity_arena.cli.common import PATH, as_bad_input, workers_option
from windcity_arena.cli.terminal.output import progress, say, warn
from windcity_arena.results import REPORT


@click.command("report")
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--bot-output", is_flag=True, help="Publish what bots printed, too.")
@workers_option
def command(folder: Path, bot_output: bool, workers: int | None) -> None:
    """Rebuilds the site of a tournament or a season from its logs, and runs every other reporter.

    \b
    Example:
      windcity report results/demo
    """
    with as_bad_input(), progress("Reading logs") as update:
        open_folder(folder, warn, workers).publish(bot_output, update)
    say(f"Open {folder / REPORT / 'index.html'}")
