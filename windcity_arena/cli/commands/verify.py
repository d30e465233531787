import re
from pathlib import Path

import click

from windcity_arena.api import open_folder
from windcity_arena.audit import Audit
from windcity_arena.base import CheckFailed, InputError, count, quote
from windcity_arena.cli.common import PATH, refuse_what_is_no_log, workers_option
from windcity_arena.cli.terminal.output import progress, say, warn
from windcity_arena.game import recheck
from windcity_arena.results import read_log


@click.command("verify")
@click.argument("path", type=PATH)
@click.option(
    "--commitment",
    "commitments",
    metavar="HEX",
    multiple=True,
    help="A published commitment: of a run, a secret, a ruling or a season's journal. Can be repeated.",
)
@workers_option
def command(path: Path, commitments: tuple[str, ...], workers: int | None) -> None:
    """Referees a log, or audits a whole results folder or season. It runs no bot.

    \b
    Examples:
      windcity verify results/demo
      windcity verify results/demo/games/r01/r01-t001-d001-g1.jsonl
    """
    refuse_what_is_no_log(path)
    if path.is_dir():
        published = [_commitment(typed) for typed in commitments]
        with progress("Refereeing logs") as update:
            audit = open_folder(path, warn, workers).verify(published, update)
        _show_audit(path, audit)
    elif commitments:
        raise InputError(f"{path}: a commitment covers a whole results folder. Give the folder.")
    else:
        game = recheck(read_log(path))
        assert game.result is not None
        say(f"OK: {path}: every line is right. {count(game.turn, 'turn')}, scores {game.result.scores}.")


def _commitment(typed: str) -> str:
    digits = "".join(typed.lower().split()).removeprefix("commitment:").removeprefix("0x")
    if not re.fullmatch("[0-9a-f]{64}", digits):
        raise InputError(f"--commitment: {quote(typed)} is not 64 hexadecimal digits. Copy all of it.")
    return digits


def _show_audit(folder: Path, audit: Audit) -> None:
    """Raises `CheckFailed` if it has a problem."""
    for claim in audit.checked:
        say(f"Checked: {claim}")
    for ruling in audit.rulings:
        say(f"Ruling: {ruling}", fg="yellow")
    for notice in audit.notices:
        say(f"Notice: {notice}", fg="yellow")
    for gap in audit.unchecked:
        say(f"Not checked: {gap}", dim=True)
    for problem in audit.problems:
        say(f"Wrong: {problem}", fg="red")
    if audit.problems:
        at_least = "at least " if audit.has_seen_enough else ""
        raise CheckFailed(f"{folder} has {at_least}{count(len(audit.problems), 'problem')}.")
    left_out = f" Not checked: {'; '.join(audit.left_out)}." if audit.left_out else ""
    say(f"OK: {folder} passes.{left_out}", fg="green")
