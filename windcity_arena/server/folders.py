"""What the server keeps in a season's folder. None of it is ever published."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from windcity_arena.base import MB
from windcity_arena.season import QUEUE


@dataclass(frozen=True)
class Folders:
    season: Path

    @property
    def private(self) -> Path:
        return self.season / "server"

    @property
    def database(self) -> Path:
        return self.private / "server.sqlite3"

    @property
    def scratch(self) -> Path:
        """Emptied at each start."""
        return self.private / "tmp"

    @property
    def queue(self) -> Path:
        """A folder for each upload that is not yet checked. The final waits until there is none."""
        return self.season / QUEUE

    def make(self) -> None:
        for folder in (self.private, self.scratch, self.queue):
            folder.mkdir(0o700, exist_ok=True)
            folder.chmod(0o700)

    def disk(self) -> "Disk":
        usage = shutil.disk_usage(self.season)
        return Disk(usage.free, usage.total)


@dataclass(frozen=True)
class Disk:
    free: int
    total: int

    @property
    def reserve(self) -> int:
        """Kept free, so that the uploads that were acknowledged can still be checked and recorded."""
        return min(100 * MB, self.total // 50)

    def has_room_for_upload(self, size: int) -> bool:
        return self.free > self.reserve + 3 * size  # three copies: raw, parsed and queued

    def has_room_for_games(self) -> bool:
        return self.free > 2 * self.reserve  # so the ladder stops before uploads do
