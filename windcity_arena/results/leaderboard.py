"""The leaderboard's rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NotRequired, TypedDict

from windcity_arena.results.tally import Tallies

if TYPE_CHECKING:
    from windcity_arena.ratings import Ratings

_DECIMALS = {"mean score": 1, "Buchholz": 2}
_MOST_MORE_DECIMALS = 5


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
    ranked_by: NotRequired[str]
    """The figure that decides its rank, where that is not `points`."""
    mark: NotRequired[float]
    """In a benchmark: its mean points a game, from 0 to 1. The next two are the 95% interval."""
    mark_low: NotRequired[float]
    mark_high: NotRequired[float]


@dataclass(frozen=True)
class Ranking:
    """What decides a leaderboard's ranks."""

    rule: str
    """A sentence."""
    title: str | None = None
    """The heading of `figures`; None if the rank goes by the `points` column."""
    figures: Mapping[str, str] = field(default_factory=dict)
    """By bot."""
    measures: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """For each bot, the figures that rank it among the bots that got equally far.

    They are keyed by title, and the first counts most.
    """


def written(rows: Sequence[Mapping[str, Fraction | float]]) -> list[dict[str, str]]:
    """The figures of rows that are in rank order, with as many decimals as it takes to show that order."""
    decimals = {title: _DECIMALS.get(title, 3) for row in rows for title in row}

    def text(row: Mapping[str, Fraction | float], title: str) -> str:
        return f"{float(row[title]):.{decimals[title]}f}"

    deciding = [
        (title, above, below)
        for above, below in pairwise(rows)
        if (title := next((each for each in above if above[each] != below.get(each, above[each])), None))
    ]
    for _ in range(_MOST_MORE_DECIMALS):
        for title in {title for title, above, below in deciding if text(above, title) == text(below, title)}:
            decimals[title] += 1
    return [{title: text(row, title) for title in row} for row in rows]


def places(merits: Mapping[str, Sequence[Any]]) -> dict[str, int]:
    """Each bot's rank, the highest merit first. Bots of equal merit share a rank, and go by name."""
    ranks: dict[str, int] = {}
    previous = ""
    for place, bot in enumerate(sorted(sorted(merits), key=lambda bot: tuple(merits[bot]), reverse=True), 1):
        is_level = place > 1 and tuple(merits[previous]) == tuple(merits[bot])
        ranks[bot], previous = ranks[previous] if is_level else place, bot
    return ranks


def standings(
    ranks: Mapping[str, int],
    tallies: Tallies,
    ratings: "Ratings",
    buchholz: bool = False,
    figures: Mapping[str, str] | None = None,
) -> list[Standing]:
    """A row for each bot of `ranks`, in its order."""
    order, rows = list(ranks), []
    for index, bot in enumerate(order):
        tally, rating = tallies[bot], ratings.by_bot[bot]
        row = Standing(
            rank=ranks[bot],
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
        if figures:
            row["ranked_by"] = figures[bot]
        rows.append(row)
    return rows


def lead(ratings: "Ratings", bot: str, rival: str) -> float:
    """How far a bot is rated above a rival, in half-widths of the interval of that difference."""
    return ratings.gap(bot, rival) if ratings.by_bot[bot].rating > ratings.by_bot[rival].rating else 0.0


def _rounded(value: Fraction) -> float:
    return float(round(value, 6))
