from collections.abc import Generator
from contextlib import closing
from functools import cache
from pathlib import Path

import click

from windcity_arena.api import open_folder
from windcity_arena.audit import Rerun, find_games, reproduce
from windcity_arena.base import CheckFailed, InputError, Slot, count
from windcity_arena.cli.common import PATH, refuse_what_is_no_log, workers_option
from windcity_arena.cli.terminal.output import progress, say, warn
from windcity_arena.referee import Isolation, sandbox_obstacle

_OVERRUNS_SHOWN = 10


@click.command("reproduce")
@click.argument("path", type=PATH)
@workers_option
@click.option("--strict", is_flag=True, help="Fail, too, if a timeout or memory fault does not come back.")
@click.option("--no-sandbox", is_flag=True, help="Run the bots unconfined. Only for a folder that you trust.")
def command(path: Path, workers: int | None, strict: bool, no_sandbox: bool) -> None:
    """Runs the stored bots again, for a season, a results folder or one log, and names the first difference.

    A recorded timeout or memory fault is replayed; if it does not come back, it is listed as unconfirmed.

    \b
    Example:
      windcity reproduce results/demo/games/r01/r01-t001-d001-g1.jsonl
    """
    refuse_what_is_no_log(path)
    found = [find_games(part) for part in (open_folder(path, warn).parts() if path.is_dir() else [path])]
    if not found:
        raise InputError(f"{path}: no batch of this season is finished. Play one first.")
    total = sum(len(slots) for _, slots in found)
    if not no_sandbox and (obstacle := sandbox_obstacle()):
        raise InputError(f"There is no sandbox here: {obstacle}. If you trust these bots, pass --no-sandbox.")
    confirmed = unconfirmed = overruns = 0
    reruns = _reruns(found, "process" if no_sandbox else "sandbox", workers)
    with progress("Games") as update, closing(reruns):
        for done, rerun in enumerate(reruns, 1):
            update(done, total)
            confirmed += rerun.confirmed
            unconfirmed += len(rerun.unconfirmed)
            for fault in rerun.unconfirmed:
                say(f"Unconfirmed fault: {fault}", fg="yellow")
            for overrun in rerun.overruns:
                overruns += 1
                if overruns <= _OVERRUNS_SHOWN:
                    say(f"Over a limit here, with no fault in the log: {overrun}", fg="yellow")
            if rerun.difference:
                raise CheckFailed(f"the first decision that differs is in {rerun.difference}")
    if overruns:
        say(
            f"Bots passed a limit {count(overruns, 'time')} here. A slower machine can explain that.",
            fg="yellow",
        )
    if path.is_dir():
        say("Not checked: that no log is missing, and the leaderboards: see `windcity verify`", dim=True)
    faults = f" {count(confirmed, 'fault')} came back." if confirmed else ""
    if unconfirmed:
        summary = (
            f"{count(total, 'game')} played the same, but with {count(unconfirmed, 'unconfirmed fault')}."
        )
        if strict:
            raise CheckFailed(summary + faults)
        say(summary + faults, fg="yellow")
    else:
        say(f"OK: {count(total, 'game')} played the same, decision for decision.{faults}", fg="green")


def _reruns(
    found: list[tuple[Path, list[Slot]]], isolation: Isolation, workers: int | None
) -> Generator[Rerun, None, None]:
    warn_once = cache(warn)
    for folder, slots in found:
        yield from reproduce(folder, slots, isolation, workers, warn_once)
