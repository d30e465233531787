from pathlib import Path

import click

from windcity_arena.api import open_folder
from windcity_arena.cli.common import PATH, as_bad_input, workers_option
from windcity_arena.cli.terminal.output import progress, say, warn


@click.command("export")
@click.argument("folder", metavar="DIR", type=PATH)
@click.argument("target", type=PATH)
@workers_option
def command(folder: Path, target: Path, workers: int | None) -> None:
    """Copies the public part of a tournament or a season to a new folder or .zip file.

    The copy passes `verify`. It has no entry's source, nothing that a bot printed or noted, and no seed or
    secret of games still to be played.

    \b
    Example:
      windcity export results/winter winter.zip
    """
    with as_bad_input(), progress("Reading logs") as update:
        open_folder(folder, warn, workers).export(target, update)
    step = "check it" if target.is_dir() else "unpack it, and check that folder"
    say(f"{target} has the public part of {folder}. Anyone can {step} with `windcity verify`.")
