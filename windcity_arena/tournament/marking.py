"""A benchmark's runs: the first marks the class, and each later one only the entries that are new or changed.

So a mark never moves. Each run has a private note, which says whether it continues another.
"""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from windcity_arena.base import MB, CheckFailed, Entrant, InputError, read_bytes, write_whole
from windcity_arena.results import Manifest, inside, read_manifest
from windcity_arena.tournament.groups import references_of

NOTE = ".marking.json"


class MarkingNote(msgspec.Struct, frozen=True):
    config: str | None = None
    """The path from the results folder to the config's file."""
    is_trial: bool = False
    """Whether `--bots` took the place of the class."""
    continues: str | None = None
    """The commitment of the class's first run, if this is a later one."""
    shown: bool = False
    """Whether `feedback` or `export` has shown its deals."""
    graded_with: dict[str, str] = {}
    """The paths to the `config` and the `roster` that `grade --out` was last given, for `feedback`."""


class MarkingRun(NamedTuple):
    folder: Path
    manifest: Manifest
    note: MarkingNote

    @property
    def first(self) -> str:
        """The commitment of the class's first run."""
        return self.note.continues or self.manifest.commitment

    @property
    def config(self) -> Path | None:
        """Its config's file, if that is still there."""
        path = self._from_here(self.note.config or "")
        return path if path.is_file() else None

    @property
    def graded_with(self) -> dict[str, Path]:
        return {key: self._from_here(path) for key, path in self.note.graded_with.items()}

    def _from_here(self, path: str) -> Path:
        return Path(os.path.relpath(os.path.realpath(self.folder / path)))

    def entrants(self) -> list[Entrant]:
        return [each.with_known_options(self.folder) for each in self.manifest.entrants]


def read_run(folder: Path) -> MarkingRun:
    """A run without a note, such as one of release 1.1.0, may have shown its deals."""
    manifest, note = read_manifest(folder), MarkingNote(shown=True)
    with suppress(InputError, CheckFailed, msgspec.DecodeError):
        note = msgspec.json.decode(read_bytes(inside(folder, NOTE), MB), type=MarkingNote)
    return MarkingRun(folder, manifest, note)


def write_note(folder: Path, note: MarkingNote) -> None:
    write_whole(folder / NOTE, json.dumps(msgspec.to_builtins(note)).encode(), mode=0o600, durable=True)


def note_shown(folder: Path) -> None:
    """Notes that a benchmark's deals have been shown, so that a late entry gets other deals.

    It does nothing to a tournament that is no benchmark.
    """
    if not (run := read_run(folder)).note.shown:
        write_note(folder, msgspec.structs.replace(run.note, shown=True))


def note_graded(folder: Path, **files: Path | None) -> None:
    paths = {
        key: os.path.relpath(file.resolve(), folder.resolve())
        for key, file in files.items()
        if file and file.is_file()
    }
    if paths != (note := read_run(folder).note).graded_with:
        write_note(folder, msgspec.structs.replace(note, graded_with=paths))


def runs_in(folders: Iterable[Path]) -> list[MarkingRun]:
    """The benchmarks among these folders, with `course-9` before `course-10`."""
    runs = []
    for folder in sorted(folders, key=lambda folder: (len(folder.name), folder.name)):
        with suppress(InputError, CheckFailed, OSError):
            if references_of((run := read_run(folder)).manifest):
                runs.append(run)
    return runs


def class_runs(folder: Path) -> list[MarkingRun]:
    """This run, with the runs beside it that mark the same class. The first run comes first."""
    own = read_run(folder)
    beside = (path.parent for path in Path(os.path.relpath(folder / os.pardir)).glob("*/manifest.json"))
    others = (
        runs_in(other for other in beside if not other.samefile(folder))
        if references_of(own.manifest)
        else []
    )
    # Two first runs with one fixed seed can have one commitment.
    runs = [
        own,
        *(run for run in others if run.first == own.first and (run.note.continues or own.note.continues)),
    ]
    return sorted(runs, key=lambda run: (bool(run.note.continues), len(run.folder.name), run.folder.name))


def identity(entrant: Entrant) -> tuple[object, ...]:
    """Equal for two entrants that must get the same mark. A built-in bot plays the same in every version."""
    code = entrant.sha256 or (entrant.source, entrant.version if entrant.kind == "installed" else None)
    return entrant.name, code, entrant.bot, json.dumps(entrant.options, sort_keys=True)


def marking_terms(manifest: Manifest, entrants: Iterable[Entrant]) -> dict[str, object]:
    """All that a mark depends on, but for the entry and the seed."""
    config, references = manifest.config, references_of(manifest)
    return {
        "`format`": (config.format, config.stages),
        "`references`": [identity(each) for each in entrants if each.name in references],
        "`ruleset`": manifest.ruleset().json,
        **{f"`{key}`": getattr(config, key) for key in ("deals", "table_size", "limits")},
        **{f"`{key}`": value for key, value in config.settings.items() if key != "references"},
    }
