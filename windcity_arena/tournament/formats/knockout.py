"""Single elimination."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import islice

from windcity_arena.results import Match, Tallies
from windcity_arena.tournament.formats.base import Field, Format, Round, even_sizes, snake


class _FirstKnockout(Format):
    """The winner of each table goes on, until one is left."""

    ranks_by = "the round reached, then points and mean score in the last match"
    rank_column = "Reached"
    walkovers = True
    is_bracket = True

    def __init__(self, field: Field) -> None:
        super().__init__(field)
        self._drawn = {bot: place for place, bot in enumerate(field.draw)}
        left, self._seats, self._rounds = len(field.bots), 0, 0
        while left > 1:
            sizes = self._sizes(left)
            self._seats += sum(sizes)
            self._rounds += 1
            left -= sum(sizes) - len(sizes)

    def seats(self) -> int:
        return self._seats

    def pair(self, number: int, tallies: Tallies) -> Round | None:
        left = self.still_in(tallies)
        if len(left) == 1:
            return None
        # Bots without a seat go on. They get no bye, because a bye is worth a point.
        sizes = self._sizes(len(left))
        if self.field.seeded:  # the best sit out, and the best of the others meet the worst
            return Round(snake(left[-sum(sizes) :], len(sizes)))
        queue = iter(left)
        return Round([tuple(islice(queue, size)) for size in sizes])

    def still_in(self, tallies: Tallies) -> list[str]:
        return [bot for bot in self.field.draw if self._is_in(bot, tallies)]

    def tie_break(self, match: Match) -> str | None:
        first, second = sorted(zip(match.points, match.mean_scores, strict=True), reverse=True)[:2]
        if first == second:
            return "seeding" if self.field.seeded else "the draw"
        return "mean score" if first[0] == second[0] else None

    def merit(self, bot: str, tallies: Tallies) -> tuple[Fraction | int, ...]:
        if not tallies[bot].matches:
            return 1, 0, 0, 0
        last = tallies[bot].matches[-1]
        place = last.bots.index(bot)
        return int(self._is_in(bot, tallies)), last.round, last.points[place], last.mean_scores[place]

    def merit_after_rulings(self, bot: str, tallies: Tallies) -> tuple[Fraction | int, ...]:
        # A bot whose rival was struck wins that match, but ranks below the bots that played a later round.
        has_won, round_, *rest = self.merit(bot, tallies)
        return round_, has_won, *rest

    def rank_figure(self, bot: str, tallies: Tallies) -> str:
        is_in, round_, *_ = self.merit(bot, tallies)
        if round_ == self._rounds:
            return "winner" if is_in else "final"
        return f"won round {round_}" if is_in and round_ else f"round {max(round_, 1)}"

    def measures(self, bot: str, tallies: Tallies) -> Mapping[str, Fraction]:
        """Those of its last match. A walkover has none."""
        last = tallies[bot].matches[-1] if tallies[bot].matches else None
        if last is None or len(last.bots) == 1:
            return {}
        place = last.bots.index(bot)
        return {"points": last.points[place], "mean score": last.mean_scores[place]}

    def round_name(self, number: int) -> str:
        return {self._rounds: "final", self._rounds - 1: "semi-final"}.get(number, "")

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


class Knockout(_FirstKnockout):
    """Version 2 pairs and ranks as version 1 does. Its figures name the semi-final, and a walkover."""

    version = 2

    @classmethod
    def at_version(cls, version: int) -> type[Format] | None:
        return _FirstKnockout if version == 1 else super().at_version(version)

    def rank_figure(self, bot: str, tallies: Tallies) -> str:
        is_in, round_, *_ = self.merit(bot, tallies)
        number = max(int(round_), 1)
        reached = self.round_name(number) or f"round {number}"
        if not (is_in and round_):
            return reached
        if round_ == self._rounds:
            return "winner"
        is_walkover = len(tallies[bot].matches[-1].bots) == 1
        return f"{reached}, {'walkover' if is_walkover else 'first at its table'}"
