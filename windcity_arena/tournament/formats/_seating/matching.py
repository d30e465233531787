"""Tables of two, for which Edmonds' blossom method says for certain whether a repeat can be avoided."""

from collections import deque

from windcity_arena.tournament.formats._seating.costs import Costs, Tables


def fewest_meetings(costs: Costs, tables: Tables) -> Tables:
    """Re-pair until the pair that has met most has met as little as it can."""
    while worst := max(costs.met[a].get(b, 0) for a, b in tables):
        partner = {
            a: b for table in tables for a, b in (table, table[::-1]) if costs.met[a].get(b, 0) < worst
        }
        for bot in range(costs.bots):
            if bot not in partner and not _Tree(costs, worst, partner, bot).augment():
                return tables
        tables = sorted([a, b] for a, b in partner.items() if a < b)
    return tables


class _Tree:
    """A search for a chain of changes of partner that pairs `root`, among pairs that met under `limit`."""

    def __init__(self, costs: Costs, limit: int, partner: dict[int, int], root: int) -> None:
        self._costs, self._limit, self._partner = costs, limit, partner
        self._reached_from: dict[int, int] = {}
        self._base = list(range(costs.bots))
        self._outer = {root}
        self._queue = deque([root])

    def augment(self) -> bool:
        while self._queue:
            bot = self._queue.popleft()
            for other in self._welcome(bot):
                if self._base[bot] == self._base[other] or self._partner.get(bot) == other:
                    continue
                if other in self._outer:
                    self._shrink(bot, other)
                elif other not in self._reached_from:
                    self._reached_from[other] = bot
                    if other not in self._partner:
                        self._flip(other)
                        return True
                    self._visit(self._partner[other])
        return False

    def _welcome(self, bot: int) -> list[int]:
        """Nearest in rank first, to keep scores close."""
        met = self._costs.met[bot]
        allowed = (other for other in range(self._costs.bots) if met.get(other, 0) < self._limit)
        return sorted(allowed, key=lambda other: abs(other - bot))

    def _visit(self, bot: int) -> None:
        if bot not in self._outer:
            self._outer.add(bot)
            self._queue.append(bot)

    def _bases_to_root(self, bot: int) -> list[int]:
        path = [self._base[bot]]
        while path[-1] in self._partner:
            path.append(self._base[self._reached_from[self._partner[path[-1]]]])
        return path

    def _shrink(self, one: int, other: int) -> None:
        """Treat the odd cycle through these two as a single bot: it can be left at any of its members."""
        above = set(self._bases_to_root(one))
        stem = next(base for base in self._bases_to_root(other) if base in above)
        cycle: set[int] = set()
        for bot, across in ((one, other), (other, one)):
            while self._base[bot] != stem:
                partner = self._partner[bot]
                cycle.update((self._base[bot], self._base[partner]))
                self._reached_from[bot] = across
                bot, across = self._reached_from[partner], partner
        for bot, base in enumerate(self._base):
            if base in cycle:
                self._base[bot] = stem
                self._visit(bot)

    def _flip(self, end: int | None) -> None:
        while end is not None:
            bot = self._reached_from[end]
            left = self._partner.get(bot)
            self._partner[bot], self._partner[end] = end, bot
            end = left
