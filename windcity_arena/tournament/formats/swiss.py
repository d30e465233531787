"""Rounds in which bots with close scores meet."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, ClassVar

from windcity_arena.results import Tallies
from windcity_arena.tournament.formats._seating import seat
from windcity_arena.tournament.formats.base import Field, Format, Round, SettingError, even_sizes, snake

_MOST_ROUNDS = 1_000


class Swiss(Format):
    """Avoids repeats first, then shares out the short tables, then keeps scores close."""

    settings: ClassVar = {"rounds": int}
    buchholz = True
    ranks_by = "points, then Buchholz (the points of its rivals), then mean score"
    walkovers = True

    def __init__(self, field: Field) -> None:
        super().__init__(field)
        bots = len(field.bots)
        # By default, as many rounds as it takes to halve the field down to one bot.
        self._rounds: int = field.settings.get("rounds", (bots - 1).bit_length())
        if not 1 <= self._rounds <= _MOST_ROUNDS:
            raise SettingError("rounds", f"`rounds` must be from 1 to {_MOST_ROUNDS:,}.")
        self._has_bye = field.table_size == 2 and bots % 2 == 1
        self._sizes = even_sizes(bots - self._has_bye, field.table_size)

    def resolved_settings(self) -> Mapping[str, Any]:
        return {"rounds": self._rounds}

    def seats(self) -> int:
        return self._rounds * sum(self._sizes)

    def pair(self, number: int, tallies: Tallies) -> Round | None:
        if number > self._rounds:
            return None
        ranked = sorted(self.field.draw, key=lambda bot: self.merit(bot, tallies), reverse=True)
        bye = None
        if self._has_bye:
            bye = min(reversed(ranked), key=lambda bot: len(tallies[bot].byes))
            ranked.remove(bye)
        byes = () if bye is None else (bye,)
        if number == 1 and self.field.seeded:
            return Round(snake(ranked, len(self._sizes)), byes)
        return Round(seat(ranked, bye, tallies, self._sizes, self._rounds - number), byes)

    def merit(self, bot: str, tallies: Tallies) -> tuple[Fraction | int, ...]:
        return tallies[bot].points, tallies.buchholz(bot), tallies[bot].mean_score

    def measures(self, bot: str, tallies: Tallies) -> Mapping[str, Fraction]:
        tally = tallies[bot]
        return {"points": tally.points, "Buchholz": tallies.buchholz(bot), "mean score": tally.mean_score}
