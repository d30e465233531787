from pathlib import Path

import click

from windcity_arena.base import InputError
from windcity_arena.cli.common import PATH, as_bad_input, workers_option
from windcity_arena.cli.terminal.output import progress, say, warn
from windcity_arena.execution import default_workers
from windcity_arena.report import ReportOptions, find_reporters, publish
from windcity_arena.results import REPORT, publishing, read_manifest
from windcity_arena.season import is_season, season_around
from windcity_arena.tournament import read_results


@click.command("report")
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--bot-output", is_flag=True, help="Publish what bots printed, too.")
@workers_option
def command(folder: Path, bot_output: bool, workers: int | None) -> None:
    """Rebuilds the site of a results folder from its logs, and runs every other reporter.

    \b
    Example:
      windcity report results/demo
    """
    if is_season(folder):
        from windcity_arena.cli.commands import season_folder

        return season_folder.report(folder, bot_output)
    if bot_output and season_around(folder):
        raise InputError(
            f"{folder} is part of a season, which publishes this site. Leave out --bot-output: "
            "`windcity feedback` gives each team its own."
        )
    reporters = find_reporters(ReportOptions(True, bot_output, workers or default_workers()))
    with as_bad_input():
        read_manifest(folder)  # so that only a results folder is locked
    with as_bad_input(), publishing(folder):
        with progress("Reading logs") as update:
            results = read_results(folder, update, workers)
        publish(results, reporters, warn)
    say(f"Open {folder / REPORT / 'index.html'}")
