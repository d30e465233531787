"""One bot against a field."""

from collections.abc import Iterator, Mapping
from math import lcm
from typing import Any, ClassVar

from windcity_arena.base import quote, suggest
from windcity_arena.results import Tallies
from windcity_arena.tournament.formats._random import PortableRandom
from windcity_arena.tournament.formats.base import Field, RankedPerMatch, Round, SettingError


class Gauntlet(RankedPerMatch):
    """The challenger sits at every table, and meets every other bot equally often."""

    settings: ClassVar = {"challenger": str}
    ranks_by = "points per match, since the challenger plays more matches, then mean score"
    rank_column = "Per match"
    full_tables = True
    roles = ("challenger",)

    def __init__(self, field: Field) -> None:
        super().__init__(field)
        self._challenger = _find(field.settings.get("challenger", field.bots[0]), field.bots)
        self._rival_seats = lcm(len(field.bots) - 1, field.table_size - 1)

    def resolved_settings(self) -> Mapping[str, Any]:
        return {"challenger": self._challenger}

    def seats(self) -> int:
        return self._rival_seats // (self.field.table_size - 1) * self.field.table_size

    def pair(self, number: int, tallies: Tallies) -> Round | None:
        return Round(list(self._tables())) if number == 1 else None

    def _tables(self) -> Iterator[tuple[str, ...]]:
        """Go through the rivals lap after lap, until a lap ends on a full table."""
        rivals = [bot for bot in self.field.draw if bot != self._challenger]
        rng = PortableRandom(len(rivals))
        table = [self._challenger]
        for _ in range(self._rival_seats // len(rivals)):
            # The last lap may have left a table half full. Rivals who sit at it come last in this lap.
            for rival in sorted(rivals, key=table.__contains__):
                table.append(rival)
                if len(table) == self.field.table_size:
                    yield tuple(table)
                    table = [self._challenger]
            rivals = rng.shuffled(rivals)


def _find(name: str, bots: tuple[str, ...]) -> str:
    if name in bots:
        return name
    alike = [bot for bot in bots if bot.casefold() == name.strip().casefold()]
    if len(alike) == 1:
        return alike[0]
    raise SettingError(
        "challenger", f"The challenger {quote(name)} is not one of the bots. {suggest(name, alike or bots)}"
    )
