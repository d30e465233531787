"""Fits the ratings to a season's games, and says which figures the journal should take.

The fit is in floating point, so another machine may round a figure the other way. The journal therefore
holds the figures as whole numbers, and all else follows from those. `verify` fits again, and allows 1 Elo.
"""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from windcity_arena.ratings import PairTotals, Places, fit_anchored
from windcity_arena.season import events
from windcity_arena.season.chain import LineEnd, read_events
from windcity_arena.season.methods import RATINGS
from windcity_arena.season.state import State
from windcity_arena.season.values import ANCHOR_RATING, UNRATED, Rating

_ELO_PER_LOGIT = 400 / math.log(10)
_Z_95 = 1.959964
_WIDENING = 1.04
"""Pairing by rating feeds luck back into the fit. Without this, simulated intervals cover 93 to 94.5%."""
_ROUNDING = 1
RETIRED_DRIFT = 5
"""A version that is off the ladder keeps its figures until the fit has moved further than this from them."""


class Rater:
    """Fits with the method that the state names. It keeps the totals of the games for each of `methods`."""

    def __init__(self, methods: Iterable[str] = RATINGS) -> None:
        self._totals = {method: PairTotals(method) for method in methods}
        self._strengths: dict[int, float] = {}
        self._batches = 0
        self._position = LineEnd()
        self._tables: Sequence[Sequence[int]] = ()

    def catch_up(self, journal: Path) -> None:
        """Adds the batches that the journal has gained. A `State` must have accepted its lines."""
        for event, position in read_events(journal, self._position):
            self._position = position
            if isinstance(event, events.BatchStarted):
                self._tables = event.tables
            elif isinstance(event, events.BatchFinished):
                self.add_batch(event.number, self._tables, event.places)

    def add_batch(self, number: int, tables: Sequence[Sequence[int]], places: Sequence[str]) -> None:
        """Does nothing if it has that batch already."""
        if number <= self._batches:
            return
        self._batches = number
        for table, words in zip(tables, places, strict=True):
            for totals in self._totals.values():
                totals.add_deal(table, _parsed(words))

    def fit(self, state: State, struck: Collection[str]) -> dict[int, Rating]:
        """By player. The duels of struck teams count for nothing."""
        without = [version.player for team in struck for version in state.teams[team].versions]
        fitted = fit_anchored(self._totals[state.methods.rating], state.anchor, without, self._strengths)
        self._strengths = {player: strength for player, (strength, _) in fitted.items()}
        if not (state.rules.anchor_has_interval and self._batches):
            del fitted[state.anchor]
        return {player: _in_elo(*figures) for player, figures in fitted.items()}

    def new_figures(self, state: State, struck: Collection[str]) -> events.Figures:
        fitted = self.fit(state, struck)
        return tuple((player, *fitted[player]) for player in sorted(_outdated(state, fitted, 0)))

    def wrong_figures(self, state: State) -> Iterator[tuple[int, Rating]]:
        """The players whose figures in `state` are not the fit's, each with the fit's."""
        fitted = self.fit(state, struck_teams(state))
        for player in _outdated(state, fitted, _ROUNDING):
            yield player, fitted[player]
        for player, rating in enumerate(state.rating_of):
            if player != state.anchor and not state.games_of[player] and rating != UNRATED:
                yield player, UNRATED


def struck_teams(state: State) -> set[str]:
    return {team.name for team in state.teams.values() if team.struck is not None}


def _outdated(state: State, fitted: dict[int, Rating], slack: int) -> Iterator[int]:
    """The players whose figures in `state` are more than `slack` from the fit's."""
    current = {team.current.player for team in state.teams.values() if team.current}
    for player, rating in fitted.items():
        allowed = slack if player in current else slack + RETIRED_DRIFT
        if any(abs(new - old) > allowed for new, old in zip(rating, state.rating_of[player], strict=True)):
            yield player


def _in_elo(strength: float, error: float) -> Rating:
    """The ends are rounded outwards, so that no interval is rounded away."""
    elo, reach = ANCHOR_RATING + _ELO_PER_LOGIT * strength, _ELO_PER_LOGIT * _Z_95 * _WIDENING * error
    return Rating(round(elo), math.floor(elo - reach), math.ceil(elo + reach))


@lru_cache(maxsize=4096)
def _parsed(words: str) -> Places:
    return tuple(tuple(map(int, word)) for word in words.split())
