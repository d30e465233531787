"""Successive halving: a budget of games goes, round by round, to the better half of the bots."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

from windcity_arena.results import Tallies, Tally, written
from windcity_arena.tournament.formats._balanced import balanced, fewest_matches
from windcity_arena.tournament.formats._random import PortableRandom
from windcity_arena.tournament.formats.base import Field, Format, Round, SettingError


@dataclass(frozen=True)
class _RoundPlan:
    bots: int
    deals: int
    matches: int
    """For each bot."""
    all_meet: bool

    @property
    def games(self) -> int:
        return self.bots * self.matches * self.deals


class _FirstHalving(Format):
    """The last round is one table. Bots that are still in have played equally many games."""

    settings: ClassVar = {"games": int}
    ranks_by = "the round reached, then points per game in all its rounds"
    rank_column = "Reached"
    full_tables = True
    sets_deals = True

    def __init__(self, field: Field) -> None:
        super().__init__(field)
        size, survivors = field.table_size, [len(field.bots)]
        while survivors[-1] > size:
            survivors.append(max((survivors[-1] + 1) // 2, size))
        least = [size if bots == size else bots * size for bots in survivors]
        left: int = field.settings.get("games", 0)
        if left < sum(least):
            raise SettingError(
                "games",
                f"halving {len(field.bots)} bots at tables of {size} needs a budget of at least "
                f"`games: {sum(least)}`. About 100 games for each bot is a good start.",
            )
        self._plans: list[_RoundPlan] = []
        for number, bots in enumerate(survivors):
            # An equal share of what is left, but enough for this round and for each later one.
            share = min(
                max(left // (len(survivors) - number), least[number]), left - sum(least[number + 1 :])
            )
            self._plans.append(_plan_round(bots, size, share, field.same_deals))
            left -= self._plans[-1].games

    def seats(self) -> int:
        return sum(plan.bots * plan.matches for plan in self._plans)

    def games(self) -> int:
        return sum(plan.games for plan in self._plans)

    def pair(self, number: int, tallies: Tallies) -> Round | None:
        if number > len(self._plans):
            return None
        plan, size, bots = self._plans[number - 1], self.field.table_size, self.still_in(tallies)
        tables: Iterable[Sequence[int]]
        if plan.all_meet:
            tables = balanced(plan.bots, size).tables()
        else:
            tables = _laps(plan.bots, size, plan.matches, self.field.same_deals)
        return Round((tuple(bots[index] for index in table) for table in tables), deals=plan.deals)

    def still_in(self, tallies: Tallies) -> list[str]:
        played = max(tallies[bot].last_round for bot in self.field.bots)
        best = sorted(self.field.draw, key=lambda bot: _record(tallies[bot]), reverse=True)
        return best[: self._plans[played].bots if played < len(self._plans) else 1]

    def merit(self, bot: str, tallies: Tallies) -> tuple[Fraction | int, ...]:
        return _record(tallies[bot])

    def rank_figure(self, bot: str, tallies: Tallies) -> str:
        return f"round {tallies[bot].last_round}, {float(tallies[bot].points_per_game):.3f} a game"

    def measures(self, bot: str, tallies: Tallies) -> Mapping[str, Fraction]:
        return {"points per game": tallies[bot].points_per_game, "mean score": tallies[bot].mean_score}


class Halving(_FirstHalving):
    """Version 2 pairs as version 1 does, but the draw no longer decides a rank.

    A cut can fall between bots whose results are the same in every match, as those of identical bots are.
    The one that the draw puts out then shares the rank of the one that went on. And bots of
    different ranks never have the same figure.
    """

    version = 2
    ranks_by = "the round reached, then points per game in all its rounds, then mean score"

    def __init__(self, field: Field) -> None:
        super().__init__(field)
        self._cached: tuple[Tallies, int, dict[str, str]] | None = None
        self._figures: dict[str, str] = {}

    @classmethod
    def at_version(cls, version: int) -> type[Format] | None:
        return _FirstHalving if version == 1 else super().at_version(version)

    def merit(self, bot: str, tallies: Tallies) -> tuple[Fraction | int, ...]:
        return _record(tallies[self._stand_in(bot, tallies)])

    def rank_figure(self, bot: str, tallies: Tallies) -> str:
        stand_in = self._stand_in(bot, tallies)
        if stand_in != bot:
            return f"round {tallies[bot].last_round}, level with {stand_in}"
        self._figures = self._figures or self._all_figures(tallies)
        return self._figures[bot]

    def _all_figures(self, tallies: Tallies) -> dict[str, str]:
        """A figure has the mean score only where that decides."""
        bots = sorted(tallies, key=lambda bot: _record(tallies[bot]), reverse=True)
        records = {_record(tally) for tally in tallies.values()}
        level = Counter(record[:2] for record in records)
        figures = {}
        for bot, texts in zip(bots, written([self.measures(bot, tallies) for bot in bots]), strict=True):
            figures[bot] = f"round {tallies[bot].last_round}, {texts['points per game']} a game"
            if level[_record(tallies[bot])[:2]] > 1:
                figures[bot] += f", mean score {texts['mean score']}"
        return figures

    def _stand_in(self, bot: str, tallies: Tallies) -> str:
        games = sum([tally.games for tally in tallies.values()])
        if self._cached is None or self._cached[0] is not tallies or self._cached[1] != games:
            self._cached, self._figures = (tallies, games, _stand_ins(tallies)), {}
        return self._cached[2].get(bot, bot)


def _record(tally: Tally) -> tuple[Fraction | int, ...]:
    return tally.last_round, tally.points_per_game, tally.mean_score


def _stand_ins(tallies: Tallies) -> dict[str, str]:
    """For each bot that went out while an equal went on, the bot whose rank it shares.

    If several equals went on, that is the one that did worst.
    """
    stand_ins: dict[str, str] = {}
    for round_ in reversed(range(1, max(tally.last_round for tally in tallies.values()))):
        went_on: dict[object, list[str]] = {}
        for bot, tally in tallies.items():
            if tally.last_round > round_:
                went_on.setdefault(_results(tally, round_), []).append(stand_ins.get(bot, bot))
        for bot, tally in tallies.items():
            results = _results(tally, round_) if tally.last_round == round_ else ()
            if results and results in went_on:
                stand_ins[bot] = min(went_on[results], key=lambda equal: _record(tallies[equal]))
    return stand_ins


def _results(tally: Tally, last_round: int) -> tuple[tuple[int, Fraction, Fraction], ...]:
    """The round, points and mean score of each of a bot's matches up to `last_round`."""
    seats = ((match, match.bots.index(tally.bot)) for match in tally.matches if match.round <= last_round)
    return tuple(sorted((match.round, match.points[at], match.mean_scores[at]) for match, at in seats))


