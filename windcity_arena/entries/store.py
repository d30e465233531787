"""A folder of entries by hash: `<first 16 digits of the SHA-256>/<file or folder>`."""

import os
import shutil
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from windcity_arena.base import ArenaError, Entrant, copy_entry, hash_entry, sync, sync_tree


@dataclass(frozen=True)
class EntryStore:
    """An entry appears whole or not at all and never changes, so several processes may add without a lock."""

    folder: Path

    def add(self, entrant: Entrant) -> Entrant:
        """The entrant, playing from the store's copy of its files. On return that copy is on the disk."""
        if not entrant.has_files:
            return entrant
        target = self.folder.resolve() / entrant.stored_name
        if not os.path.lexists(target):
            self._copy(entrant, target)
        if hash_entry(target) != entrant.sha256:
            raise ArenaError(f"{target}: this stored entry has changed. Restore it, or remove it.")
        return replace(entrant, source=str(target))

    def _copy(self, entrant: Entrant, target: Path) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        scratch = Path(tempfile.mkdtemp(prefix=".incoming-", dir=self.folder))
        try:
            copy = scratch / target.name
            copy_entry(Path(entrant.source), copy, executable=bool(entrant.command))
            if hash_entry(copy) != entrant.sha256:
                raise ArenaError(f"{entrant.source} changed while it was being copied. Try again.")
            sync_tree(copy)
            target.parent.mkdir(exist_ok=True)
            try:
                os.rename(copy, target)
            except OSError:
                if not target.exists():  # else another process has just added the same entry
                    raise
            sync(target.parent)
            sync(self.folder)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
