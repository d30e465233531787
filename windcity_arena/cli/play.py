import os
from pathlib import Path

import click

from windcity_arena.cli import common
from windcity_arena.cli.terminal import say, shell, show_table
from windcity_arena.inputs.errors import InputError
from windcity_arena.inputs.text import count
from windcity_arena.referee.job import Job, Outcome
from windcity_arena.referee.stage import Stage
from windcity_arena.results.layout import write_whole
from windcity_arena.results.store import packed

_ENDINGS = {
    "north": "The storm blew out to the north",
    "last_player": "All but one went bankrupt",
    "turn_limit": "The turn limit was reached",
}


@click.command("play")
@click.argument("bots", metavar="BOT BOT...", nargs=-1, required=True)
@click.option("--seed", metavar="S", help="[default: a fresh one]")
@click.option(
    "--log", type=common.PATH, metavar="FILE", help="Write the game's log; gzipped if it ends in .gz."
)
@common.isolation_option
@common.config_option
def command(
    bots: tuple[str, ...], seed: str | None, log: Path | None, isolation: str | None, config: Path | None
) -> None:
    """Plays one game, with the bots in seat order. What they print goes to standard error.

    With `--isolation none` they run in this process, so `breakpoint()` works.

    \b
    Example:
      windcity play bots/thrifty.py greedy --seed demo --log game.jsonl
    """
    terms, seed = common.conditions(config, isolation), common.seed_or_fresh(seed)
    terms.check_table(len(bots))
    if log is not None:
        _prepare_for_log(log)
    job = Job(tuple(offer.entrant for offer in terms.find(bots)), seed, terms.ruleset, terms.limits)
    with Stage(terms.isolation, echo=lambda _, text: click.echo(text, err=True, nl=False)) as stage:
        outcome = stage.play(job)
    if log is not None:
        _write_log(log, outcome.log)
    _show(job, outcome)
    if log is not None:
        say(f"Watch it: windcity replay {shell(log)}")


def _prepare_for_log(path: Path) -> None:
    """Fails before the game rather than after it."""
    if path.is_dir():
        raise InputError(f"{path}: this is a folder. Give --log a file's name.")
    if path.is_file():
        with open(path, "rb") as file:
            if (start := file.read(8)) and not start.startswith((b"{", b"\x1f\x8b")):
                raise InputError(
                    f"{path}: this file is not a log, so it is not overwritten. Give another --log."
                )
    path.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(f"{path}: cannot be written. Give another --log.")


def _write_log(path: Path, log: bytes) -> None:
    data = packed(log) if path.suffix.lower() == ".gz" else log
    if path.is_symlink() or (path.exists() and not path.is_file()):  # such as /dev/stdout
        path.write_bytes(data)
    else:
        write_whole(path, data)


def _show(job: Job, outcome: Outcome) -> None:
    result = outcome.result
    for seat, report in enumerate(outcome.seats):
        if report.fault:
            say(
                f"{job.entrants[seat].name} (seat {seat}) forfeits: {report.detail.rstrip()}",
                err=True,
                fg="red",
            )
    say(f"{_ENDINGS[result.end]} after {count(outcome.turns, 'turn')}. Seed: {job.seed}")
    rows = (
        [
            str(result.places[seat]),
            str(seat),
            job.entrants[seat].name,
            str(result.scores[seat]),
            report.fault or "",
        ]
        for seat, report in sorted(enumerate(outcome.seats), key=lambda pair: result.places[pair[0]])
    )
    show_table(["Place", "Seat", "Bot", "Score", "Forfeit"], rows, left=["Bot", "Forfeit"])
