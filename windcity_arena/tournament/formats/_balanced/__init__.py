"""Few tables at which every pair of bots meets, and every bot plays equally often.

Bots are the numbers from 0. Three methods are tried: an exact design, in which every pair meets once;
tables turned round a circle, which works for any field; and, for a small field, a search for fewer.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from math import comb

from windcity_arena.tournament.formats._balanced import small
from windcity_arena.tournament.formats._balanced.circle import find_circle
from windcity_arena.tournament.formats._balanced.exact import exact_by_differences, triples


@dataclass(frozen=True)
class Design:
    matches: int
    """How many tables each bot sits at."""
    tables: Callable[[], Iterable[Sequence[int]]]
    """Lists the tables only when asked, for there may be millions."""


def fewest_matches(bots: int, size: int) -> int:
    """No design has fewer: a bot must meet all the others, and the seats must fill whole tables."""
    matches = -(-(bots - 1) // (size - 1))
    while bots * matches % size:
        matches += 1
    return matches


@lru_cache(maxsize=8)
def balanced(bots: int, size: int) -> Design:
    if size == 2 or bots <= size + 1:
        return Design(comb(bots - 1, size - 1), lambda: combinations(range(bots), size))
    fewest = fewest_matches(bots, size)
    if fewest * (size - 1) == bots - 1:
        if size == 3:
            return Design(fewest, lambda: triples(bots))
        if exact := exact_by_differences(bots, size):
            return Design(fewest, exact.__iter__)
    circle = find_circle(bots, size, fewest)
    if bots <= small.MOST_BOTS:
        for matches in range(fewest, circle.matches):
            if bots * matches % size == 0 and (tables := small.find_small(bots, size, matches)):
                return Design(matches, tables.__iter__)
    return Design(circle.matches, circle.tables)
