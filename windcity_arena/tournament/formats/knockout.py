"""Single elimination."""

from fractions import Fraction
from itertools import islice

from windcity_arena.results.tally import Match, Tallies
from windcity_arena.tournament.formats._tables import even_sizes
from windcity_arena.tournament.formats.base import Field, Format, Round


class Knockout(Format):
    """The winner of each table goes on, until one is left."""

    def __init__(self, field: Field) -> None:
        super().__init__(field)
        self._drawn = {bot: place for place, bot in enumerate(field.draw)}

    def seats(self) -> int:
        left, seats = len(self.field.bots), 0
        while left > 1:
            sizes = self._sizes(left)
            seats += sum(sizes)
            left -= sum(sizes) - len(sizes)
        return seats

    def pair(self, number: int, tallies: Tallies) -> Round | None:
        left = [bot for bot in self.field.draw if self._is_in(bot, tallies)]
        if len(left) == 1:
            return None
        # Those who get no seat go on without a bye, which would be worth a point.
        queue = iter(left)
        return Round([tuple(islice(queue, size)) for size in self._sizes(len(left))])

    def merit(self, bot: str, tallies: Tallies) -> tuple[Fraction | int, ...]:
        if not tallies[bot].matches:
            return 1, 0, 0, 0
        last = tallies[bot].matches[-1]
        place = last.bots.index(bot)
        return int(self._is_in(bot, tallies)), last.round, last.points[place], last.mean_scores[place]

    def _sizes(self, left: int) -> list[int]:
        if self.field.table_size > 2:
            return even_sizes(left, self.field.table_size)
        # Play down to a power of two at once, so that no bot sits out later, or twice.
        going_on = 1 << ((left - 1).bit_length() - 1)
        return [2] * (left - going_on)

    def _is_in(self, bot: str, tallies: Tallies) -> bool:
        matches = tallies[bot].matches
        return not matches or self._winner(matches[-1]) == bot

    def _winner(self, match: Match) -> str:
        earlier = (-self._drawn[bot] for bot in match.bots)
        return max(zip(match.points, match.mean_scores, earlier, match.bots, strict=True))[-1]
