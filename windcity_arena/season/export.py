"""Lists a season's public files, and the private ones that a backup adds to them."""

from collections.abc import Iterator
from pathlib import Path

from windcity_arena.audit import File, rebuilt_files, stored_files
from windcity_arena.base import ArenaError
from windcity_arena.report import shows_bot_output
from windcity_arena.results import ENTRANTS, OUTPUT, REPORT, files_under, inside
from windcity_arena.season.final import struck_finalists
from windcity_arena.season.layout import FINAL, JOURNAL, LEADERBOARD, SECRET, SETTINGS, batch_name
from windcity_arena.season.leaderboard import leaderboard_json
from windcity_arena.season.site.build import site_files
from windcity_arena.season.state import State
from windcity_arena.tournament import read_results


def public_files(folder: Path, state: State, rebuild_final: bool = False, workers: int = 1) -> Iterator[File]:
    """All that `verify` needs as of `state`, whatever is played meanwhile. Nothing unfinished is listed.

    Rebuilding the final's tables and site means reading all its logs, which is too slow for each download.
    """
    with open(folder / JOURNAL, "rb") as journal:
        yield JOURNAL, journal.read(state.position.offset)
    yield LEADERBOARD, leaderboard_json(state)
    for address, data in site_files(folder, state):
        yield f"{REPORT}/{address}", data
    for batch in map(batch_name, range(1, state.batches + 1)):
        yield from ((f"{batch}/{name}", content) for name, content in stored_files(inside(folder, batch)))
    if state.final == "finished":
        final = inside(folder, FINAL)
        rebuild = rebuild_final or shows_bot_output(final)
        files = _rebuilt_final(final, state, workers) if rebuild else _stored_final(final)
        yield from ((f"{FINAL}/{name}", content) for name, content in files)


def _stored_final(final: Path) -> Iterator[File]:
    yield from stored_files(final)
    for name in sorted(files_under(final, REPORT)) if (final / REPORT).is_dir() else ():
        yield name, inside(final, name)


def _rebuilt_final(final: Path, state: State, workers: int) -> Iterator[File]:
    results = read_results(final, workers=workers)
    if results.struck.keys() != struck_finalists(state, results.manifest).keys():
        raise ArenaError(
            f"{final}: its rulings are not yet those of the journal. Wait until `windcity strike` is done, "
            "or run that again if it was cut short. Then export again."
        )
    return rebuilt_files(results, workers)


def private_files(folder: Path, state: State) -> Iterator[File]:
    """What must be added to the public files for the season to go on from them."""
    names = [SECRET, SETTINGS, ".gitignore"]
    for source in sorted({path for version in state.version_of for path in version.entrant.paths}):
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
