"""A build as a value: a `BuildTask` goes in and a `BuildOutcome` comes out."""

import os
from dataclasses import dataclass

from windcity_arena.base import MB

CORES = 2
FILES, SCRATCH = "files", "scratch"
OUTPUT_HEAD, OUTPUT_TAIL = 6000, 2000
"""The bytes of its output that are kept. A compiler's first error matters most."""


@dataclass(frozen=True)
class BuildLimits:
    """Each holds for all the commands and processes of one build together."""

    cpu: float = 120.0
    idle: float = 30.0
    """Seconds in which none of its processes runs or waits for a core."""
    memory: int = 2048 * MB
    disk: int = 1024 * MB
    files: int = 50_000
    processes: int = 256
    """Processes and threads at one time."""

    @property
    def largest_file(self) -> int:
        return self.disk // 4

    def explain(self, limit: str) -> str:
        """What a build did that passed the limit of this name."""
        return {
            "cpu": f"it used more than {self.cpu:g} s of CPU time",
            "idle": f"it slept or was blocked for more than {self.idle:g} s",
            "memory": f"it used more than {self.memory / MB:g} MB of memory",
            "disk": f"it wrote more than {self.disk / MB:g} MB, or {self.largest_file / MB:g} MB to one file",
            "files": f"it made more than {self.files:,} files, or files too deep or unreadable to count",
            "processes": f"it ran more than {self.processes} processes and threads at once",
        }[limit]


@dataclass(frozen=True)
class BuildOutcome:
    status: int = 0
    """The exit status of the last command that ran, or minus the signal that ended it."""
    command: int = 0
    """The index of that command."""
    limit: str | None = None
    """The field of `BuildLimits` that was passed, if one was."""
    output: str = ""
    seconds: float = 0.0
    trouble: str | None = None
    """What went wrong with the machine, if the build is not to blame."""


@dataclass(frozen=True)
class BuildTask:
    root: str
    """The build's place in the cache, which holds `folder` and `scratch`."""
    commands: list[list[str]]
    """Each starts with a path: a full one, or one within `folder`."""
    environment: dict[str, str]
    readable: list[str]
    limits: BuildLimits
    lock: int | None = None
    """The descriptor that locks `root`. The supervisor holds it too, until the build has ended."""

    @property
    def folder(self) -> str:
        """The copy of the source. The commands run in it, and so will the bot."""
        return os.path.join(self.root, FILES)

    @property
    def scratch(self) -> str:
        """The build's home and temporary files, which are not kept."""
        return os.path.join(self.root, SCRATCH)
