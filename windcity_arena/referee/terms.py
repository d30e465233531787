"""What games are played under. `tournament.resolve_terms` works that out from a config and options."""

from dataclasses import dataclass

from windcity_arena.base import InputError, Limits, defaults
from windcity_arena.game import Ruleset
from windcity_arena.referee.isolation import Isolation


@dataclass(frozen=True)
class Terms:
    ruleset: Ruleset
    limits: Limits
    isolation: Isolation
    table_size: int = defaults.TABLE_SIZE
    table_sizes: tuple[int, ...] = ()
    """Every size of table that the contest may seat, short tables included. Empty if that is not known."""
    allow_builtin: tuple[str, ...] | None = None
    """The built-in bots that a hand-in may build on. None if there is no such rule."""

    @property
    def sizes(self) -> list[int]:
        """The sizes that a bot must be able to play: the contest's, or else all that the ruleset has."""
        possible = list(self.ruleset.table_sizes)
        return [size for size in possible if size in self.table_sizes] or possible

    def require_table(self, size: int) -> None:
        """Refuses a size of table for which the ruleset has no set-up."""
        if size not in self.ruleset.table_sizes:
            sizes = ", ".join(map(str, self.ruleset.table_sizes))
            raise InputError(
                f"The ruleset has no table of {size}. Seat one of these numbers of bots: {sizes}."
            )
