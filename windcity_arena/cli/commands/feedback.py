from pathlib import Path

import click

from windcity_arena.api import open_folder
from windcity_arena.base import count
from windcity_arena.cli.common import PATH, as_bad_input, workers_option
from windcity_arena.cli.terminal.output import progress, say, warn


@click.command("feedback")
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--out", type=PATH, required=True, metavar="OUT", help="The folder for the teams' folders.")
@workers_option
def command(folder: Path, out: Path, workers: int | None) -> None:
    """Writes a private folder for each team of a tournament or a season.

    OUT/<bot>/index.html has its rank, games, replays, times, faults with their tracebacks, and its own
    output. It has nothing private of a rival's, so send each team its own folder.

    \b
    Example:
      windcity feedback results/winter --out feedback
    """
    with as_bad_input(), progress("Feedback") as update:
        folders = open_folder(folder, warn, workers).write_feedback(out, update)
    for team, path in folders.items():
        if path.name != team:
            say(f"The folder of {team} is {path.name}, since its name will not do as a folder's.")
    say(f"Wrote the feedback of {count(len(folders), 'team')} in {out}. Send each team its own folder only.")
