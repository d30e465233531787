"""Seating one Swiss round. Every search is bounded by steps and uses whole numbers alone."""

from windcity_arena.tournament.formats._dice import Dice
from windcity_arena.tournament.formats._seating.costs import Costs, Tables
from windcity_arena.tournament.formats._seating.swaps import Swaps

_REACH = 200
"""How far down the ranking the first seating looks for a bot that a table has not met."""


def seat(costs: Costs, dice: Dice) -> Tables:
    """Tables of ranks, the leader's first."""
    tables = Swaps(costs, _from_the_top(costs)).polish()
    if costs.clashes(tables):
        tables = Swaps(costs, Swaps(costs, tables).untangle(dice)).polish()
    return sorted(sorted(table) for table in tables)


def _from_the_top(costs: Costs) -> Tables:
    """A first seating. Short tables go to the lowest of those who have had the fewest."""
    short = [size for size in costs.sizes if size < costs.sizes[0]]
    due = sorted(range(costs.bots), key=lambda bot: (costs.short_tables[bot], -bot))
    tables: Tables = []
    for pool, size in ((due[sum(short) :], costs.sizes[0]), (due[: sum(short)], costs.sizes[-1])):
        waiting = sorted(pool)
        while waiting:
            table = [waiting.pop(0)]
            while len(table) < size:
                table.append(waiting.pop(_freshest(costs, table, waiting[:_REACH])))
            tables.append(table)
    return tables


def _freshest(costs: Costs, table: list[int], waiting: list[int]) -> int:
    clashes = []
    for place, bot in enumerate(waiting):
        if not (clash := costs.clash(bot, table)):
            return place
        clashes.append(clash)
    return clashes.index(min(clashes))
