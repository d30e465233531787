"""What each bot's games add up to. It takes one pass, and keeps only sums and a few notable games."""

from array import array
from bisect import insort
from collections import Counter, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from windcity_arena.base import PARTS, GameRecord
from windcity_arena.results import Match, Results

NOTABLE = 3
LATEST_MATCHES = 24


class Duels(NamedTuple):
    """How often one bot finished ahead of another, level with it and behind it."""

    ahead: int
    level: int
    behind: int

    @property
    def share(self) -> float:
        return (self.ahead + self.level / 2) / (self.ahead + self.level + self.behind)


class HeadToHead:
    """The `Duels` of every pair of bots, in 8 bytes a pair."""

    def __init__(self, bots: Sequence[str]) -> None:
        self._index = {bot: number for number, bot in enumerate(bots)}
        self._ahead = [array("I", [0]) * len(bots) for _ in bots]
        self._level = [array("I", [0]) * len(bots) for _ in bots]

    def add(self, game: GameRecord) -> None:
        seats = [(self._index[bot], place) for bot, place in zip(game.bots, game.places, strict=True)]
        for bot, place in seats:
            for rival, other in seats:
                if place <= other and bot != rival:
                    (self._ahead if place < other else self._level)[bot][rival] += 1

    def of(self, bot: str, rivals: Iterable[str]) -> dict[str, Duels]:
        """Against those of `rivals` that it met, in their order."""
        mine, found = self._index[bot], {}
        for rival in rivals:
            theirs = self._index[rival]
            counts = self._ahead[mine][theirs], self._level[mine][theirs], self._ahead[theirs][mine]
            if any(counts):
                found[rival] = Duels(*counts)
        return found


@dataclass
class AtSize:
    """A bot's results at tables of one size."""

    seats: int
    games: int = 0
    parts: int = 0
    forfeits: int = 0
    score: int = 0
    """This and `places` count only the games that it did not forfeit."""
    places: Counter[int] = field(default_factory=Counter)

    @property
    def points(self) -> float:
        return self.parts / PARTS / self.games


class Seated(NamedTuple):
    game: GameRecord
    seat: int


class Career:
    """A game counts once for each seat that the bot had in it."""

    def __init__(self, bot: str, most_forfeits: int) -> None:
        self.bot = bot
        self.faults: Counter[str] = Counter()
        self.forfeited: list[Seated] = []
        """The first `most_forfeits`, and the first for each reason however late it comes."""
        self.matches: deque[Match] = deque(maxlen=LATEST_MATCHES)
        self.match_count = 0
        self.byes: list[int] = []
        self._most_forfeits = most_forfeits
        self._sizes: dict[int, AtSize] = {}
        self._whole_games = 0
        # Each is sorted, with the most extreme first. A key ends in the game's number, so no two are equal.
        self._best: list[tuple[tuple[int, ...], Seated]] = []
        self._worst: list[tuple[tuple[int, ...], Seated]] = []

    def add(self, game: GameRecord, seat: int) -> None:
        seats, parts, score = len(game.bots), game.parts(seat), game.scores[seat]
        size = self._sizes.get(seats) or self._sizes.setdefault(seats, AtSize(seats))
        size.games += 1
        size.parts += parts
        if reason := game.faults[seat]:
            size.forfeits += 1
            self.faults[reason] += 1
            if len(self.forfeited) < self._most_forfeits or self.faults[reason] == 1:
                self.forfeited.append(Seated(game, seat))
            return
        size.score += score
        size.places[game.places[seat]] += 1
        self._whole_games += 1
        lead, number = score - max(game.scores[:seat] + game.scores[seat + 1 :]), self._whole_games
        for kept, key in ((self._best, (-parts, -lead, number)), (self._worst, (parts, lead, -number))):
            if len(kept) < NOTABLE or key < kept[-1][0]:
                insort(kept, (key, Seated(game, seat)))
                del kept[NOTABLE:]

    @property
    def best(self) -> list[Seated]:
        """By points, then by the lead over the best rival. No game is both among the best and the worst."""
        return [seated for _, seated in self._best[: (self._whole_games + 1) // 2]]

    @property
    def worst(self) -> list[Seated]:
        return [seated for _, seated in self._worst[: self._whole_games // 2]]

    @property
    def notable(self) -> list[GameRecord]:
        return [seated.game for seated in self.best + self.worst + self.forfeited]

    @property
    def sizes(self) -> list[AtSize]:
        return [self._sizes[seats] for seats in sorted(self._sizes)]


def read_careers(results: Results, most_forfeits: int) -> tuple[dict[str, Career], HeadToHead]:
    """In the order of the leaderboard, and then the bots that have no row in it."""
    bots = dict.fromkeys([*(row["bot"] for row in results.standings), *results.manifest.bots])
    careers, duels = {bot: Career(bot, most_forfeits) for bot in bots}, HeadToHead(list(bots))
    for game in results.games:
        duels.add(game)
        for seat, bot in enumerate(game.bots):
            careers[bot].add(game, seat)
    for played in results.rounds:
        for bot in played.byes:
            careers[bot].byes.append(played.number)
        for match in played.matches:
            for bot in match.bots:
                careers[bot].matches.append(match)
                careers[bot].match_count += 1
    return careers, duels
