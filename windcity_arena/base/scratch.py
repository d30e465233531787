"""Temporary folders that do not pile up: whoever makes one also removes those that killed processes left.

Each is `PREFIX*/work`, beside a lock that its process holds. `work` is made only once the lock is held, and
is removed first. So a `work` whose lock is free has been abandoned.
"""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from windcity_arena.base.files import FolderBusy, locked

_PREFIX = "windcity-scratch-"
_LOCK, _WORK = "scratch.lock", "work"


@contextmanager
def scratch_folder(parent: Path | None = None, prefix: str = _PREFIX) -> Iterator[Path]:
    """An empty folder that other users cannot reach, by default among the system's temporary files."""
    remove_abandoned(parent, prefix)
    with (
        tempfile.TemporaryDirectory(prefix=prefix, dir=parent, ignore_cleanup_errors=True) as own,
        locked(Path(own), name=_LOCK),
    ):
        work = Path(own, _WORK).resolve()
        work.mkdir()
        try:
            yield work
        finally:
            shutil.rmtree(work, ignore_errors=True)


def remove_abandoned(parent: Path | None = None, prefix: str = _PREFIX) -> None:
    for folder in list((parent or Path(tempfile.gettempdir())).glob(f"{prefix}*")):
        with suppress(FolderBusy, OSError):  # it is in use, or another user's
            if not folder.is_symlink() and (folder / _LOCK).exists() and (folder / _WORK).exists():
                with locked(folder, wait=False, name=_LOCK):
                    shutil.rmtree(folder / _WORK)
                shutil.rmtree(folder)
