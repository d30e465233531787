"""The standings as the tournament went on: round by round, or deal by deal if it had one round."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from windcity_arena.records.game_record import PARTS
from windcity_arena.results.model import Results

MAX_BOTS = 10
MAX_STAGES = 12

Points = dict[str, Fraction]


@dataclass(frozen=True)
class Race:
    unit: str
    stages: list[int]
    lanes: dict[str, list[tuple[int, float]]]
    """For each of the leaderboard's first bots, its position and points after each stage."""


def read_race(results: Results) -> Race | None:
    """Positions go by points, then by the final order, but in a knockout first by how far a bot has come.

    None if there is only one stage.
    """
    by_round = len(results.rounds) > 1
    last = len(results.rounds) if by_round else max((game.slot.deal for game in results.games), default=0)
    if last < 2:
        return None
    stages = sorted({1 + (last - 1) * step // (MAX_STAGES - 1) for step in range(MAX_STAGES)})
    final = [row["bot"] for row in results.standings]
    race = Race("round" if by_round else "deal", stages, {bot: [] for bot in final[:MAX_BOTS]})
    tables = _after_rounds(results, stages) if by_round else _after_deals(results, stages)
    reached = _rounds_reached(results) if by_round and results.manifest.config.format == "knockout" else {}
    for stage, points in zip(stages, tables, strict=True):
        merits = {bot: (min(reached.get(bot, last), stage + 1), points[bot]) for bot in final}
        order = final if stage == last else sorted(final, key=merits.__getitem__, reverse=True)
        for bot, lane in race.lanes.items():
            lane.append((order.index(bot) + 1, float(points[bot])))
    return race


def _rounds_reached(results: Results) -> dict[str, int]:
    return {bot: match.round for played in results.rounds for match in played.matches for bot in match.bots}


def _after_rounds(results: Results, stages: list[int]) -> Iterator[Points]:
    points = dict.fromkeys(results.manifest.bots, Fraction(0))
    for number, played in enumerate(results.rounds, 1):
        for bot in played.byes:
            points[bot] += 1
        for match in played.matches:
            for bot, won in zip(match.bots, match.points, strict=True):
                points[bot] += won
        if number in stages:
            yield points


def _after_deals(results: Results, stages: list[int]) -> Iterator[Points]:
    """Points a game, which compare also where bots play different numbers of matches."""
    parts: Counter[str] = Counter()
    games: Counter[str] = Counter()
    for before, stage in zip([0, *stages], stages, strict=False):
        for game in results.games:
            if before < game.slot.deal <= stage:
                for seat, bot in enumerate(game.bots):
                    parts[bot] += game.parts(seat)
                    games[bot] += 1
        yield {bot: Fraction(parts[bot], PARTS * (games[bot] or 1)) for bot in results.manifest.bots}
