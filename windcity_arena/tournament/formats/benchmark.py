"""Grading: every entrant is measured alone, against the same reference bots on the same deals."""

from typing import ClassVar

from windcity_arena.results import Tallies
from windcity_arena.tournament.formats.base import Field, RankedPerMatch, Round, SettingError


class Benchmark(RankedPerMatch):
    """One round, with a table for each entrant and reference. The reference takes all the other seats."""

    settings: ClassVar = {"references": list}
    ranks_by = "mean points against the reference bots, then mean score"
    rank_column = "Mark"
    repeats_bots = True
    full_tables = True
    is_benchmark = True

    def __init__(self, field: Field) -> None:
        super().__init__(field)
        self.references: tuple[str, ...] = tuple(field.settings.get("references", ()))
        if not self.references:
            raise SettingError(
                "references", "a benchmark needs bots to measure against. Add `references: [greedy, expert]`."
            )

    def seats(self) -> int:
        return len(self.field.bots) * len(self.references) * self.field.table_size

    def pair(self, number: int, tallies: Tallies) -> Round | None:
        rivals = self.field.table_size - 1
        tables = ((bot, *[reference] * rivals) for bot in self.field.bots for reference in self.references)
        return Round(tables) if number == 1 else None
