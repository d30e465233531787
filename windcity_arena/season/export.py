"""Lists a season's public files, and the private ones that a backup adds to them."""

from collections.abc import Iterator
from pathlib import Path

from windcity_arena.audit import File, LargeFile, rebuilt_files, stored_files
from windcity_arena.base import ArenaError
from windcity_arena.results import ENTRANTS, OUTPUT, REPORT, files_under, inside
from windcity_arena.season.file_names import NAMES
from windcity_arena.season.final import struck_finalists
from windcity_arena.season.holding import final_folder, held_name
from windcity_arena.season.layout import (
    ABOUT,
    FINAL,
    HELD,
    JOURNAL,
    LEADERBOARD,
    SECRET,
    SETTINGS,
    batch_name,
)
from windcity_arena.season.leaderboard import leaderboard_json
from windcity_arena.season.site.build import site_files
from windcity_arena.season.state import State
from windcity_arena.tournament import read_results


def public_files(folder: Path, state: State) -> Iterator[File]:
    """All that `verify` needs as of `state`, whatever is played meanwhile. Nothing unfinished is listed."""
    yield from _ladder_files(folder, state)
    if state.final == "finished":
        final = inside(folder, FINAL)
        yield from ((f"{FINAL}/{name}", content) for name, content in stored_files(final))
        for name in sorted(files_under(folder, f"{FINAL}/{REPORT}")) if (final / REPORT).is_dir() else ():
            yield name, inside(folder, name)


def exported_files(folder: Path, state: State, workers: int) -> Iterator[LargeFile]:
    """As `public_files`, but with the final's tables and site rebuilt, which is too slow for a download."""
    yield from _ladder_files(folder, state)
    if state.final == "finished":
        final = read_results(inside(folder, FINAL), workers=workers)
        if final.struck.keys() != struck_finalists(state, final.manifest).keys():
            raise ArenaError(
                f"{final.folder}: its rulings are not yet those of the journal. Wait until `windcity strike` "
                "is done, or run that again if it was cut short. Then export again."
            )
        yield from ((f"{FINAL}/{name}", content) for name, content in rebuilt_files(final, workers))


def _ladder_files(folder: Path, state: State) -> Iterator[File]:
    with open(folder / JOURNAL, "rb") as journal:
        yield JOURNAL, journal.read(state.position.offset)
    yield LEADERBOARD, leaderboard_json(state)
    for address, data in site_files(folder, state):
        yield f"{REPORT}/{address}", data
    for batch in map(batch_name, range(1, state.batches + 1)):
        yield from ((f"{batch}/{name}", content) for name, content in stored_files(inside(folder, batch)))


def private_files(folder: Path, state: State) -> Iterator[File]:
    """What must be added to the public files for the season to go on from them."""
    names = [SECRET, SETTINGS, ABOUT, ".gitignore"]
    names += _all_under(folder, NAMES)
    for source in sorted({path for version in state.version_of for path in version.entrant.paths}):
        names += _all_under(folder, source)
    for number in range(1, state.batches + 1):
        names += _all_under(folder, f"{batch_name(number)}/{OUTPUT}")
    if state.final == "finished":
        names += _all_under(folder, f"{FINAL}/{OUTPUT}") + _all_under(folder, f"{FINAL}/{ENTRANTS}")
    yield from ((name, path) for name in names if (path := inside(folder, name)).is_file())
    if state.final == "held":
        home = final_folder(folder, state)
        yield f"{HELD}/.gitignore", b"*\n"
        for path in sorted(filter(Path.is_file, home.rglob("*"))):
            yield f"{held_name(folder)}/{path.relative_to(home).as_posix()}", path


def _all_under(folder: Path, name: str) -> list[str]:
    path = inside(folder, name)
    return (
        sorted(each.relative_to(folder).as_posix() for each in path.rglob("*")) if path.is_dir() else [name]
    )
