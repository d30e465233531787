"""Finds pairs that do each other favours far more often than they do with other bots.

There are two favours. A mover *spares* a rival if the move that pays best this turn would wreck one of that
rival's houses, and its own move passes through none of them. A seat *pays* a mover if it buys insurance.

A gentle bot spares everyone, and a bot with poor houses is spared by everyone. So the rate at which A
favours B is compared with A's rate with other bots, and with other bots' rate with B. Each is a
two-proportion z test, and the smaller z counts. A pair is listed if, for one favour, in one direction or
both,

- z is beyond the level that leaves a chance of `FALSE_ALARM` in the whole field (Bonferroni), and
- the odds of the favour are at least `LEAST_ODDS_RATIO` times those that the two rates lead one to expect.

The second test is there because turns of one game are not independent, and honest bots do differ a little.
"""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Literal, NamedTuple, get_args

from windcity_arena.game import Cell, Log, steps

FALSE_ALARM = 0.01
LEAST_ODDS_RATIO = 4
_DIRECTIONS = 3  # one way, the other way, and both

Favour = Literal["spared", "paid"]


class Chance(NamedTuple):
    favour: Favour
    giver: int
    receiver: int
    taken: bool


def chances(log: Log) -> Iterator[Chance]:
    """Each chance in a game to do a rival a favour. A seat that has forfeited gets none."""
    paths = [line["path"] for line in map(log.event, range(len(log.lines))) if line["type"] == "move"]
    rng = random.Random(0)
    for step in steps(log):
        game, seat = step.game, step.decision.seat
        if step.fault is None and step.decision.kind == "insure":
            yield Chance("paid", seat, game.view(seat).mover, bool(step.answer))
        elif step.fault is None and step.decision.kind == "plan":
            obvious = game.copy()
            obvious.play_out(rng, 1)
            scores = zip(game.scores, obvious.scores, strict=True)
            if victims := [each for each, (old, new) in enumerate(scores) if new < old and each != seat]:
                # The houses as they were before anyone insured: a blocked attack is still an attack.
                houses = game.view(seat).houses
                met = [houses.get(Cell(*cell)) for cell in paths[game.turn - 1]]
                attacked = {house.owner for house in met if house and not house.insured}
                yield from (Chance("spared", seat, victim, victim not in attacked) for victim in victims)


@dataclass(frozen=True)
class Favoured:
    """How often `giver` did `receiver` one kind of favour."""

    favour: Favour
    giver: str
    receiver: str
    chances: int
    taken: int
    giver_with_others: float
    """The share of its chances with other bots that the giver took."""
    others_with_receiver: float
    expected: float
    """The share that those two lead one to expect: the higher, or both effects together if that is more."""
    z: float


@dataclass(frozen=True)
class Colluding:
    bots: list[str]
    games: int
    z: float
    favours: list[Favoured]
    points_together: float
    """The mean of the two bots' points a game when they share a table."""
    points_apart: float | None
    """The same at tables of three or more without the other; None unless both played at such."""


class _Rate(NamedTuple):
    taken: int = 0
    chances: int = 0

    @property
    def share(self) -> float:
        return self.taken / max(1, self.chances)

    @property
    def odds(self) -> float:
        return (self.taken + 0.5) / (self.chances - self.taken + 0.5)

    def z_above(self, other: "_Rate") -> float:
        if not self.chances or not other.chances:
            return 0.0
        pooled = (self.taken + other.taken) / (self.chances + other.chances)
        variance = pooled * (1 - pooled) * (1 / self.chances + 1 / other.chances)
        return (self.share - other.share) / math.sqrt(variance) if variance else 0.0


class FavourLedger:
    """Counts the chances and favours of each pair of bots, in games at tables of three or more."""

    def __init__(self) -> None:
        # By favour, giver, receiver and whether it was taken. None stands for every bot.
        self._chances: Counter[tuple[Favour, str | None, str | None, bool]] = Counter()
        self._games: Counter[tuple[str, str | None]] = Counter()
        self._points: defaultdict[tuple[str, str | None], float] = defaultdict(float)

    def add(self, bots: Sequence[str], points: Sequence[float], chances: Iterable[Chance]) -> None:
        for bot, won in zip(bots, points, strict=True):
            for other in (None, *bots):
                self._games[bot, other] += 1
                self._points[bot, other] += won
        for favour, giver, receiver, taken in chances:
            self._chances[favour, bots[giver], bots[receiver], taken] += 1
            self._chances[favour, bots[giver], None, taken] += 1
            self._chances[favour, None, bots[receiver], taken] += 1
            self._chances[favour, None, None, taken] += 1

    def pairs(self) -> list[tuple[str, str]]:
        return sorted((one, other) for one, other in self._games if other is not None and one < other)

    def colluding(self) -> Iterator[Colluding]:
        pairs = self.pairs()
        tests = max(1, len(pairs)) * _DIRECTIONS * len(get_args(Favour))
        level = -NormalDist().inv_cdf(FALSE_ALARM / tests)
        for one, other in pairs:
            evidence, strongest = [], 0.0
            for favour in get_args(Favour):
                both = [self._favoured(favour, one, other), self._favoured(favour, other, one)]
                if (z := max(map(_evidence, [both[:1], both[1:], both]))) >= level:
                    evidence += both
                    strongest = max(strongest, z)
            if evidence:
                games = self._games[one, other]
                together = (self._points[one, other] + self._points[other, one]) / (2 * games)
                yield Colluding(
                    [one, other], games, round(strongest, 1), evidence, together, self._apart(one, other)
                )

    def _rate(
        self, favour: Favour, giver: str | None, receiver: str | None, less: _Rate | None = None
    ) -> _Rate:
        taken, withheld = (self._chances[favour, giver, receiver, each] for each in (True, False))
        less = less or _Rate()
        return _Rate(taken - less.taken, taken + withheld - less.chances)

    def _favoured(self, favour: Favour, giver: str, receiver: str) -> Favoured:
        rate = self._rate(favour, giver, receiver)
        usual = self._rate(favour, giver, None, rate), self._rate(favour, None, receiver, rate)
        z = round(min(map(rate.z_above, usual)), 2)
        involved = _Rate(*map(sum, zip(rate, *usual, strict=True)))
        odds = usual[0].odds * usual[1].odds / self._rate(favour, None, None, involved).odds
        expected = max(usual[0].share, usual[1].share, odds / (1 + odds))
        shares = round(usual[0].share, 3), round(usual[1].share, 3), round(expected, 3)
        return Favoured(favour, giver, receiver, rate.chances, rate.taken, *shares, z)

    def _apart(self, one: str, other: str) -> float | None:
        means = []
        for bot, partner in ((one, other), (other, one)):
            if not (games := self._games[bot, None] - self._games[bot, partner]):
                return None
            means.append((self._points[bot, None] - self._points[bot, partner]) / games)
        return sum(means) / 2


def _evidence(directions: Sequence[Favoured]) -> float:
    """Their z together (Stouffer), or 0 if the effect is too small to matter."""
    chances, taken = sum(each.chances for each in directions), sum(each.taken for each in directions)
    expected = sum(each.chances * each.expected for each in directions)
    if taken * (chances - expected) < LEAST_ODDS_RATIO * expected * (chances - taken):
        return 0.0
    return sum(each.z for each in directions) / math.sqrt(len(directions))
