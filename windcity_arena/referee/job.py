"""A game as a value: a `Job` goes in and an `Outcome` comes out, wherever it is played."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from windcity_arena.game.ruleset import Ruleset
from windcity_arena.game.values import Result

MB = 2**20
ISOLATIONS = ("auto", "sandbox", "process", "none")

Kind = Literal["builtin", "installed", "file", "folder", "command"]


@dataclass(frozen=True)
class Limits:
    """Seconds of CPU time, but `idle` is seconds spent asleep in one decision and `memory` is bytes."""

    move: float = 1.0
    bank: float = 10.0
    startup: float = 10.0
    idle: float = 5.0
    memory: int = 512 * MB


@dataclass(frozen=True)
class Entrant:
    name: str
    kind: Kind
    source: str
    """The module of a built-in or installed plugin; else the path of the file or folder."""
    bot: str = ""
    """Its name within the plugin."""
    options: dict[str, Any] = field(default_factory=dict)
    command: tuple[str, ...] = ()
    sha256: str | None = None
    version: str | None = None
    preload: tuple[str, ...] = ()
    """Libraries that it imports and that a launcher may load for it ahead of time."""

    @property
    def has_files(self) -> bool:
        return self.kind not in ("builtin", "installed")


@dataclass(frozen=True)
class Job:
    entrants: tuple[Entrant, ...]
    """By seat."""
    seed: str
    ruleset: Ruleset
    limits: Limits = Limits()
    labels: Mapping[str, Any] = field(default_factory=dict)
    """More fields for the log's header."""


@dataclass(slots=True)
class Usage:
    """What one seat used in one game: CPU seconds, and bytes at the peak."""

    decisions: int = 0
    startup: float = 0.0
    cpu: float = 0.0
    slowest: float = 0.0
    bank_used: float = 0.0
    memory: int = 0


@dataclass(slots=True)
class SeatReport:
    usage: Usage
    printed: str = ""
    fault: str | None = None
    detail: str = ""
    """Where the fault happened, with the traceback, or the answer and why it was illegal."""


@dataclass(slots=True)
class Outcome:
    log: bytes
    result: Result
    turns: int
    seats: list[SeatReport]
