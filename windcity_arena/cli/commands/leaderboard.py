from contextlib import ExitStack, suppress
from pathlib import Path

import click

from windcity_arena.base import count
from windcity_arena.cli.common import PATH, as_bad_input, json_option
from windcity_arena.cli.terminal.output import progress, warn
from windcity_arena.cli.terminal.standings import show_standings
from windcity_arena.report import write_tables
from windcity_arena.results import leaderboard_json, publishing, read_manifest
from windcity_arena.season import is_season
from windcity_arena.tournament import read_results


@click.command("leaderboard")
@click.argument("folder", metavar="DIR", type=PATH)
@json_option
def command(folder: Path, as_json: bool) -> None:
    """Rebuilds the standings of a results folder from its logs, writes the leaderboard files and shows them.

    Of an unfinished run it shows the standings so far, and writes nothing.

    \b
    Example:
      windcity leaderboard results/demo --json
    """
    if is_season(folder):
        from windcity_arena.cli.commands import season_folder

        return season_folder.leaderboard(folder, as_json)
    with as_bad_input(), ExitStack() as lock:
        if read_manifest(folder).seed is not None:
            with suppress(OSError):  # then it cannot be written either
                lock.enter_context(publishing(folder))
        with progress("Reading logs") as update:
            results = read_results(folder, update)
        if not results.finished:
            warn(
                f"The run is unfinished. The standings count the {count(len(results.games), 'game')} so far."
            )
        else:
            try:
                write_tables(results)
            except OSError as error:
                warn(f"{error.filename} was not written: {error.strerror}.")
    if as_json:
        click.echo(leaderboard_json(results.standings), nl=False)
    else:
        show_standings(results)
