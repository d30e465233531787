import textwrap
from collections import Counter
from dataclasses import asdict
from functools import partial
from pathlib import Path

import click

from windcity_arena.base import CheckFailed, count, shorten
from windcity_arena.cli import common
from windcity_arena.cli.entry_terms import (
    config_option,
    entry_terms,
    no_sandbox_option,
)
from windcity_arena.cli.files import refuse_a_second_bots_folder
from windcity_arena.cli.terminal.output import progress, say, say_json, show_table, warn
from windcity_arena.course import Intake, TeamOutcome, kept_roster, read_roster, report_path
from windcity_arena.entries import bots_folder
from windcity_arena.execution import MAX_WORKERS, ProcessPool, default_workers
from windcity_arena.tournament import lists_folder, refuse_configs_names


@click.command("intake")
@click.argument("download", type=common.PATH)
@click.option("--to", type=common.PATH, default=".", metavar="DIR", help="The arena.  [default: this folder]")
@config_option
@click.option(
    "--roster",
    type=common.PATH,
    metavar="CSV",
    help="Who is in which team, and who should hand in.  [default: the last one given]",
)
@click.option(
    "--workers",
    type=click.IntRange(1, MAX_WORKERS),
    metavar="N",
    help="Checks at a time.  [default: one a core]",
)
@no_sandbox_option
@common.json_option
def command(
    download: Path,
    to: Path,
    config: Path | None,
    roster: Path | None,
    workers: int | None,
    no_sandbox: bool,
    as_json: bool,
) -> None:
    """Checks every hand-in in a course's DOWNLOAD, and enters one bot for each team into the arena's bots/.

    DOWNLOAD is a folder or an archive: from Canvas, Moodle, Gradescope, GitHub Classroom or Blackboard, or
    with a file or folder for each team. A bot that can finish a game is entered, with a warning if it
    forfeits others. Run it again on a later download, and it checks only what has changed. The exit status
    is 1 if a team is refused.

    \b
    Example:
      windcity intake submissions.zip --config configs/tournament.yaml --roster class.csv
    """
    if to == Path():
        refuse_a_second_bots_folder()
    terms, parsed = entry_terms(to, config, no_sandbox)
    teams = read_roster(roster) if roster else None
    for warning in teams.warnings if teams else ():
        warn(warning)
    if download.exists() and not to.exists() and to.parent.is_dir():
        to.mkdir()
    bots = bots_folder(to)
    if teams is None and (teams := kept_roster(bots)):
        say(f"The roster is the last one that was given, {teams.sheet.source}.", err=True)
    intake = Intake(bots, terms, warn, teams, partial(refuse_configs_names, parsed) if parsed else None)
    with ProcessPool(workers or default_workers()) as pool, progress("Teams") as update:
        outcomes = intake.take(download, pool.map_unordered, update)
    refused = [outcome for outcome in outcomes if outcome.status == "refused"]
    if as_json:
        say_json({"entries": [asdict(outcome) for outcome in outcomes]})
    else:
        _show(outcomes, refused, bots)
    if parsed and not lists_folder(parsed, bots):
        warn(f"{config} does not name the folder {bots}. Add it under `bots`, or check --to.")
    if refused:
        folder = report_path(bots, refused[0].team).parent
        raise CheckFailed(
            f"{count(len(refused), 'team is', 'teams are')} refused. The reports are in {folder}."
        )


def _show(outcomes: list[TeamOutcome], refused: list[TeamOutcome], bots: Path) -> None:
    for outcome in refused:
        say(f"{outcome.team} ({report_path(bots, outcome.team)})", fg="red", bold=True)
        say(textwrap.indent(outcome.report, "  "))
    for outcome in outcomes:
        for warning in outcome.warnings:
            say(f"{outcome.team}: {warning}", fg="yellow")
    titles = ["Team", "Status", "SHA-256", "Why"]
    rows = [
        [each.team, each.status + ", late" * each.late, (each.sha256 or "")[:12], shorten(each.why, 160)]
        for each in outcomes
    ]
    show_table(titles, rows, left=titles)
    totals: Counter[str] = Counter(outcome.status for outcome in outcomes)
    order = ("entered", "unchanged", "refused", "missing")
    say(
        f"\n{count(len(outcomes), 'team')}: "
        + ", ".join(f"{totals[s]:,} {s}" for s in order if totals[s])
        + "."
    )
