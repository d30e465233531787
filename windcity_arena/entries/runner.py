"""The game runner that the packages above use."""

from windcity_arena.referee.game_runner import GameRunner


class EntryRunner(GameRunner):
    """A `GameRunner` for entrants as they were handed in."""
