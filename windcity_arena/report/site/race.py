"""The standings as the tournament went on: round by round, or deal by deal if it had one round."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from windcity_arena.base import PARTS
from windcity_arena.results import Results
from windcity_arena.tournament import format_of

MAX_BOTS = 10
MAX_CHECKPOINTS = 12

Points = dict[str, Fraction]


@dataclass(frozen=True)
class Race:
    unit: str
    checkpoints: list[int]
    """The rounds or the deals after which the standings are shown."""
    lanes: dict[str, list[tuple[int, float]]]
    """For each of the leaderboard's first bots, its position and points at each checkpoint."""


def read_race(results: Results) -> Race | None:
    """Positions go by points, then by the final order.

    None if there is only one checkpoint, or if the points so far would mislead: where bots are put out,
    disqualified or marked against references.
    """
    by_round = len(results.rounds) > 1
    last = (
        len(results.rounds) if by_round else max((table.deals for table in results.games.matches), default=0)
    )
    eliminates = format_of(results.manifest.stages[0]).is_bracket or any(
        each.through for each in results.rounds
    )
    if last < 2 or eliminates or results.stages or results.struck or results.marks:
        return None
    checkpoints = sorted({1 + (last - 1) * step // (MAX_CHECKPOINTS - 1) for step in range(MAX_CHECKPOINTS)})
    final = [row["bot"] for row in results.standings]
    race = Race("round" if by_round else "deal", checkpoints, {bot: [] for bot in final[:MAX_BOTS]})
    tables = _after_rounds(results, checkpoints) if by_round else _after_deals(results, checkpoints)
    for checkpoint, points in zip(checkpoints, tables, strict=True):
        order = final if checkpoint == last else sorted(final, key=points.__getitem__, reverse=True)
        for bot, lane in race.lanes.items():
            lane.append((order.index(bot) + 1, float(points[bot])))
    return race


def _after_rounds(results: Results, checkpoints: list[int]) -> Iterator[Points]:
    points = dict.fromkeys(results.manifest.bots, Fraction(0))
    for number, played in enumerate(results.rounds, 1):
        for bot in played.byes:
            points[bot] += 1
        for match in played.matches:
            for bot, won in zip(match.bots, match.points, strict=True):
                points[bot] += won
        if number in checkpoints:
            yield points


def _after_deals(results: Results, checkpoints: list[int]) -> Iterator[Points]:
    """Points a game, which compare also where bots play different numbers of matches."""
    stretches = [(Counter[str](), Counter[str]()) for _ in checkpoints]
    for game in results.games:
        won, played = stretches[bisect_left(checkpoints, game.slot.deal)]
        for seat, bot in enumerate(game.bots):
            won[bot] += game.parts(seat)
            played[bot] += 1
    parts, games = Counter[str](), Counter[str]()
    for won, played in stretches:
        parts.update(won)
        games.update(played)
        yield {bot: Fraction(parts[bot], PARTS * (games[bot] or 1)) for bot in results.manifest.bots}
