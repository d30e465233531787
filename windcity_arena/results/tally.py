"""Running totals for each bot, from which formats pair and leaderboards rank."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from windcity_arena.records.game_record import PARTS, GameRecord


@dataclass(frozen=True, slots=True)
class Match:
    """All the games of one table in one round. `points` and `mean_scores` go as `bots` does."""

    round: int
    table: int
    bots: tuple[str, ...]
    points: tuple[Fraction, ...]
    mean_scores: tuple[Fraction, ...]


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

    @property
    def mean_score(self) -> Fraction:
        return Fraction(self.total_score, self.games or 1)


class Tallies(dict[str, Tally]):
    """Every bot's `Tally`, by name, in the config's order."""

    @classmethod
    def of(cls, bots: Iterable[str]) -> "Tallies":
        return cls({bot: Tally(bot) for bot in bots})

    def add_bye(self, bot: str, round_: int) -> None:
        self[bot].points += 1
        self[bot].byes.append(round_)

    def add_match(self, bots: Sequence[str], games: Sequence[GameRecord]) -> Match:
        parts = dict.fromkeys(bots, 0)
        scores = dict.fromkeys(bots, 0)
        for game in games:
            for seat, bot in enumerate(game.bots):
                parts[bot] += game.parts(seat)
                scores[bot] += game.scores[seat]
                if game.faults[seat]:
                    self[bot].forfeits += 1
                elif game.places[seat] == 1:
                    self[bot].wins += 1
        match = Match(
            games[0].slot.round,
            games[0].slot.table,
            tuple(bots),
            tuple(Fraction(parts[bot], PARTS * len(games)) for bot in bots),
            tuple(Fraction(scores[bot], len(games)) for bot in bots),
        )
        for bot, points in zip(bots, match.points, strict=True):
            tally = self[bot]
            tally.points += points
            tally.games += len(games)
            tally.total_score += scores[bot]
            tally.matches.append(match)
            tally.met.update(rival for rival in bots if rival != bot)
        return match

    def buchholz(self, bot: str) -> Fraction:
        """The sum, over a bot's matches, of the mean points of its rivals there. A bye adds nothing."""
        total = Fraction(0)
        for match in self[bot].matches:
            rivals = [self[rival].points for rival in match.bots if rival != bot]
            total += sum(rivals, Fraction(0)) / len(rivals)
        return total
