"""Running totals for each bot, from which formats pair and leaderboards rank."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import lcm

from windcity_arena.base import PARTS, GameRecord

_ANY_RIVALS = 12
"""Divides evenly among 1 to 4 rivals."""


@dataclass(frozen=True, slots=True)
class Match:
    """All the games of one table in one round. The tuples go as `bots` does, which names each bot once."""

    round: int
    table: int
    bots: tuple[str, ...]
    points: tuple[Fraction, ...]
    mean_scores: tuple[Fraction, ...]
    games: tuple[int, ...] = ()
    """A game counts once for each seat that the bot had in it. A walkover has none."""
    wins: tuple[int, ...] = ()
    forfeits: tuple[int, ...] = ()

    @classmethod
    def of(cls, table: Sequence[str], games: Iterable[GameRecord]) -> "Match":
        """Sums up one or more games."""
        sums = {bot: [0, 0, 0, 0, 0] for bot in table}
        for game in games:
            for seat, bot in enumerate(game.bots):
                row = sums[bot]
                row[0] += game.parts(seat)
                row[1] += game.scores[seat]
                row[2] += 1
                row[3] += game.places[seat] == 1 and not game.faults[seat]
                row[4] += bool(game.faults[seat])
        _, _, played, wins, forfeits = zip(*sums.values(), strict=True)
        points = tuple(Fraction(row[0], PARTS * row[2]) for row in sums.values())
        scores = tuple(Fraction(row[1], row[2]) for row in sums.values())
        return cls(game.slot.round, game.slot.table, tuple(sums), points, scores, played, wins, forfeits)

    @classmethod
    def walkover(cls, round_: int, table: int, bot: str) -> "Match":
        return cls(round_, table, (bot,), (Fraction(1),), (Fraction(0),), (0,), (0,), (0,))


@dataclass(slots=True)
class Tally:
    """One bot's totals so far. Fractions are exact, so that a tie is a tie on every machine."""

    bot: str
    points: Fraction = Fraction(0)
    games: int = 0
    wins: int = 0
    forfeits: int = 0
    total_score: int = 0
    byes: list[int] = field(default_factory=list)
    """The rounds in which it had a bye."""
    matches: list[Match] = field(default_factory=list)
    met: Counter[str] = field(default_factory=Counter)
    """How many matches it has played against each rival."""
    game_points: Fraction = Fraction(0)
    """The sum of its points over all games, where `points` sums the means of its matches."""
    last_round: int = 0
    """The latest round in which it had a seat, even if a ruling has voided that match."""

    @property
    def mean_score(self) -> Fraction:
        return Fraction(self.total_score, self.games or 1)

    @property
    def points_per_match(self) -> Fraction:
        return self.points / (len(self.matches) + len(self.byes) or 1)

    @property
    def points_per_game(self) -> Fraction:
        return self.game_points / (self.games or 1)


class Tallies(dict[str, Tally]):
    """Every bot's `Tally`, by name, in the config's order."""

    @classmethod
    def of(cls, bots: Iterable[str]) -> "Tallies":
        return cls({bot: Tally(bot) for bot in bots})

    def add_bye(self, bot: str, round_: int) -> None:
        self[bot].points += 1
        self[bot].byes.append(round_)

    def add_match(self, bots: Sequence[str], games: Iterable[GameRecord]) -> Match:
        return self.add(Match.of(bots, games))

    def add(self, match: Match) -> Match:
        for index, bot in enumerate(match.bots):
            tally, games = self[bot], match.games[index]
            tally.points += match.points[index]
            tally.game_points += match.points[index] * games
            tally.games += games
            tally.wins += match.wins[index]
            tally.forfeits += match.forfeits[index]
            tally.total_score += int(match.mean_scores[index] * games)
            tally.last_round = match.round
            tally.matches.append(match)
            tally.met.update(rival for rival in match.bots if rival != bot)
        return match

    def buchholz(self, bot: str) -> Fraction:
        """The sum, over a bot's matches, of the mean points of its rivals there. A bye adds nothing."""
        # Whole numbers for each denominator, since a Swiss sums every match of every bot in every round.
        sums: dict[int, int] = {}
        for match in self[bot].matches:
            for rival in match.bots:
                if rival != bot:
                    numerator, denominator = self[rival].points.as_integer_ratio()
                    share = numerator * _ANY_RIVALS // (len(match.bots) - 1)
                    sums[denominator] = sums.get(denominator, 0) + share
        scale = lcm(*sums)
        return Fraction(sum(total * (scale // each) for each, total in sums.items()), scale * _ANY_RIVALS)
