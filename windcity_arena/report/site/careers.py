"""Each bot's games, and what they add up to."""

import heapq
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from windcity_arena.records.game_record import PARTS, GameRecord
from windcity_arena.results.model import Results
from windcity_arena.results.tally import Match

NOTABLE = 3
NOTABLE_FORFEITS = 6


@dataclass(slots=True)
class Duels:
    """How often one bot finished ahead of another, level with it and behind it."""

    ahead: int = 0
    level: int = 0
    behind: int = 0

    @property
    def games(self) -> int:
        return self.ahead + self.level + self.behind

    @property
    def share(self) -> float:
        return (self.ahead + self.level / 2) / self.games


@dataclass
class AtSize:
    """A bot's results at tables of one size."""

    seats: int
    games: int = 0
    parts: int = 0
    score: int = 0
    places: Counter[int] = field(default_factory=Counter)

    @property
    def points(self) -> float:
        return self.parts / PARTS / self.games


class Career:
    """Only refers to the results. Sums over rivals would fill memory, so they are made on demand."""

    def __init__(self, bot: str, games: list[GameRecord], matches: list[Match]) -> None:
        self.bot = bot
        self.games = games
        self.matches = matches
        self.faults: Counter[str] = Counter()
        self.forfeited: list[GameRecord] = []
        whole = []
        for game in games:
            if (reason := game.faults[game.bots.index(bot)]) is None:
                whole.append(game)
                continue
            self.faults[reason] += 1
            # A reason's first case is kept however late it comes.
            if len(self.forfeited) < NOTABLE_FORFEITS or self.faults[reason] == 1:
                self.forfeited.append(game)
        half = (len(whole) + 1) // 2
        self.best = heapq.nlargest(min(NOTABLE, half), whole, key=self._merit)
        self.worst = heapq.nsmallest(min(NOTABLE, len(whole) - half), reversed(whole), key=self._merit)

    @property
    def notable(self) -> list[GameRecord]:
        return self.best + self.worst + self.forfeited

    def duels(self) -> dict[str, Duels]:
        duels: dict[str, Duels] = defaultdict(Duels)
        for game in self.games:
            mine = game.places[game.bots.index(self.bot)]
            for rival, place in zip(game.bots, game.places, strict=True):
                if place > mine:
                    duels[rival].ahead += 1
                elif place < mine:
                    duels[rival].behind += 1
                elif rival != self.bot:
                    duels[rival].level += 1
        return dict(duels)

    def by_size(self) -> list[AtSize]:
        sizes = {seats: AtSize(seats) for seats in range(2, 6)}
        for game in self.games:
            seat, size = game.bots.index(self.bot), sizes[len(game.bots)]
            size.games += 1
            size.parts += game.parts(seat)
            size.score += game.scores[seat]
            size.places[game.places[seat]] += 1
        return [size for size in sizes.values() if size.games]

    def _merit(self, game: GameRecord) -> tuple[int, int]:
        """Points, then the lead over the best rival."""
        seat = game.bots.index(self.bot)
        return game.parts(seat), game.scores[seat] - max(game.scores[:seat] + game.scores[seat + 1 :])


def read_careers(results: Results) -> dict[str, Career]:
    """In the order of the leaderboard."""
    games: dict[str, list[GameRecord]] = {row["bot"]: [] for row in results.standings}
    matches: dict[str, list[Match]] = {bot: [] for bot in games}
    for game in results.games:
        for bot in game.bots:
            games[bot].append(game)
    for played in results.rounds:
        for match in played.matches:
            for bot in match.bots:
                matches[bot].append(match)
    return {bot: Career(bot, games[bot], matches[bot]) for bot in games}
