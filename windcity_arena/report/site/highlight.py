"""Chooses the game that the front page invites people to watch."""

from math import log2

from windcity_arena.base import GameRecord
from windcity_arena.results import Results

_RANK_WEIGHT = 0.1
"""Each doubling of the rival's rank counts as a margin that is wider by this share of the top score."""


def game_to_watch(results: Results) -> GameRecord | None:
    """A close win of the leader over a highly ranked rival, with no forfeit, and with a natural end."""
    if not results.standings:
        return None
    positions = {row["bot"]: number for number, row in enumerate(results.standings, 1)}
    leader, struck = results.standings[0]["bot"], results.struck

    def dullness(game: GameRecord) -> tuple[bool, bool, bool, float]:
        seat = game.bots.index(leader)
        rivals = [other for other, bot in enumerate(game.bots) if bot != leader]
        closest = max(rivals, key=game.scores.__getitem__)
        margin = abs(game.scores[seat] - game.scores[closest]) / max(*game.scores, 1)
        position = positions.get(game.bots[closest], len(positions) + 1)
        return (
            any(game.faults) or any(bot in struck for bot in game.bots),
            game.end != "north",
            any(game.places[other] <= game.places[seat] for other in rivals),
            margin + _RANK_WEIGHT * log2(position),
        )

    games = (game for table in results.games.matches if leader in table.bots for game in table)
    return min(games, key=dullness, default=None)
