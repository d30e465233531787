"""The values that describe a bot in a game: who it is, what runs, its limits, its faults and its notes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from windcity_arena.base.defaults import GAME_IDLE

MB = 2**20
EDITION = 2
"""The version of the rules by which an entry is read, built and started. Releases 1.x had edition 1."""
Kind = Literal["builtin", "installed", "file", "folder", "command"]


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
    build: tuple[tuple[str, ...], ...] = ()
    """The commands that make its program from its source, if it needs any."""
    toolchain: str | None = None
    """The compiler and version that build it here."""
    salt: str | None = None
    """Set for an entry that was handed in. Its command, build and options are published only as a hash."""
    allow_builtin: tuple[str, ...] | None = None
    """Set in a check: the only built-in bots that it may use."""
    edition: int = EDITION
    """A stored entry keeps the one that it entered under, so that its games and its crashes reproduce."""

    @property
    def has_files(self) -> bool:
        return self.kind not in ("builtin", "installed")

    @property
    def stored_name(self) -> str:
        """Where its files lie within an entry store, such as a results folder's."""
        assert self.sha256 is not None
        return f"{self.sha256[:16]}/{Path(self.source).name}"


@dataclass(frozen=True)
class Program:
    """A command with all that it needs: an entry as it was handed in, or what was built from one."""

    folder: str
    """The working folder, which the bot may read and execute.

    It may be a lone file instead. The bot then works in the folder around it, but can read only that file.
    """
    command: tuple[str, ...]
    """Its first word is a program on PATH, a full path, or a file in `folder`."""
    readable: tuple[str, ...] = ()
    """Further files and folders that the bot may read and execute, such as a runtime's home."""
    environment: Mapping[str, str] = field(default_factory=dict)
    """Variables on top of the fixed ones that every bot gets."""


@dataclass(frozen=True)
class Limits:
    """Seconds of CPU time, but `idle` is seconds spent asleep in one decision and `memory` is bytes."""

    move: float = 1.0
    bank: float = 10.0
    startup: float = 10.0
    idle: float = 5.0
    memory: int = 512 * MB
    game_idle: float | None = GAME_IDLE
    """The seconds that it may spend asleep in a whole game. Only what release 1 stored can have None."""


class Fault(Exception):
    """A seat's own failure, which forfeits the game. The arena's failures are `ArenaError`s.

    `reason` is `crash`, `illegal`, `timeout` or `memory`. `limit` names the field of `Limits` that was
    passed, if one was. `str(fault)` is the detail, and says so if the fault happened in start-up.
    """

    def __init__(self, reason: str, detail: str, limit: str | None = None, in_start_up: bool = False) -> None:
        super().__init__(reason, detail, limit, in_start_up)
        self.reason = reason
        self.detail = detail
        self.limit = limit
        self.in_start_up = in_start_up

    def __str__(self) -> str:
        return f"in start-up, {self.detail}" if self.in_start_up else self.detail

    def during_start_up(self) -> "Fault":
        fault = Fault(self.reason, self.detail, self.limit, in_start_up=True)
        fault.__cause__ = self.__cause__
        return fault

    def record(self, decision: str, turn: int) -> "FaultRecord":
        return FaultRecord(self.reason, decision, turn, self.limit, self.detail, self.in_start_up)


@dataclass(frozen=True, slots=True)
class FaultRecord:
    """Why and where a seat forfeited a game."""

    kind: str
    """`crash`, `illegal`, `timeout` or `memory`: the `reason` in the log."""
    decision: str
    """The kind of decision at which the seat forfeited. After a fault in start-up, that is its first."""
    turn: int
    """0 during set-up."""
    limit: str | None
    """The limit that was passed: `move` (with the bank), `startup`, `idle`, `game_idle` or `memory`."""
    detail: str
    """For the author: the traceback, the compiler's message, or the answer and why it was illegal."""
    in_start_up: bool = False

    def __str__(self) -> str:
        when = f"turn {self.turn}" if self.turn else "set-up"
        stage = "in start-up, " if self.in_start_up else ""
        return f"{self.kind} at `{self.decision}` in {when}: {stage}{self.detail}"


@dataclass(frozen=True, slots=True)
class Note:
    """Private to the bot's author, as its output is. It is no part of the log."""

    turn: int
    """0 during set-up."""
    decision: str
    """The kind of decision."""
    line: int
    """The line of the log that records the decision, counted from 1 at the header."""
    text: str
    """Without control characters, except for line breaks."""
    cells: tuple[tuple[int, int], ...] = ()
    """The cells that it marks, as (column, row). All are on the board, or in the first row outside."""
