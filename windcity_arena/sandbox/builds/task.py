"""A build that is ready to run: its commands, and all that they may see."""

import os
from dataclasses import dataclass

from windcity_arena.sandbox.builds.limits import BuildLimits

CORES = 2
FILES, SCRATCH = "files", "scratch"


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
