from pathlib import Path

import click

from windcity_arena.api import open_folder
from windcity_arena.base import InputError, count
from windcity_arena.cli.common import PATH, as_bad_input, grading_options, workers_option
from windcity_arena.cli.terminal.output import progress, say, warn
from windcity_arena.course import open_course, write_class_feedback
from windcity_arena.tournament import class_runs, runs_in


@click.command("feedback")
@click.argument("folders", metavar="DIR...", type=PATH, nargs=-1, required=True)
@click.option("--out", type=PATH, required=True, metavar="OUT", help="The folder for the teams' folders.")
@grading_options
@workers_option
def command(
    folders: tuple[Path, ...], out: Path, config: Path | None, roster: Path | None, workers: int | None
) -> None:
    """Writes a private folder for each team of a tournament or a season.

    OUT/<bot>/index.html has its rank, games, replays, times, faults with their tracebacks, and its own
    output. It has nothing private of a rival's, so send each team its own folder.

    For a benchmark it has the mark and the grade in place of the rank, and takes what `grade` takes. Refused
    and missing students get a folder too, and everyone a zip file, named as Canvas or Moodle takes it back.

    \b
    Example:
      windcity feedback results/winter --out feedback
    """
    is_course = any(run.manifest.seed and not run.manifest.config.stages for run in runs_in(folders))
    if not is_course and (config or roster or len(folders) > 1):
        raise InputError(f"{folders[0]}: this is no finished benchmark. Give just one folder, and --out.")
    upload, by_hand = None, list[Path]()
    with as_bad_input(), progress("Feedback") as update:
        if is_course:
            # The students must be told the grades that went into the gradebook.
            graded = next(filter(None, (run.graded_with for run in class_runs(folders[0]))), {})
            config, roster = (
                config or _still_there(graded.get("config")),
                roster or _still_there(graded.get("roster")),
            )
            course = open_course(folders, config, roster, warn, workers, update)
            written, upload, by_hand = write_class_feedback(course, out, warn, update)
        else:
            written = open_folder(folders[0], warn, workers).write_feedback(out, update)
    for team, path in written.items():
        if path.name != team:
            say(f"The folder of {team} is {path.name}, since its name will not do as a folder's.")
    say(f"Wrote the feedback of {count(len(written), 'team')} in {out}. Send each team its own folder only.")
    if upload:
        say(f"Upload {upload} to the course site, which gives each student their own zip file.")
    if upload and by_hand:
        say(
            "The site has no place for these, so send them yourself:\n"
            + "\n".join(f"  {each}" for each in by_hand)
        )


def _still_there(file: Path | None) -> Path | None:
    if file and not file.is_file():
        warn(f"The class was graded with {file}, which is gone. The grades told here may differ.")
        return None
    return file
