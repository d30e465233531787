import os
import sys
from math import inf
from pathlib import Path

import click

from windcity_arena.base import InputError
from windcity_arena.cli import common
from windcity_arena.cli.files import is_a_page, prepare_file, write_file
from windcity_arena.cli.terminal.output import say, warn
from windcity_arena.cli.terminal.replay import TerminalReplay
from windcity_arena.game import Log
from windcity_arena.report import Extras, private_beside, read_notes
from windcity_arena.results import read_log

_BACK = ("b", "p", "\x7f", "\x1b[D", "\x1bOD", "\xe0K")  # with the left arrow, as terminals send it
_JUMPS = {"g": -inf, "G": inf}


@click.command("replay")
@click.argument("path", metavar="LOG", type=common.PATH)
@click.option("--turn", type=click.IntRange(0), metavar="N", help="Show only this turn; 0 is the set-up.")
@click.option("--seat", type=click.IntRange(0), metavar="N", help="Show only what this seat could know.")
@click.option("--step", is_flag=True, help="In a terminal, show a turn at a time, from --turn if given.")
@click.option("--html", type=common.PATH, metavar="FILE", help="Write the viewer, as one web page, instead.")
@click.option("--bot-output", is_flag=True, help="With --html, add a tournament's bots' output and notes.")
def command(
    path: Path, turn: int | None, seat: int | None, step: bool, html: Path | None, bot_output: bool
) -> None:
    """Shows a game from its log: the board after each turn, what happened, the money and the result.

    Bots' notes are shown if they lie beside the log, or in its results folder's output/.

    \b
    Example:
      windcity replay game.jsonl --step
      windcity replay game.jsonl --html game.html
    """
    if html is not None and (turn is not None or seat is not None or step):
        raise InputError("--html writes a page with its own controls. Leave out --turn, --seat and --step.")
    with common.as_bad_input():
        log = read_log(path)
        private = read_notes(log, warn)
        if html is None or bot_output:  # pages get shared, so private notes and output go in only on request
            private |= private_beside(log)
        if html is not None:
            return _write_viewer(log, html, Extras(private=private))
        replay = TerminalReplay(log, seat, private)
    if seat is not None and seat >= len(log.header.bots):
        raise InputError(f"{path}: the seats are 0 to {len(log.header.bots) - 1}. Give --seat one of those.")
    if turn is not None and turn > replay.last:
        raise InputError(f"{path}: the turns are 0 to {replay.last}. Give --turn one of those.")
    if step and sys.stdin and sys.stdin.isatty() and sys.stdout.isatty():
        _step(replay, turn or 0)
    else:
        replay.show(turn or 0, replay.last if turn is None else turn)


def _write_viewer(log: Log, target: Path, extras: Extras) -> None:
    from windcity_arena.report import viewer_html

    if target.exists() and os.path.exists(log.source) and target.samefile(log.source):
        raise InputError(f"{target}: this is the log itself. Give --html another file.")
    page = viewer_html(log, extras).encode()
    prepare_file(target, "--html", "a web page", is_a_page)
    write_file(target, page)
    private = " It holds what is private to the bots' authors." if extras.private else ""
    say(f"Wrote {target}. Open it in a browser.{private}", err=target.is_symlink() or not target.is_file())


def _step(replay: TerminalReplay, turn: int) -> None:
    while True:
        click.clear()
        replay.show(turn, turn)
        say("Space or Enter: next   b: back   g: first   G: last   q: quit", dim=True)
        try:
            key = click.getchar()
        except EOFError:
            return
        if key in ("", "q", "Q", "\x1b"):
            return
        change = -1 if key in _BACK else _JUMPS.get(key, 1)
        if change == 1 and turn == replay.last:
            return
        turn = int(min(max(turn + change, 0), replay.last))
