from pathlib import Path

import click

from windcity_arena.base import InputError, count
from windcity_arena.cli.common import PATH, as_bad_input, workers_option
from windcity_arena.cli.terminal.output import progress, say, warn
from windcity_arena.execution import default_workers
from windcity_arena.report import tournament_teams, write_feedback
from windcity_arena.results import ENTRANTS, GAMES, OUTPUT, REPORT
from windcity_arena.season import is_season
from windcity_arena.tournament import read_results


@click.command("feedback")
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--out", type=PATH, required=True, metavar="OUT", help="The folder for the teams' folders.")
@workers_option
def command(folder: Path, out: Path, workers: int | None) -> None:
    """Writes a private folder for each team of a tournament or a season.

    OUT/<bot>/index.html has its rank, games, replays, times, faults with their tracebacks, and its own
    output. It has nothing private of a rival's, so send each team its own folder.

    \b
    Example:
      windcity feedback results/winter --out feedback
    """
    _check_place(folder, out)
    with as_bad_input():
        if is_season(folder):
            from windcity_arena.season import write_season_feedback

            folders = write_season_feedback(folder, out)
        else:
            folders = _for_tournament(folder, out, workers or default_workers())
    for team, path in folders.items():
        if path.name != team:
            say(f"The folder of {team} is {path.name}, since its name will not do as a folder's.")
    say(f"Wrote the feedback of {count(len(folders), 'team')} in {out}. Send each team its own folder only.")


def _check_place(folder: Path, out: Path) -> None:
    if not out.resolve().is_relative_to(folder.resolve()):
        return
    parts = out.resolve().relative_to(folder.resolve()).parts
    if not parts or parts[0].lower() in (REPORT, GAMES, ENTRANTS, OUTPUT, "batches", "final"):
        raise InputError(f"{out}: this is part of the results, which get published. Give another --out.")
    warn(f"{out} lies in {folder}. It is private, so leave it out when you publish that folder.")


def _for_tournament(folder: Path, out: Path, workers: int) -> dict[str, Path]:
    with progress("Reading logs") as update:
        results = read_results(folder, update, workers)
    if not (folder / OUTPUT).is_dir():
        warn(f"{folder} has no {OUTPUT}/, so the feedback has no times, tracebacks or output.")
    with progress("Writing feedback") as update:
        return write_feedback(out, results.name, tournament_teams(results), update)
