"""The public part of a season: all that `verify` needs, and no source, output, secret or running batch."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from windcity_arena.base import InputError
from windcity_arena.results import ENTRANTS, GAMES, MANIFEST, OUTPUT, REPORT, RULINGS, files_under, inside
from windcity_arena.season.layout import FINAL, JOURNAL, LEADERBOARD, SECRET, SETTINGS, batch_name
from windcity_arena.season.leaderboard import leaderboard_json
from windcity_arena.season.site.build import site_files
from windcity_arena.season.state import State
from windcity_arena.season.zipping import zipped

PublicFile = tuple[str, Path | bytes]
_PUBLIC_IN_RESULTS = ("leaderboard.json", "leaderboard.csv", "leaderboard.md", "games.csv", "marks.csv")


def public_files(folder: Path, state: State) -> Iterator[PublicFile]:
    """As of `state`, whatever is played meanwhile. Only what is known to be public is listed."""
    with open(folder / JOURNAL, "rb") as journal:
        yield JOURNAL, journal.read(state.position.offset)
    yield LEADERBOARD, leaderboard_json(state)
    for address, data in site_files(folder, state):
        yield f"{REPORT}/{address}", data
    for number in range(1, state.batches + 1):
        yield from _results_files(folder, batch_name(number), [GAMES])
    if state.final == "finished":
        yield from _results_files(folder, FINAL, [GAMES, REPORT])


def private_files(folder: Path, state: State) -> Iterator[PublicFile]:
    """What must be added to the public files for the season to go on from them."""
    names = [SECRET, SETTINGS, ".gitignore"]
    for source in sorted({version.entrant.source for version in state.version_of if version.sha256}):
        names += _all_under(folder, source)
    for number in range(1, state.batches + 1):
        names += _all_under(folder, f"{batch_name(number)}/{OUTPUT}")
    if state.final == "finished":
        names += _all_under(folder, f"{FINAL}/{OUTPUT}") + _all_under(folder, f"{FINAL}/{ENTRANTS}")
    return ((name, path) for name in names if (path := inside(folder, name)).is_file())


def _all_under(folder: Path, name: str) -> list[str]:
    path = inside(folder, name)
    return (
        sorted(each.relative_to(folder).as_posix() for each in path.rglob("*")) if path.is_dir() else [name]
    )


def _results_files(folder: Path, name: str, subfolders: list[str]) -> Iterator[PublicFile]:
    names = [f"{name}/{file}" for file in (MANIFEST, RULINGS, *_PUBLIC_IN_RESULTS)]
    for subfolder in subfolders:
        if (folder / name / subfolder).is_dir():
            names += sorted(files_under(folder, f"{name}/{subfolder}"))
    return ((name, path) for name in names if (path := inside(folder, name)).is_file())


def export(folder: Path, state: State, target: Path) -> None:
    """Writes a new folder or `.zip` file, which appears whole or not at all."""
    if os.path.lexists(target) and not (target.is_dir() and not os.listdir(target)):
        raise InputError(f"{target}: it exists already, and nothing is overwritten. Give a new name.")
    target = Path(os.path.abspath(target))
    partial = target.with_name(f".{target.name}.partial")
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        _remove(partial)
        if target.suffix.lower() == ".zip":
            _write_zip(partial, target.stem, public_files(folder, state))
        else:
            _write_folder(partial, public_files(folder, state))
        if target.is_dir():
            target.rmdir()
        partial.rename(target)
    finally:
        _remove(partial)


def _write_zip(path: Path, top: str, files: Iterator[PublicFile]) -> None:
    with open(path, "xb") as archive:
        archive.writelines(zipped(((f"{top}/{name}", content) for name, content in files), level=6))


def _write_folder(path: Path, files: Iterator[PublicFile]) -> None:
    for name, content in files:
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, bytes):
            (path / name).write_bytes(content)
        else:
            shutil.copyfile(content, path / name)


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
