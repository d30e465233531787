"""What a build may use, and how one ended."""

from dataclasses import dataclass

from windcity_arena.base import MB

_HEAD, _TAIL = 6000, 2000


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


class Excerpt:
    """The start and the end of what a build prints. A compiler's first error matters most."""

    def __init__(self) -> None:
        self._head = self._tail = b""
        self._size = 0

    def add(self, data: bytes) -> None:
        room = _HEAD - len(self._head)
        self._head += data[:room]
        self._tail = (self._tail + data[room:])[-_TAIL:]
        self._size += len(data)

    def text(self) -> str:
        cut = self._size - len(self._head) - len(self._tail)
        gap = f"\n[{cut:,} bytes left out]\n".encode() if cut else b""
        return (self._head + gap + self._tail).decode(errors="replace")
