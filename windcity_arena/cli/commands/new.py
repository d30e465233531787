from pathlib import Path

import click

from windcity_arena.authoring.scaffold import new_bot
from windcity_arena.cli.common import conditions
from windcity_arena.cli.terminal.output import say, shell
from windcity_arena.cli.working_folder import refuse_a_second_bots_folder


@click.command("new")
@click.argument("name")
def command(name: str) -> None:
    """Writes a short, commented bot to bots/NAME.py.

    \b
    Example:
      windcity new mine
    """
    refuse_a_second_bots_folder()
    with conditions(None, None).catalogue() as catalogue:
        path = new_bot(name, Path("bots"), catalogue)
    say(f"Wrote {path}\n\nNext:")
    say(f"  windcity check {shell(path.stem)}\n  windcity compare {shell(path.stem)} greedy")
