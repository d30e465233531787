from contextlib import suppress
from pathlib import Path

import click

from windcity_arena.base import InputError, write_whole
from windcity_arena.cli import common
from windcity_arena.cli.terminal.grades import show_grades
from windcity_arena.cli.terminal.output import progress, say, say_json, warn
from windcity_arena.cli.terminal.screening import run_screen
from windcity_arena.course import add_flags, class_grades, grade_file, open_course
from windcity_arena.tournament import note_graded


@click.command("grade")
@click.argument("folders", metavar="DIR...", type=common.PATH, nargs=-1, required=True)
@common.grading_options
@click.option("--out", type=common.PATH, metavar="FILE", help="Write the grades to this CSV file.")
@click.option("--no-screen", is_flag=True, help="Do not look for copies and untouched starters.")
@common.workers_option
@common.json_option
def command(
    folders: tuple[Path, ...],
    config: Path | None,
    roster: Path | None,
    out: Path | None,
    no_screen: bool,
    workers: int | None,
    as_json: bool,
) -> None:
    """Turns a benchmark's marks into a grade for every student, on the scale in the config's `grading`.

    Each team's mark is from the run that marked its current entry; the class's later runs are found beside
    DIR. If the roster is Canvas's gradebook or Moodle's grading worksheet, FILE is that file with the grades
    filled in, ready to import.

    \b
    Example:
      windcity grade results/course --roster gradebook.csv --out grades.csv
    """
    if out:
        _check_target(out, roster, config)
    with common.as_bad_input(), progress("Reading logs") as update:
        course = open_course(folders, config, roster, warn, workers, update)
    grades = class_grades(course, warn)
    if not no_screen:
        runs = sorted(course.runs, key=lambda run: (not run.is_trial, run.finished_at))
        found = run_screen([run.results for run in runs], (), False, workers)
        add_flags(grades, found)
        for what in found.unchecked:
            warn(f"Not screened: {what}")
    data, what = grade_file(course, grades, warn) if out else (b"", "")
    if out:
        out.parent.mkdir(parents=True, exist_ok=True)
        write_whole(out, data, mode=0o600)
        for run in course.runs:
            with suppress(PermissionError):
                note_graded(run.results.folder, config=config, roster=roster)
    if as_json:
        return say_json({"grades": [each.row() for each in grades]})
    show_grades(course, grades)
    if out:
        say(f"\nWrote {out}: {what}.")


def _check_target(out: Path, roster: Path | None, config: Path | None) -> None:
    if out.is_dir() or out.suffix.lower() in (
        ".xlsx",
        ".xls",
        ".ods",
        ".yaml",
        ".yml",
        ".json",
        ".py",
        ".zip",
    ):
        raise InputError(f"{out}: the grades are a CSV file. Give --out a name such as grades.csv.")
    if any(given and given.exists() and out.exists() and out.samefile(given) for given in (roster, config)):
        raise InputError(f"{out}: this file is read, and is not overwritten. Give another --out.")
    if (out.parent / "manifest.json").exists() and out.name.casefold() in (
        "marks.csv",
        "games.csv",
        "leaderboard.csv",
    ):
        raise InputError(f"{out}: this is part of the results, which get published. Give another --out.")
