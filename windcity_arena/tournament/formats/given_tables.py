"""Tables that were chosen outside the tournament, as those of a season's batch are."""

from collections.abc import Sequence

from windcity_arena.results import Tallies
from windcity_arena.tournament.formats.base import Field, RankedPerMatch, Round


class GivenTables(RankedPerMatch):
    """One round. A config cannot name this format."""

    ranks_by = "points per match, then mean score"
    rank_column = "Per match"
    repeats_bots = True

    def __init__(self, field: Field, tables: Sequence[Sequence[str]] = ()) -> None:
        super().__init__(field)
        self._tables = tables

    def seats(self) -> int:
        return sum(map(len, self._tables))

    def pair(self, number: int, tallies: Tallies) -> Round | None:
        return Round(self._tables) if number == 1 else None
