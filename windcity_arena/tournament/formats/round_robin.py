"""Everyone meets everyone."""

from collections.abc import Mapping
from functools import cached_property
from itertools import combinations
from math import comb
from typing import Any, ClassVar

from windcity_arena.base import count
from windcity_arena.base.defaults import Defaults
from windcity_arena.results import Tallies
from windcity_arena.tournament.formats._balanced import Design, balanced
from windcity_arena.tournament.formats.base import Format, Round


class RoundRobin(Format):
    """One round, of every possible table or of just enough for every pair to meet."""

    settings: ClassVar = {"tables": ("all", "balanced")}
    full_tables = True

    @classmethod
    def default_settings(cls, bots: int, table_size: int, defaults: Defaults) -> Mapping[str, Any]:
        is_large = defaults.most_tables is not None and comb(bots, table_size) > defaults.most_tables
        return {"tables": "balanced"} if is_large else {}

    def resolved_settings(self) -> Mapping[str, Any]:
        return {"tables": "balanced" if self._is_balanced else "all"}

    def seats(self) -> int:
        if self._is_balanced:
            return len(self.field.bots) * self._design.matches
        return comb(len(self.field.bots), self.field.table_size) * self.field.table_size

    def pair(self, number: int, tallies: Tallies) -> Round | None:
        if number > 1:
            return None
        if self._is_balanced:
            return Round(tuple(self.field.draw[bot] for bot in table) for table in self._design.tables())
        return Round(combinations(self.field.bots, self.field.table_size))

    def advice(self) -> str | None:
        seats = len(self.field.bots) * self._design.matches
        if seats >= self.seats():
            return None
        return (
            f"With `tables: balanced` every pair still meets, in {count(seats * self.field.deals, 'game')}."
        )

    @property
    def _is_balanced(self) -> bool:
        return bool(self.field.settings.get("tables") == "balanced")

    @cached_property
    def _design(self) -> Design:
        return balanced(len(self.field.bots), self.field.table_size)