def _plan_round(bots: int, size: int, budget: int, same_deals: bool) -> _RoundPlan:
    """Every pair meets if that uses most of the budget. Otherwise each bot meets as many rivals as it can.

    With `same_deals`, more tables bring no more deals, so the budget is split between rivals and deals.
    """
    laps = budget // (bots * size)
    deals = math.isqrt(laps) if same_deals else 1
    if bots * fewest_matches(bots, size) <= budget:
        matches = balanced(bots, size).matches
        plan = _RoundPlan(bots, budget // (bots * matches), matches, all_meet=True)
        if bots == size or (4 * plan.games >= 3 * budget and plan.deals >= deals):
            return plan
    if same_deals:
        different = min(laps // deals, (bots - 1) // 2)  # a further lap could only repeat a table
        return _RoundPlan(bots, laps // different, different * size, all_meet=False)
    return _RoundPlan(bots, 1, laps * size, all_meet=False)


def _laps(bots: int, size: int, matches: int, same_deals: bool) -> Iterable[Sequence[int]]:
    """With the bots in a circle, a lap turns one table all the way round, so each bot plays `size` times.

    Each lap's table has the distances between its seats that were used least so far, so meetings are even.
    """
    used: Counter[int] = Counter()
    if same_deals and size == 2 and bots % 2 == 0:
        used[bots // 2] = 1  # a lap of opposite bots has each table twice
    rng = PortableRandom(bots)
    for _ in range(matches // size):
        table = [0]
        while len(table) < size:
            free = [place for place in rng.shuffled(range(bots)) if place not in table]
            place = min(free, key=lambda place: sum(used[(place - other) % bots] for other in table))
            used.update(sign * (place - other) % bots for other in table for sign in (1, -1))
            table.append(place)
        for turn in range(bots):
            yield [(place + turn) % bots for place in table]
