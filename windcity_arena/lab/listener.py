"""Hears how an experiment is going."""

from collections.abc import Mapping
from pathlib import Path

from windcity_arena.lab.compare import RunningComparison
from windcity_arena.tournament import Spectator


class Listener(Spectator):
    """This one only passes warnings on. As a `Spectator` it hears of games that go into a results folder."""

    def compared(self, running: RunningComparison) -> None:
        """Another deal of a comparison has been counted."""

    def searched(self, share: float, games: int, choice: Mapping[str, float]) -> None:
        """A search has played this share of its games, and would now choose these options."""

    def resumed(self, folder: Path, games: int) -> None:
        """A search goes on from an earlier run."""
