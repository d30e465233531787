from pathlib import Path

import click

from windcity_arena.cli.common import PATH
from windcity_arena.cli.terminal.output import say, shell, warn
from windcity_arena.season import Season
from windcity_arena.server import Folders, back_up


@click.command("backup")
@click.argument("folder", metavar="DIR", type=PATH)
@click.argument("file", type=PATH)
def command(folder: Path, file: Path) -> None:
    """Copies the contest in DIR into FILE, a .tar.gz, even while it is being served.

    FILE holds the teams' sources and the seeds to come, so keep it private. To restore it, unpack it into an
    empty folder and serve that.

    \b
    Example:
      windcity backup contest monday.tar.gz
    """
    back_up(Season(folder, warn=warn), Folders(folder.resolve()), file)
    say(f"Wrote {file}. To restore it:\n  mkdir restored && tar -xf {shell(file)} -C restored")
    say("  windcity serve restored")
