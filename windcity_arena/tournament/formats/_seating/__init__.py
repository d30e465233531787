"""Seating one Swiss round. Every search is bounded by steps and uses whole numbers alone."""

from windcity_arena.results import Tallies
from windcity_arena.tournament.formats._random import PortableRandom
from windcity_arena.tournament.formats._seating import foresight, windows
from windcity_arena.tournament.formats._seating.costs import Costs, Tables
from windcity_arena.tournament.formats._seating.matching import fewest_meetings
from windcity_arena.tournament.formats._seating.swaps import Swaps

_REACH = 200
"""How far down the ranking the first seating looks for a bot that a table has not met."""


def seat(
    ranked: list[str], bye: str | None, tallies: Tallies, sizes: list[int], rounds_after: int
) -> list[tuple[str, ...]]:
    """Tables of `sizes` for the `ranked` bots, the leader's first."""
    costs = Costs(ranked, tallies, sizes)
    tables = _cheapest(costs, PortableRandom(rounds_after))
    if len(ranked) <= foresight.MOST_BOTS:
        tables = foresight.Foresight(costs, _meetings(ranked, bye, tallies)).correct(tables, rounds_after)
    return [tuple(ranked[bot] for bot in table) for table in sorted(map(sorted, tables))]


def _cheapest(costs: Costs, rng: PortableRandom) -> Tables:
    tables = _from_the_top(costs)
    if costs.bots <= windows.MOST_BOTS:
        return windows.reseat(costs, tables)
    tables = Swaps(costs, tables).polish()
    if costs.clashes(tables):
        tables = Swaps(costs, Swaps(costs, tables).untangle(rng)).polish()
    if costs.sizes[0] > 2:
        return tables
    if costs.clashes(tables):
        tables = min(tables, Swaps(costs, fewest_meetings(costs, tables)).polish(), key=costs.of_round)
    return windows.reseat(costs, tables)


def _meetings(ranked: list[str], bye: str | None, tallies: Tallies) -> list[list[int]]:
    """How often each pair has met. A bye counts as meeting one more bot, which comes last."""
    bots = ranked if bye is None else [*ranked, bye]
    meetings = [[tallies[bot].met[rival] for rival in bots] for bot in bots]
    if bye is None:
        return meetings
    byes = [len(tallies[bot].byes) for bot in bots]
    return [*([*row, had] for row, had in zip(meetings, byes, strict=True)), [*byes, 0]]


def _from_the_top(costs: Costs) -> Tables:
    """A first seating: the best bot left opens a table, and the next best that it has not met fill it."""
    due_full = [bot for bot in range(costs.bots) if bot not in costs.due_short]
    tables: Tables = []
    for pool, size in ((due_full, costs.sizes[0]), (costs.due_short, costs.sizes[-1])):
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
