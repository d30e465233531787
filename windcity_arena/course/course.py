"""Opens all that grades are made from: a benchmark's runs, their config, the entries and the roster."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from windcity_arena.base import InputError, Warn, read_yaml, typed_path
from windcity_arena.course.grading import Grading, read_grading
from windcity_arena.course.records import kept_roster
from windcity_arena.course.roster import Roster
from windcity_arena.course.roster_file import read_roster
from windcity_arena.entries import entries_in, is_entry, read_bot, read_receipt
from windcity_arena.results import MANIFEST, Results
from windcity_arena.tournament import (
    Config,
    MarkingRun,
    Progress,
    class_runs,
    marking_terms,
    parse_config,
    read_results,
    references_of,
)


@dataclass(frozen=True)
class Run:
    results: Results
    is_trial: bool
    terms: str
    """Equal for two runs whose marks can be compared."""
    finished_at: float


@dataclass(frozen=True)
class Course:
    runs: list[Run]
    """If several have marked one entry, the first of them counts."""
    config: Path | None
    grading: Grading | None
    bots: list[Path]
    """The folders that hold the class's entries."""
    given_roster: Roster | None
    kept_roster: Roster | None
    """The last one that `intake` was given."""

    @property
    def roster(self) -> Roster | None:
        return self.given_roster or self.kept_roster


def open_course(
    folders: Sequence[Path],
    config: Path | None,
    roster: Path | None,
    warn: Warn,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Course:
    """Each folder brings the other runs of its class. `config` defaults to the one that was run."""
    found = _finished_runs(folders)
    path = config or next((run.config for run in reversed(found) if run.config), None)
    if path is None and any(run.note.config for run in found):
        warn(f"The config of {folders[0]} is no longer where it was. For its `grading`, give --config.")
    parsed = parse_config(read_yaml(path), path, with_bots=False) if path else None
    grading = read_grading(parsed.keys["grading"]) if parsed and "grading" in parsed.keys else None
    given = read_roster(roster) if roster else None
    for warning in given.warnings if given else ():
        warn(warning)
    runs = [
        Run(
            read_results(run.folder, progress, workers),
            run.note.is_trial,
            repr(marking_terms(run.manifest, run.entrants())),
            (run.folder / MANIFEST).stat().st_mtime,
        )
        for run in found
    ]
    # A class that was marked anew under other terms gets the new marks. Under the same terms, the old stand.
    newest = {run.terms: run.finished_at for run in sorted(runs, key=lambda run: run.finished_at)}
    runs.sort(key=lambda run: (run.is_trial, -newest[run.terms], run.finished_at))
    bots = _bots_folders(parsed, found)
    return Course(runs, path, grading, bots, given, next(filter(None, map(kept_roster, bots)), None))


def _finished_runs(folders: Sequence[Path]) -> list[MarkingRun]:
    runs: dict[Path, MarkingRun] = {}
    for folder in folders:
        for run in class_runs(folder):
            if not references_of(run.manifest):
                raise InputError(
                    f"{folder}: this is no benchmark, so it has no marks. Run a config with "
                    "`format: benchmark`."
                )
            if run.manifest.seed is not None:
                runs.setdefault(run.folder.resolve(), run)
            elif run.folder == folder:
                raise InputError(f"{folder}: the run is unfinished. Run its config again to resume it.")
    return list(runs.values())


def _bots_folders(config: Config | None, runs: list[MarkingRun]) -> list[Path]:
    """Those that the config lists. Else the arena's own, if the entries that were marked came from there."""
    is_trial = all(run.note.is_trial for run in runs)
    if config and "bots" in config.keys:
        paths = [typed_path(read_bot(item).target, config.base) for item in config.keys["bots"].items()]
        folders = [path for path in paths if path.is_dir() and not is_entry(path)]
        if not is_trial:
            return folders
    else:
        homes = [
            runs[0].folder.resolve().parent.parent,
            *([config.base, config.base / ".."] if config else []),
        ]
        folders = list(dict.fromkeys((home / "bots").resolve() for home in homes))
    marked = {(each.name, each.sha256) for run in runs for each in run.manifest.entrants}
    return [folder for folder in folders if _handed_in(folder) & marked]


def _handed_in(bots: Path) -> set[tuple[str, str]]:
    receipts = filter(None, map(read_receipt, entries_in(bots)))
    return {(name, receipt.sha256) for receipt in receipts for name in receipt.bots}
