from pathlib import Path

import click

from windcity_arena.cli.common import PATH
from windcity_arena.cli.terminal.output import say, shell
from windcity_arena.starters import CONFIG, init_arena


@click.command("init")
@click.argument("folder", metavar="[DIR]", type=PATH, default=".")
def command(folder: Path) -> None:
    """Sets up an arena in DIR, or in the working folder. It never overwrites a file.

    \b
    Example:
      windcity init arena
    """
    for path, written in init_arena(folder).items():
        say(f"Wrote {path}" if written else f"Kept  {path}, which was there")
    say("\nNext:" if folder == Path() else f"\nNext:\n  cd {shell(folder)}")
    say(f"  windcity run {CONFIG}\n  windcity new mine")
