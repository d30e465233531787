"""What the server keeps in a season's folder. None of it is ever published."""

import os
from dataclasses import dataclass
from pathlib import Path

from windcity_arena.base import MAX_FILES, MB
from windcity_arena.season import QUEUE

POSTPONED = ".postponed"
"""A file in the folder of a queued upload whose check the machine has failed."""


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
    def challenges(self) -> Path:
        """A folder for each challenge. Backups leave it out."""
        return self.private / "challenges"

    @property
    def unpacked_trials(self) -> Path:
        """Emptied at each start."""
        return self.private / "trials"

    @property
    def queue(self) -> Path:
        """A folder for each upload that is not yet checked. The final waits until there is none."""
        return self.season / QUEUE

    def make(self) -> None:
        for folder in (self.private, self.scratch, self.queue):
            folder.mkdir(0o700, exist_ok=True)
            folder.chmod(0o700)

    def disk(self) -> "Disk":
        disk = os.statvfs(self.season)
        return Disk(disk.f_bavail * disk.f_frsize, disk.f_blocks * disk.f_frsize, disk.f_favail, disk.f_files)


@dataclass(frozen=True)
class Disk:
    free: int
    total: int
    free_inodes: int
    total_inodes: int
    """How many files it can hold. It is 0 where the file system sets no such limit."""

    @property
    def reserve(self) -> int:
        """Kept free, so that the uploads that were acknowledged can still be checked and recorded."""
        return min(100 * MB, self.total // 50)

    @property
    def inode_reserve(self) -> int:
        return min(2 * MAX_FILES, self.total_inodes // 50)  # the largest entry, unpacked and stored

    def has_room_for_upload(self, size: int) -> bool:
        copies = 3  # raw, parsed and queued
        return self.free > self.reserve + copies * size and self.free_inodes >= self.inode_reserve

    def has_room_for_games(self) -> bool:
        """It asks for twice the reserves, so that the ladder stops before uploads do."""
        return self.free > 2 * self.reserve and self.free_inodes >= 2 * self.inode_reserve
