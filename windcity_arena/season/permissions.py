"""Keeps the machine's other users out of a season's private parts, whatever the umask.

The rest keeps the permissions that the umask gave it, so that a web server can serve the site.
"""

import stat
from contextlib import suppress
from pathlib import Path, PurePosixPath

from windcity_arena.results import ENTRANTS, OUTPUT, SEED, close_private_parts
from windcity_arena.season.layout import FINAL, HELD, QUEUE, SECRET, SERVER, batch_name
from windcity_arena.season.state import State

_PRIVATE = (SECRET, ENTRANTS, QUEUE, SERVER, HELD)
_PRIVATE_IN_RESULTS = (ENTRANTS, OUTPUT)


def is_private(name: str) -> bool:
    """`name` is the path of a file in a season's folder, outside any batch or final that is running."""
    parts = PurePosixPath(name).parts
    depth = 1 if parts[0] == FINAL else 2
    return parts[0] in _PRIVATE or any(part in _PRIVATE_IN_RESULTS for part in parts[depth : depth + 1])


def mend_permissions(folder: Path, state: State) -> None:
    """For a folder that an older release wrote, or that was copied. New files are private from the start."""
    names = [*_PRIVATE, *(f"{batch_name(batch.number)}/{OUTPUT}" for batch in state.finished)]
    for may_be_running in (batch_name(state.batches + 1), FINAL):
        close_private_parts(folder / may_be_running)
        names.append(f"{may_be_running}/{SEED}")
    for path in (folder / name for name in names):
        with suppress(FileNotFoundError):
            if (mode := stat.S_IMODE(path.stat().st_mode)) & 0o077:
                path.chmod(mode & ~0o077)
