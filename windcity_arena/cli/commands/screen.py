from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

import click

from windcity_arena.api import open_folder
from windcity_arena.audit import check_copy
from windcity_arena.base import InputError, quote, suggest
from windcity_arena.cli import common
from windcity_arena.cli.terminal.output import say_json, warn
from windcity_arena.cli.terminal.screening import run_screen, show_screening
from windcity_arena.cli.terminal.side_by_side import show_side_by_side
from windcity_arena.entries import same_name_key
from windcity_arena.results import read_manifest
from windcity_arena.tournament import class_runs, read_results, runs_in


@click.command("screen")
@click.argument("folder", metavar="DIR", type=common.PATH)
@click.option(
    "--public",
    metavar="BOT",
    multiple=True,
    help="A bot whose code everyone was given, besides the starters and the built-in bots; repeatable.",
)
@click.option("--pair", nargs=2, metavar="BOT BOT", help="Only show these two entries' code side by side.")
@click.option("--no-sandbox", is_flag=True, help="Run the bots unconfined. Only for a folder that you trust.")
@common.workers_option
@common.json_option
def command(
    folder: Path,
    public: tuple[str, ...],
    pair: tuple[str, str] | None,
    no_sandbox: bool,
    workers: int | None,
    as_json: bool,
) -> None:
    """Lists signs of copying and collusion in a tournament or a season. They are evidence, not a verdict.

    It looks for entries that are the same but for names and comments, untouched starters, entries that play
    as a built-in bot does, bots that give the same unusual answers, and pairs that favour each other.

    \b
    Example:
      windcity screen results/cup
    """
    with common.as_bad_input():
        # A late entry may be a copy of one in the class's first run.
        opened = None if runs_in([folder]) else open_folder(folder, warn)
        parts = opened.parts() if opened else [run.folder for run in class_runs(folder)]
        present_name: Callable[[str], str] = opened.present_name if opened else str
        if pair:
            show_side_by_side(list(pair), [str(_stored_copy(parts, bot, present_name)) for bot in pair])
            return
        found = run_screen(
            (read_results(part, workers=workers) for part in parts), public, no_sandbox, workers, present_name
        )
    if as_json:
        say_json(asdict(found))
    else:
        show_screening(found)


def _stored_copy(parts: list[Path], bot: str, present_name: Callable[[str], str]) -> Path:
    """The stored copy of the last version of this bot that played."""
    names: set[str] = set()
    for part in reversed(parts):
        manifest = read_manifest(part)
        for entrant in (each for each in manifest.entrants if each.has_files):
            if same_name_key(present_name(entrant.name)) == same_name_key(present_name(bot)):
                return check_copy(manifest.entrants_home(part), entrant.name, entrant.source, entrant.sha256)
            names.add(entrant.name)
    raise InputError(f"--pair: no entry is called {quote(bot)}. {suggest(bot, sorted(names))}")
