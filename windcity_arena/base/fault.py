"""A bot's own failure: the exception that reports it, and the record of the forfeit that follows."""

from dataclasses import dataclass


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
