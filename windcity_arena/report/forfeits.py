"""A forfeit as the site and a team's feedback list it."""

from typing import NamedTuple

from windcity_arena.base import MB, FaultRecord
from windcity_arena.game import DECISION_WORDS, FAULT_WORDS
from windcity_arena.results import StoredLimits


class ListedForfeit(NamedTuple):
    title: str
    """The title of the game."""
    replay: str
    """The address of the game's replay, from the top of the site."""
    seat: int
    turn: int
    decision: str
    reason: str
    cause: str
    """What is known beyond the log. It may be empty."""

    @property
    def address(self) -> str:
        return f"{self.replay}&turn={self.turn}"

    @property
    def what(self) -> str:
        return f"It {FAULT_WORDS[self.reason]} when asked to {DECISION_WORDS[self.decision]}."


def public_cause(fault: FaultRecord, limits: StoredLimits) -> str:
    """The limit that was passed, and when. Nothing in it was written by the bot."""
    passed = {
        "move": f"It used more than the {limits.move:g} s of CPU time for a move, and its bank.",
        "startup": f"It took more than {limits.startup:g} s to start.",
        "idle": f"It slept for more than {limits.idle:g} s in one decision.",
        "game_idle": f"It slept for more than {limits.game_idle or 0:g} s in the game.",
        "memory": f"It used more than {limits.memory // MB} MB.",
    }.get(fault.limit or "", "")
    start = "It failed while it was starting up, before any decision." if fault.in_start_up else ""
    return f"{start} {passed}".strip()
