import tempfile
from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path

import click

from windcity_arena.api import open_folder
from windcity_arena.audit import screen
from windcity_arena.base import Entrant, Limits
from windcity_arena.cli import common
from windcity_arena.cli.terminal.output import progress, say_json, warn
from windcity_arena.cli.terminal.screening import show_screening
from windcity_arena.entries import BUILTIN, Catalogue, bot_from_argument, inspection_runner
from windcity_arena.referee import Isolation, sandbox_obstacle
from windcity_arena.starters import python_starter
from windcity_arena.tournament import read_results

_PUBLIC = ("random", "greedy", "expert")  # `search` is slow to ask, and mostly answers as `greedy` does


@click.command("screen")
@click.argument("folder", metavar="DIR", type=common.PATH)
@click.option(
    "--public",
    metavar="BOT",
    multiple=True,
    help="A bot whose code everyone was given, besides the starter, random, greedy and expert; repeatable.",
)
@click.option("--no-sandbox", is_flag=True, help="Run the bots unconfined. Only for a folder that you trust.")
@common.workers_option
@common.json_option
def command(
    folder: Path, public: tuple[str, ...], no_sandbox: bool, workers: int | None, as_json: bool
) -> None:
    """Lists signs of copying and collusion in a tournament or a season. They are evidence, not a verdict.

    It looks for entries that are the same but for names and comments, bots that give the same unusual
    answers, and pairs that favour each other at a table.

    \b
    Example:
      windcity screen results/cup
    """
    obstacle = None if no_sandbox else sandbox_obstacle()
    isolation: Isolation = "process" if no_sandbox or obstacle else "sandbox"
    with (
        tempfile.TemporaryDirectory(prefix="windcity-") as scratch,
        common.as_bad_input(),
        progress("Screening") as update,
    ):
        parts = (read_results(part, workers=workers) for part in open_folder(folder, warn).parts())
        known = _public_bots(public, Path(scratch), isolation)
        found = screen(parts, known, None if obstacle else isolation, workers, warn, update)
    if obstacle:
        why = f"there is no sandbox here: {obstacle}. If you trust these bots, pass --no-sandbox"
        found.unchecked.append(f"whether bots answer alike: {why}")
    if as_json:
        say_json(asdict(found))
    else:
        show_screening(found)


def _public_bots(named: Iterable[str], scratch: Path, isolation: Isolation) -> list[Entrant]:
    starter = scratch / "starter.py"
    starter.write_text(python_starter("starter"), encoding="utf-8")
    with inspection_runner(isolation) as runner:
        catalogue = Catalogue(runner, Path(), Limits(), warn)
        specs = map(bot_from_argument, [str(starter), *named])
        entrants = [offer.entrant for spec in specs for offer in catalogue.resolve(spec)]
    return [*(replace(BUILTIN, name=name, bot=name) for name in _PUBLIC), *entrants]
