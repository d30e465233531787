"""Improving a round by swapping two bots at a time."""

from collections.abc import Iterable

from windcity_arena.tournament.formats._random import PortableRandom
from windcity_arena.tournament.formats._seating.costs import Costs, Tables

_NEAR = 16
"""How many ranks away a bot looks for a swap that brings scores closer."""
_PASSES = 8
_FAR = 100
"""How many ranks away it looks for one that ends a repeat."""
_WEIGHINGS = 150_000
"""How many swaps may be weighed without getting rid of a repeat."""


class Swaps:
    def __init__(self, costs: Costs, tables: Tables) -> None:
        self._costs = costs
        self.tables = [list(table) for table in tables]
        self._table_of = {bot: table for table in self.tables for bot in table}
        self._rivals: list[list[int]] = [[] for _ in range(costs.bots)]
        self._paid = [0] * costs.bots
        for table in self.tables:
            self._note(table)

    def polish(self) -> Tables:
        """Make swaps between neighbours in the ranking for as long as they help."""
        for _ in range(_PASSES):
            improved = False
            for bot in range(self._costs.bots):
                weighed = self._weigh(bot, self._around(bot, _NEAR))
                if weighed and (best := min(weighed))[0] < 0:
                    self._swap(bot, best[1])
                    improved = True
            if not improved:
                break
        return self.tables

    def untangle(self, rng: PortableRandom) -> Tables:
        """Tabu search: a bot in a repeat makes its best swap, even a bad one, and then stays a while."""
        costs = self._costs
        cost = lowest = costs.of_round(self.tables)
        best = [list(table) for table in self.tables]
        stays_until = [0] * costs.bots
        left = total = min(_WEIGHINGS, costs.bots**3)
        for step in range(1, 20 * costs.bots + 2_000):
            tangled = [bot for bot, paid in enumerate(self._paid) if paid >= costs.repeat]
            if not tangled or left <= 0:
                break
            bot = rng.pick(tangled)
            weighed = self._weigh(bot, self._around(bot, _FAR))
            left -= len(weighed) + 1
            free = [swap for swap in weighed if stays_until[swap[1]] < step or cost + swap[0] < lowest]
            if not free:
                continue
            change, other = min(free)
            if 2 * change > costs.repeat and rng.below(8):
                continue
            self._swap(bot, other)
            stays_until[bot] = stays_until[other] = step + 1 + rng.below(4)
            cost += change
            if cost < lowest:
                if cost // costs.repeat < lowest // costs.repeat:
                    left = total
                lowest, best = cost, [list(table) for table in self.tables]
        return best

    def _around(self, bot: int, reach: int) -> range:
        start = max(0, min(bot - reach, self._costs.bots - 2 * reach - 1))
        return range(start, min(self._costs.bots, start + 2 * reach + 1))

    def _weigh(self, bot: int, others: Iterable[int]) -> list[tuple[int, int]]:
        """The change in cost from swapping `bot` with each of `others`."""
        of_seat, rivals, paid = self._costs.of_seat, self._rivals, self._paid
        own = rivals[bot]
        return [
            (
                of_seat(other, own, len(own) + 1)
                + of_seat(bot, rivals[other], len(rivals[other]) + 1)
                - paid[bot]
                - paid[other],
                other,
            )
            for other in others
            if other != bot and other not in own
        ]

    def _swap(self, one: int, other: int) -> None:
        here, there = self._table_of[one], self._table_of[other]
        here[here.index(one)], there[there.index(other)] = other, one
        self._table_of[one], self._table_of[other] = there, here
        self._note(here)
        self._note(there)

    def _note(self, table: list[int]) -> None:
        for bot in table:
            self._rivals[bot] = [other for other in table if other != bot]
            self._paid[bot] = self._costs.of_seat(bot, self._rivals[bot], len(table))
