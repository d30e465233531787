"""What makes one Swiss round better than another, as a single whole number."""

from collections.abc import Sequence
from itertools import combinations

from windcity_arena.results import Tallies

Tables = list[list[int]]

_STEPS_IN_A_POINT = 1_000


class Costs:
    """Bots are numbered by rank.

    Each of these outweighs any number of the next: a barred seat, a repeat, a short table for a bot
    that has had one, and a gap in score.
    """

    def __init__(self, ranked: Sequence[str], tallies: Tallies, sizes: Sequence[int]) -> None:
        rank = {bot: place for place, bot in enumerate(ranked)}
        self.bots = len(ranked)
        self.sizes = sizes
        self.met = [
            {rank[rival]: times for rival, times in tallies[bot].met.items() if rival in rank}
            for bot in ranked
        ]
        # A short table has one rival fewer than a full one.
        had = [len(tallies[bot].matches) * (sizes[0] - 1) - tallies[bot].met.total() for bot in ranked]
        short_seats = sum(size for size in sizes if size < sizes[0])
        self.due_short = sorted(range(self.bots), key=lambda bot: (had[bot], -bot))[:short_seats]
        """The lowest of those who have had the fewest short tables."""

        self._scores = [int(tallies[bot].points * _STEPS_IN_A_POINT) for bot in ranked]
        short = (max(self._scores) - min(self._scores)) ** 2 * self.bots * sizes[0] + 1
        self.repeat = short * (sum(had) + 1)
        self.barred = self.repeat * (sum(times**2 for met in self.met for times in met.values()) + 1)
        self._at_short = [short * times for times in had]
        self._at_full = [0] * self.bots
        self._bar_unfair_seats(had)

    def _bar_unfair_seats(self, had: list[int]) -> None:
        """Keep the counts of short tables within two of each other, whatever repeats that takes."""
        fewest = min(had)
        leaders_are_needed = any(had[bot] >= fewest + 2 for bot in self.due_short)
        for bot, times in enumerate(had):
            if leaders_are_needed and times == fewest:
                self._at_full[bot] = self.barred
            elif not leaders_are_needed and times >= fewest + 2:
                self._at_short[bot] = self.barred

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
        cost = self._at_short[bot] if size < self.sizes[0] else self._at_full[bot]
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
