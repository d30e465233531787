"""How games count in both rating fits: as a duel between each two seats."""

from collections.abc import Iterable, Sequence
from itertools import combinations

FORTIETHS = 40
"""A duel at n seats weighs 3 / (n + 1), at which a game between equals holds just the information that the
likelihood claims. In 40ths every weight and half weight is whole, so sums do not depend on their order."""

FORFEIT = 9
"""The place of a seat that forfeited, which is behind every other."""

Seats = Sequence[tuple[int, int]]
"""One game: for each seat, its player's number and its place."""


def duel_weight(seats: int) -> int:
    return 3 * FORTIETHS // (seats + 1)


def sum_duels(
    players: Sequence[int], games: Iterable[Seats], forfeits_tie: bool
) -> dict[tuple[int, int], list[int]]:
    """For each pair of indices into `players`: the weight of its duels, and how much of that the first won.

    Two seats that both forfeit have had no duel. With `forfeits_tie`, as in the first version of each fit,
    they have drawn one.
    """
    sums = {pair: [0, 0] for pair in combinations(range(len(players)), 2)}
    for game in games:
        weight = duel_weight(len(game))
        seats = sorted([(players.index(player), place) for player, place in game])
        for (i, place), (j, other) in combinations(seats, 2):
            if i != j and (forfeits_tie or place != FORFEIT or other != FORFEIT):
                row = sums[i, j]
                row[0] += weight
                row[1] += weight if place < other else weight // 2 if place == other else 0
    return sums
