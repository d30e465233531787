"""The very best seating for a dozen bots at a time, which may lie several swaps away."""

from functools import cache
from itertools import combinations

from windcity_arena.tournament.formats._seating.costs import Costs, Tables

MOST_BOTS = 12


def reseat(costs: Costs, tables: Tables) -> Tables:
    """Go down the ranking in overlapping windows of tables. A small field is one window."""
    tables = sorted(map(sorted, tables))
    width = len(tables) if costs.bots <= MOST_BOTS else MOST_BOTS // costs.sizes[0]
    for start in range(0, len(tables) - width // 2, (width + 1) // 2):
        if costs.of_round(window := tables[start : start + width]):
            tables[start : start + width] = _best(costs, window)
    return tables


def _best(costs: Costs, window: Tables) -> Tables:
    @cache
    def of_table(table: tuple[int, ...]) -> int:
        return costs.of_round([list(table)])

    @cache
    def cheapest(bots: tuple[int, ...], sizes: tuple[int, ...]) -> tuple[int, Tables]:
        if len(sizes) == 1:
            return of_table(bots), [list(bots)]
        ways = []
        for size in dict.fromkeys(sizes):
            place = sizes.index(size)
            for rivals in combinations(bots[1:], size - 1):
                left = tuple(bot for bot in bots[1:] if bot not in rivals)
                cost, rest = cheapest(left, sizes[:place] + sizes[place + 1 :])
                ways.append((cost + of_table((bots[0], *rivals)), [[bots[0], *rivals], *rest]))
        return min(ways)

    everyone = sorted(bot for table in window for bot in table)
    return cheapest(tuple(everyone), tuple(sorted(map(len, window))))[1]
