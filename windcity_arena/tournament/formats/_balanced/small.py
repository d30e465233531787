"""A search over all the tables of a small field, which can need fewer than any circle does."""

from itertools import combinations

from windcity_arena.tournament.formats._random import PortableRandom

MOST_BOTS = 20
_STEPS = 60_000
_UPHILL = 200
"""One in this many of the smallest steps uphill is taken."""


def find_small(bots: int, size: int, matches: int) -> list[list[int]] | None:
    """Swap bots between tables until every pair meets, and meetings differ by at most one."""
    rng = PortableRandom(bots * matches)
    tables = [[(start + seat) % bots for seat in range(size)] for start in range(0, bots * matches, size)]
    met = [[0] * bots for _ in range(bots)]
    for table in tables:
        for a, b in combinations(table, 2):
            met[a][b] = met[b][a] = met[a][b] + 1
    # The sum of the squares of the meetings is lowest when they are level.
    level, extra = divmod(matches * (size - 1), bots - 1)
    lowest = bots * ((bots - 1) * level**2 + extra * (2 * level + 1))
    excess = sum(times**2 for row in met for times in row) - lowest
    for _ in range(_STEPS):
        if not excess:
            return tables
        here, there = rng.pick(tables), rng.pick(tables)
        one, other = rng.pick(here), rng.pick(there)
        if one in there or other in here:
            continue
        moves = [(bot, one, other) for bot in here if bot != one and bot not in there]
        moves += [(bot, other, one) for bot in there if bot != other and bot not in here]
        change = sum(met[bot][comes] - met[bot][goes] + 1 for bot, goes, comes in moves)
        if change > 0 and rng.below(_UPHILL**change):
            continue
        for bot, goes, comes in moves:
            met[bot][goes] = met[goes][bot] = met[bot][goes] - 1
            met[bot][comes] = met[comes][bot] = met[bot][comes] + 1
        here[here.index(one)], there[there.index(other)] = other, one
        excess += 4 * change
    return None
