"""What the referee needs of whoever sits in a seat."""

from typing import Any

from windcity_arena.game.game import Game
from windcity_arena.game.values import Decision
from windcity_arena.referee.job import Usage


class Fault(Exception):
    """The seat's own failure, which forfeits the game. The arena's failures are `ArenaError`s."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail


class Seat:
    def __init__(self) -> None:
        self.usage = Usage()

    def ask(self, game: Game, decision: Decision) -> Any:
        """The answer, not yet checked. Raises `Fault` if there is none."""
        raise NotImplementedError

    def close(self) -> str:
        """Ends the bot and returns what it printed. It may be called more than once."""
        return ""
