"""The leaderboard's rows."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NotRequired, TypedDict

from windcity_arena.results.tally import Tallies

if TYPE_CHECKING:
    from windcity_arena.ratings.elo import Ratings


class Standing(TypedDict):
    rank: int
    bot: str
    points: float
    games: int
    wins: int
    forfeits: int
    mean_score: float
    rating: float
    rating_low: float
    rating_high: float
    chance_best: float
    clear_of_next: bool | None
    """Whether its rating is clearly above that of the next row; None in the last."""
    matches: int
    byes: int
    buchholz: NotRequired[float]


def rank(
    tallies: Tallies, merit: Callable[[str, Tallies], Sequence[Any]], ratings: "Ratings", buchholz: bool
) -> list[Standing]:
    merits = {bot: tuple(merit(bot, tallies)) for bot in tallies}
    order = sorted(sorted(tallies), key=merits.__getitem__, reverse=True)
    standings: list[Standing] = []
    for index, bot in enumerate(order):
        tally, rating = tallies[bot], ratings.by_bot[bot]
        level = index > 0 and merits[order[index - 1]] == merits[bot]
        row = Standing(
            rank=standings[-1]["rank"] if level else index + 1,
            bot=bot,
            points=_rounded(tally.points),
            games=tally.games,
            wins=tally.wins,
            forfeits=tally.forfeits,
            mean_score=_rounded(tally.mean_score),
            rating=rating.rating,
            rating_low=rating.low,
            rating_high=rating.high,
            chance_best=rating.chance_best,
            clear_of_next=None if index + 1 == len(order) else lead(ratings, bot, order[index + 1]) > 1,
            matches=len(tally.matches),
            byes=len(tally.byes),
        )
        if buchholz:
            row["buchholz"] = _rounded(tallies.buchholz(bot))
        standings.append(row)
    return standings


def lead(ratings: "Ratings", bot: str, rival: str) -> float:
    """How far a bot is rated above a rival, in half-widths of the interval of that difference."""
    return ratings.gap(bot, rival) if ratings.by_bot[bot].rating > ratings.by_bot[rival].rating else 0.0


def _rounded(value: Fraction) -> float:
    return float(round(value, 6))
