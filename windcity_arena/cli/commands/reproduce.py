from contextlib import closing
from pathlib import Path

import click

from windcity_arena.audit.reproduce import find_games, reproduce
from windcity_arena.cli.common import PATH, refuse_what_is_no_log, workers_option
from windcity_arena.cli.terminal.output import progress, say, warn
from windcity_arena.inputs.errors import CheckFailed, InputError
from windcity_arena.inputs.text import count
from windcity_arena.referee.isolation import sandbox_obstacle

_OVERRUNS_SHOWN = 10


@click.command("reproduce")
@click.argument("path", type=PATH)
@workers_option
@click.option("--strict", is_flag=True, help="Fail, too, if a timeout or memory fault does not come back.")
@click.option("--no-sandbox", is_flag=True, help="Run the bots unconfined. Only for a folder that you trust.")
def command(path: Path, workers: int | None, strict: bool, no_sandbox: bool) -> None:
    """Runs the stored bots again, for a results folder or one of its logs, and names the first difference.

    A recorded timeout or memory fault is replayed; if it does not come back, it is listed as unconfirmed.

    \b
    Example:
      windcity reproduce results/demo/games/r01/r01-t001-d001-g1.jsonl
    """
    refuse_what_is_no_log(path)
    folder, logs = find_games(path)
    if not no_sandbox and (obstacle := sandbox_obstacle()):
        raise InputError(f"There is no sandbox here: {obstacle}. If you trust these bots, pass --no-sandbox.")
    confirmed = unconfirmed = overruns = 0
    reruns = reproduce(folder, logs, "process" if no_sandbox else "sandbox", workers, warn)
    with progress("Games") as update, closing(reruns):
        for done, rerun in enumerate(reruns, 1):
            update(done, len(logs))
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
            f"{count(len(logs), 'game')} played the same, but with {count(unconfirmed, 'unconfirmed fault')}."
        )
        if strict:
            raise CheckFailed(summary + faults)
        say(summary + faults, fg="yellow")
    else:
        say(f"OK: {count(len(logs), 'game')} played the same, decision for decision.{faults}", fg="green")
