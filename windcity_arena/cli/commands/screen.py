from dataclasses import asdict
from pathlib import Path

import click

from windcity_arena.api import open_folder
from windcity_arena.audit import screen
from windcity_arena.cli import common
from windcity_arena.cli.terminal.output import progress, say_json, warn
from windcity_arena.cli.terminal.screening import show_screening
from windcity_arena.referee import Isolation, sandbox_obstacle
from windcity_arena.tournament import read_results


@click.command("screen")
@click.argument("folder", metavar="DIR", type=common.PATH)
@click.option(
    "--public",
    metavar="BOT",
    multiple=True,
    help="A bot whose code everyone was given, besides the starters and the built-in bots; repeatable.",
)
@click.option("--no-sandbox", is_flag=True, help="Run the bots unconfined. Only for a folder that you trust.")
@common.workers_option
@common.json_option
def command(
    folder: Path, public: tuple[str, ...], no_sandbox: bool, workers: int | None, as_json: bool
) -> None:
    """Lists signs of copying and collusion in a tournament or a season. They are evidence, not a verdict.

    It looks for entries that are the same but for names and comments, untouched starters, entries that play
    as a built-in bot does, bots that give the same unusual answers, and pairs that favour each other.

    \b
    Example:
      windcity screen results/cup
    """
    obstacle = None if no_sandbox else sandbox_obstacle()
    isolation: Isolation | None = None if obstacle else "process" if no_sandbox else "sandbox"
    with common.as_bad_input(), progress("Screening") as update:
        parts = (read_results(part, workers=workers) for part in open_folder(folder, warn).parts())
        found = screen(parts, public, isolation, workers, warn, update)
    if obstacle:
        why = f"there is no sandbox here: {obstacle}. If you trust these bots, pass --no-sandbox"
        found.unchecked.append(f"how the bots answer: {why}")
    if as_json:
        say_json(asdict(found))
    else:
        show_screening(found)
