"""What makes one Swiss round better than another, as a single whole number."""

from collections.abc import Sequence
from itertools import combinations

from windcity_arena.results.tally import Tallies

Tables = list[list[int]]

_STEPS_IN_A_POINT = 1_000


class Costs:
    """Bots are numbered by rank. Any repeat outweighs all short tables, and those all gaps in score."""

    def __init__(self, ranked: Sequence[str], tallies: Tallies, sizes: Sequence[int]) -> None:
        rank = {bot: place for place, bot in enumerate(ranked)}
        self.bots = len(ranked)
        self.sizes = sizes
        self.met = [
            {rank[rival]: times for rival, times in tallies[bot].met.items() if rival in rank}
            for bot in ranked
        ]
        self.short_tables = [
            sum(len(match.bots) < sizes[0] for match in tallies[bot].matches) for bot in ranked
        ]
        self._scores = [int(tallies[bot].points * _STEPS_IN_A_POINT) for bot in ranked]
        self._short = (max(self._scores) - min(self._scores)) ** 2 * self.bots * sizes[0] + 1
        self.repeat = self._short * (sum(self.short_tables) + 1)

    def clash(self, bot: int, others: Sequence[int]) -> int:
        """Squared, so that a third meeting is worse than two second ones."""
        met = self.met[bot]
        return sum(met[other] ** 2 for other in others if other in met)

    def clashes(self, tables: Tables) -> int:
        return sum(self.met[a].get(b, 0) ** 2 for table in tables for a, b in combinations(table, 2))

    def of_seat(self, bot: int, others: Sequence[int], size: int) -> int:
        """What `bot` adds by joining `others` at a table that has `size` seats."""
        met, scores = self.met[bot], self._scores
        score = scores[bot]
        cost = self._short * self.short_tables[bot] if size < self.sizes[0] else 0
        for other in others:
            gap = score - scores[other]
            cost += gap * gap
            if other in met:
                cost += self.repeat * met[other] ** 2
        return cost

    def of_round(self, tables: Tables) -> int:
        return sum(
            self.of_seat(bot, table[:seat], len(table)) for table in tables for seat, bot in enumerate(table)
        )
