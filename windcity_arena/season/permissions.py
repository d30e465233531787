"""Keeps the machine's other users out of a season's private parts, whatever the umask.

The rest keeps the permissions that the umask gave it, so that a web server can serve the site.
"""

import stat
from contextlib import suppress
from pathlib import Path, PurePosixPath

from windcity_arena.results import ENTRANTS, OUTPUT, inside
from windcity_arena.season.layout import FINAL, QUEUE, SECRET, SERVER, batch_name
from windcity_arena.season.state import State

_PRIVATE = (SECRET, ENTRANTS, QUEUE, SERVER)
_PRIVATE_IN_RESULTS = (ENTRANTS, OUTPUT)


def is_private(name: str) -> bool:
    """`name` is the path of a file in a season's folder, outside any batch or final that is running."""
    parts = PurePosixPath(name).parts
    depth = 1 if parts[0] == FINAL else 2
    return parts[0] in _PRIVATE or any(part in _PRIVATE_IN_RESULTS for part in parts[depth : depth + 1])


def make_private(path: Path) -> None:
    with suppress(FileNotFoundError):
        if (mode := stat.S_IMODE(path.stat().st_mode)) & 0o077:
            path.chmod(mode & ~0o077)


def make_private_folder(path: Path) -> None:
    path.mkdir(0o700, parents=True, exist_ok=True)
    make_private(path)


def open_results(results_folder: Path) -> None:
    """Gives a finished batch or final the permissions of its parent. Its private parts stay private."""
    for name in _PRIVATE_IN_RESULTS:
        make_private(results_folder / name)
    with suppress(FileNotFoundError):
        if not results_folder.stat().st_mode & 0o077:
            results_folder.chmod(stat.S_IMODE(results_folder.parent.stat().st_mode))


def mend_permissions(folder: Path, state: State) -> None:
    """For a folder that an older release wrote, that was copied, or whose last run was cut short."""
    for name in _PRIVATE:
        make_private(folder / name)
    for batch in state.finished:
        make_private(folder / batch_name(batch.number) / OUTPUT)
    if state.finished:
        open_results(inside(folder, batch_name(state.batches)))
    if state.running:  # its logs give its seeds away
        make_private(folder / batch_name(state.running.number))
    (open_results if state.final == "finished" else make_private)(inside(folder, FINAL))
