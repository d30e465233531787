"""The interface between the referee and a player: a bot, in or outside this process, or a person."""

from collections.abc import Sequence
from typing import Any

from windcity_arena.base import Note
from windcity_arena.game import Decision, Game
from windcity_arena.referee.job import Usage


class Seat:
    notes: Sequence[Note] = ()
    """The bot's remarks so far."""

    def __init__(self) -> None:
        self.usage = Usage()

    def ask(self, game: Game, decision: Decision) -> Any:
        """The answer, not yet checked. Raises `Fault` if there is none."""
        raise NotImplementedError

    def close(self) -> str:
        """Ends the bot and returns what it printed. It may be called more than once."""
        return ""
