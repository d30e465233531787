"""What a bot may use of time and memory."""

from dataclasses import dataclass

MB = 2**20


@dataclass(frozen=True)
class Limits:
    """Seconds of CPU time, but `idle` is seconds spent asleep in one decision and `memory` is bytes."""

    move: float = 1.0
    bank: float = 10.0
    startup: float = 10.0
    idle: float = 5.0
    memory: int = 512 * MB
    game_idle: float | None = None
    """The seconds that it may spend asleep in a whole game, if there is a limit."""
