"""A game as a value: a `Job` goes in and an `Outcome` comes out, wherever it is played."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from windcity_arena.base import Entrant, FaultRecord, Limits, Note
from windcity_arena.game import Result, Ruleset


@dataclass(frozen=True)
class Job:
    entrants: tuple[Entrant, ...]
    """By seat."""
    seed: str
    ruleset: Ruleset
    limits: Limits = field(default_factory=Limits)
    labels: Mapping[str, Any] = field(default_factory=dict)
    """More fields for the log's header."""
    hidden: str = ""
    """The full path of the folder where earlier games are stored. Sandboxed bots see only its `entrants/`."""


@dataclass(slots=True)
class Usage:
    """What one seat used in one game: CPU seconds, and bytes at the peak."""

    decisions: int = 0
    startup: float = 0.0
    cpu: float = 0.0
    slowest: float = 0.0
    bank_used: float = 0.0
    memory: int = 0
    idle: float = 0.0
    """Seconds by the wall clock in which the game waited for it while it slept, start-up included."""


@dataclass(slots=True)
class SeatReport:
    usage: Usage
    printed: str = ""
    forfeit: FaultRecord | None = None
    notes: tuple[Note, ...] = ()

    @property
    def fault(self) -> str | None:
        """The reason for its forfeit, as the log gives it."""
        return self.forfeit.kind if self.forfeit else None

    @property
    def detail(self) -> str:
        """Its forfeit in words, for people to read."""
        return str(self.forfeit) if self.forfeit else ""


@dataclass(slots=True)
class Outcome:
    log: bytes
    result: Result
    turns: int
    seats: list[SeatReport]
