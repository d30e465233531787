"""A bot that plays samples of the game ahead."""

from windcity_arena import InputError
from windcity_arena.builtin.greedy import Greedy


class Search(Greedy):
    """Plays samples of the game ahead, and picks what did best (option `rollouts`)."""

    def __init__(self, rollouts: int = 100) -> None:
        super().__init__()
        if isinstance(rollouts, bool) or not isinstance(rollouts, int) or rollouts < 1:
            raise InputError(f"`rollouts` is {rollouts!r}. Give a whole number, at least 1.")
        self.rollouts = rollouts
