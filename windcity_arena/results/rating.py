"""Rates a field from its games, by any version of the method. docs/doubter/ranking.md explains them."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from windcity_arena.base import GameRecord

if TYPE_CHECKING:
    from windcity_arena.ratings import Ratings


class _Method(NamedTuple):
    forfeits_tie: bool
    """Whether two bots that both forfeit get half a win each, or have had no duel."""
    prunes: bool
    """Whether a large field's chances of being best are drawn for the contenders alone."""


RATING_METHODS = {"bradley-terry/1": _Method(True, False), "bradley-terry/2": _Method(False, True)}
NEWEST_RATING = "bradley-terry/2"


def rate(
    bots: Sequence[str], games: Iterable[GameRecord], method: str = NEWEST_RATING, same_deals: bool = False
) -> "Ratings":
    """The games of one deal at one table must come together. No other order changes any figure."""
    from windcity_arena.ratings import FORFEIT, DealSums, Ratings, fit  # NumPy is slow to import

    names = sorted(set(bots))
    numbers = {name: number for number, name in enumerate(names)}
    sums = DealSums(len(names), RATING_METHODS[method].forfeits_tie)
    clusters = _Clusters()
    for index, ((round_, _, deal), rotations) in enumerate(groupby(games, key=lambda game: game.slot.unit)):
        seats = [
            [
                (numbers[bot], FORFEIT if fault else place)
                for bot, place, fault in zip(game.bots, game.places, game.faults, strict=True)
            ]
            for game in rotations
        ]
        sums.add(seats, clusters.number(round_, deal) if same_deals else index)
    ratings = Ratings(names, *fit(sums), RATING_METHODS[method].prunes)
    ratings.by_bot = {bot: ratings.by_bot[bot] for bot in bots}
    return ratings


class _Clusters:
    """Numbers each (round, deal) from 0, as it first comes."""

    def __init__(self) -> None:
        self._rounds: dict[int, array[int]] = {}
        self._count = 0

    def number(self, round_: int, deal: int) -> int:
        numbers = self._rounds.setdefault(round_, array("i"))
        numbers.extend([-1] * (deal + 1 - len(numbers)))
        if numbers[deal] < 0:
            numbers[deal], self._count = self._count, self._count + 1
        return numbers[deal]
