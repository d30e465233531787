import os
import sys
from pathlib import Path

import click

from windcity_arena.base import Entrant, InputError, Limits, quote, shorten
from windcity_arena.cli import common
from windcity_arena.cli.terminal.check_report import as_argument, near
from windcity_arena.cli.terminal.output import say, shell, warn
from windcity_arena.entries import Catalogue, inspection_runner
from windcity_arena.game import KINDS, Log, recheck
from windcity_arena.lab import LogDebugger, Origin, Stop, find_bot, own_steps
from windcity_arena.referee import ISOLATIONS, Isolation, choose_isolation, environment, sandbox_obstacle
from windcity_arena.results import is_log, read_log
from windcity_arena.tournament import Config, read_config


@click.command("debug")
@click.argument("path", metavar="LOG", type=common.PATH)
@click.option("--seat", type=click.IntRange(0, 4), metavar="N", help="[default: the one that forfeited]")
@click.option("--bot", metavar="BOT", help="The bot to run.  [default: yours of the name in the log]")
@click.option("--turn", type=click.IntRange(min=0), metavar="T", help="Stop in this turn; 0 is the set-up.")
@click.option("--kind", type=click.Choice(KINDS, case_sensitive=False), help="With --turn: stop only here.")
@click.option("--config", type=common.PATH, help="Use this tournament's limits and entrants.")
@click.option(
    "--isolation",
    type=click.Choice(ISOLATIONS, case_sensitive=False),
    default="none",
    help="Any but `none` runs the bot in a process of its own, under the limits and without pdb.",
)
def command(
    path: Path,
    seat: int | None,
    bot: str | None,
    turn: int | None,
    kind: str | None,
    config: Path | None,
    isolation: str,
) -> None:
    """Runs a bot in this process, unconfined, on the views that a seat had in LOG.

    It says where the answers differ from the log's, shows the bot's notes, and opens pdb at the fault or in
    the chosen turn.

    \b
    Example:
      windcity debug game.jsonl --seat 0 --bot mine --turn 7
    """
    _hash_as_bots_do(path)
    with common.as_bad_input():
        log = read_log(path)
        seat = _seat(log, recheck(log).faults, seat)
        origin = Origin(path, log.header.bots[seat])
    stop = _stop(log, seat, turn, kind)
    parsed = read_config(config) if config else None
    limits = parsed.limits if parsed else origin.manifest.limits() if origin.manifest else Limits()
    chosen = choose_isolation(isolation, warn)
    safest: Isolation = "process" if sandbox_obstacle() else "sandbox"
    if bot is None:
        entrant = _own_bot(origin, parsed, safest, confined=chosen == "sandbox")
    else:
        entrant = find_bot(bot, parsed, safest if chosen == "none" else chosen, warn).entrant
    entrant = origin.with_options(entrant)
    if entrant.command and chosen == "none":
        chosen = choose_isolation("auto", warn)
    if stop and chosen != "none":
        raise InputError("--turn opens pdb, which needs a Python bot and `--isolation none`. Leave it out.")

    place = "in this process, unconfined" if chosen == "none" else f"with isolation {chosen}"
    what = near(entrant.source) if entrant.has_files else entrant.name
    options = f" with {shorten(str(entrant.options), 200)}" if entrant.options else ""
    say(f"Running {what}{options} for seat {seat} ({origin.name}), {place}.")
    debugger = LogDebugger(log, seat, entrant, limits, say)
    if chosen == "none":
        debugger.in_this_process(stop)
    else:
        debugger.in_own_process(chosen, lambda text: click.echo(text, err=True, nl=False))


def _hash_as_bots_do(log: Path) -> None:
    """Starts again with a seat's hash seed, or a bot that walks a set of strings would play another game."""
    wanted = {"PYTHONHASHSEED": environment()["PYTHONHASHSEED"]}
    # A program that merely calls this command must not be started again.
    is_whole_process = sys.argv[1:2] == ["debug"] and os.name == "posix"
    if is_whole_process and is_log(log) and not wanted.items() <= os.environ.items():
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | wanted)


def _seat(log: Log, faults: list[str | None], seat: int | None) -> int:
    forfeited = [number for number, fault in enumerate(faults) if fault]
    if seat is None and len(forfeited) == 1:
        return forfeited[0]
    if seat is None or seat >= len(faults):
        seats = ", ".join(f"{number} for {quote(name)}" for number, name in enumerate(log.header.bots))
        raise InputError(f"{log.source}: give --seat: {seats}.")
    return seat


def _stop(log: Log, seat: int, turn: int | None, kind: str | None) -> Stop | None:
    if turn is None:
        if kind:
            raise InputError("--kind picks a decision within a turn. Give --turn too.")
        return None
    turns = {step.game.turn for step in own_steps(log, seat) if kind in (None, step.decision.kind)}
    if turn not in turns:
        listed = shorten(", ".join(map(str, sorted(turns))), 300)
        cure = f"Choose from: {listed}." if turns else "It has none in this game."
        what = f"`{kind}`" if kind else "decision"
        raise InputError(f"{log.source}: seat {seat} has no {what} in turn {turn}. {cure}")
    return Stop(turn, kind)


def _own_bot(origin: Origin, config: Config | None, looking: Isolation, confined: bool) -> Entrant:
    with inspection_runner(looking) as runner:
        catalogue = Catalogue(runner, config.base if config else Path(), Limits(), warn)
        entrant = origin.local_bot(catalogue, config)
    if entrant is None:
        stored = origin.stored is not None and origin.stored.has_files
        copy = " The folder's own copy is run only if you name it; `windcity reproduce` sandboxes it."
        raise InputError(
            f"There is no bot {quote(origin.name)} here. Name yours with --bot.{copy if stored else ''}"
        )
    if origin.may_be_a_strangers(entrant) and not confined:
        raise InputError(
            f"{near(entrant.source)} was submitted or came with the results, and would run unconfined. Pass "
            f"`--isolation sandbox`, or if you trust it, `--bot {shell(as_argument(entrant))}`."
        )
    return entrant
