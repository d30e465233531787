"""The ranking of formats in which bots need not play equally many matches."""

from fractions import Fraction

from windcity_arena.results import Tallies
from windcity_arena.tournament.formats.base import Format


class RankedPerMatch(Format):
    def merit(self, bot: str, tallies: Tallies) -> tuple[Fraction | int, ...]:
        return tallies[bot].points_per_match, tallies[bot].mean_score

    def rank_figure(self, bot: str, tallies: Tallies) -> str:
        return f"{float(tallies[bot].points_per_match):.3f}"
