import os
import sys
from contextlib import suppress
from pathlib import Path

import click

from windcity_arena.base import Entrant, Fault, InputError, Limits, quote, shorten
from windcity_arena.building import EntryRunner
from windcity_arena.cli import common
from windcity_arena.cli.files import prepare_file, write_file
from windcity_arena.cli.terminal.check_report import as_argument, near
from windcity_arena.cli.terminal.output import quote_word, say, shell, warn
from windcity_arena.entries import Catalogue, inspection_runner
from windcity_arena.game import KINDS, Log, recheck
from windcity_arena.lab import LogDebugger, Origin, Stop, command_input, find_bot, own_steps, playable
from windcity_arena.referee import ISOLATIONS, Isolation, choose_isolation, environment, sandbox_obstacle
from windcity_arena.report import own_seat
from windcity_arena.results import is_log, read_log
from windcity_arena.tournament import Config, read_config


@click.command("debug")
@click.argument("path", metavar="LOG", type=common.PATH)
@click.option(
    "--seat", type=click.IntRange(0, 4), metavar="N", help="[default: yours, or the forfeiting one]"
)
@click.option("--bot", metavar="BOT", help="The bot to run.  [default: yours of the name in the log]")
@click.option("--turn", type=click.IntRange(min=0), metavar="T", help="Stop in this turn; 0 is the set-up.")
@click.option("--kind", type=click.Choice(KINDS, case_sensitive=False), help="With --turn: stop only here.")
@click.option(
    "--input",
    "input_file",
    type=common.PATH,
    metavar="FILE",
    help="Only write the lines that a command bot in this seat is sent, for gdb or a sanitizer.",
)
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
    input_file: Path | None,
    config: Path | None,
    isolation: str,
) -> None:
    """Runs a bot in this process, unconfined, on the views that a seat had in LOG.

    It says where the answers differ from the log's, shows the bot's notes, and opens pdb at the fault or in
    the chosen turn. A command bot runs in a process of its own, and that turn's answers are shown.

    \b
    Examples:
      windcity debug game.jsonl --seat 0 --bot mine --turn 7
      windcity debug game.jsonl --seat 0 --input input.txt
    """
    _hash_as_bots_do(path)
    with common.as_bad_input():
        log = read_log(path)
        seat = _seat(log, recheck(log).faults, own_seat(log) if seat is None else seat)
        origin = Origin(path, log.header.bots[seat])
    stop = _stop(log, seat, turn, kind)
    parsed = read_config(config) if config else None
    limits = parsed.limits if parsed else origin.manifest.limits() if origin.manifest else Limits()
    chosen = choose_isolation(isolation, warn)
    safest: Isolation = "process" if sandbox_obstacle() else "sandbox"
    if input_file:
        prepare_file(input_file, "--input", "a bot's input", _is_a_bots_input)
    if bot is None:
        entrant = _own_bot(origin, parsed, safest, chosen, may_be_absent=bool(input_file))
    else:
        looking = safest if chosen == "none" else chosen
        reference = click.get_current_context().with_resource(playable(bot, parsed, looking))
        entrant = find_bot(reference, parsed, looking, warn).entrant
    entrant = origin.with_options(entrant)
    if entrant.command and chosen == "none":
        chosen = choose_isolation("auto", warn)
    if input_file:
        with EntryRunner(chosen) as runner:
            lines = command_input(runner, log, seat, entrant, limits)
            write_file(input_file, b"".join(lines))
            _say_how_to_feed(runner, entrant, input_file, f"the {len(lines)} lines that seat {seat} is sent")
        return

    place = "in this process, unconfined" if chosen == "none" else f"with isolation {chosen}"
    what = near(entrant.source) if entrant.has_files else entrant.name
    options = f" with {shorten(str(entrant.options), 200)}" if entrant.options else ""
    say(f"Running {what}{options} for seat {seat} ({origin.name}), {place}.")
    debugger = LogDebugger(log, seat, entrant, limits, say)
    if chosen == "none":
        debugger.in_this_process(stop)
    else:
        with EntryRunner(chosen, lambda _, text: click.echo(text, err=True, nl=False)) as runner:
            debugger.in_own_process(runner, stop)


def _is_a_bots_input(path: Path) -> bool:
    with open(path, "rb") as file:
        return file.read(15) == b'{"type":"hello"'


def _say_how_to_feed(runner: EntryRunner, entrant: Entrant, file: Path, what: str) -> None:
    if file.is_char_device() or file.is_fifo():  # such as /dev/stdout
        return
    program = "./PROGRAM"
    if entrant.command:
        with suppress(Fault):  # its build fails
            built = runner.program(entrant)
            folder = built.folder if os.path.isdir(built.folder) else os.path.dirname(built.folder)
            program = f"-cd {shell(folder)} --args {' '.join(map(quote_word, built.command))}"
    run = quote_word(f"run < {shell(file.resolve())}")
    say(f"Wrote {file}, with {what}. To see where a native bot crashes:")
    say(f"  gdb -ex {run} -ex backtrace {program}")
    say("For line numbers and more checks, build it with a sanitizer, as in:")
    say(f"  c++ -g -fsanitize=address,undefined bot.cpp && ./a.out < {shell(file)}")


def _hash_as_bots_do(log: Path) -> None:
    """Restarts Python with the bots' hash seed, on which the order of a set of strings depends."""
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


def _own_bot(
    origin: Origin, config: Config | None, looking: Isolation, asked: Isolation, may_be_absent: bool
) -> Entrant:
    """With `may_be_absent`, a bot that is not here gives an entrant that only carries its options."""
    with inspection_runner(looking) as runner:
        catalogue = Catalogue(runner, config.base if config else Path(), Limits(), warn)
        entrant = origin.local_bot(catalogue, config)
    if entrant is None and may_be_absent:
        warn(
            f"There is no bot {quote(origin.name)} here, so the questions are written in full. "
            "Name yours with --bot to get just what it asks for."
        )
        return Entrant(origin.name, "builtin", "", options=origin.stored.options if origin.stored else {})
    if entrant is None:
        stored = origin.stored is not None and origin.stored.has_files
        copy = " The folder's own copy is run only if you name it; `windcity reproduce` sandboxes it."
        raise InputError(
            f"There is no bot {quote(origin.name)} here. Name yours with --bot.{copy if stored else ''}"
        )
    # A command bot never runs in this process, and gets the sandbox wherever there is one.
    confined = asked == "sandbox" or (bool(entrant.command) and (asked, looking) == ("none", "sandbox"))
    if origin.may_be_a_strangers(entrant) and not confined:
        raise InputError(
            f"{near(entrant.source)} was submitted or came with the results, and would run unconfined. Pass "
            f"`--isolation sandbox`, or if you trust it, `--bot {shell(as_argument(entrant))}`."
        )
    return entrant
