"""Compares two bots: over a fixed number of deals, or until a sequential test has its answer."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import fmean

from windcity_arena.base import Entrant, Slot, Warn, count
from windcity_arena.execution import Executor, parallel_map
from windcity_arena.game import ITEMS, accounts, parse_log
from windcity_arena.lab.comparison import Breakdown, Comparison, DecisionTime, Loss
from windcity_arena.lab.estimate import Estimate, in_elo, mean_over_deals
from windcity_arena.lab.luck import LIMIT, Luck, LuckCorrection, game_luck, mean_luck
from windcity_arena.lab.table import Deal, lead, play_deals, refuse_bots_that_never_start
from windcity_arena.ratings import DEFAULT_MARGIN, SequentialTest, Verdict
from windcity_arena.referee import Outcome, Terms
from windcity_arena.results import TimeSummary
from windcity_arena.tournament import Spectator

WORST_LOSSES = 5
_STANDINGS = {1: "ahead", 0: "level", -1: "behind"}


@dataclass(frozen=True)
class Method:
    """How a comparison is made."""

    deals: int
    """All of them are played, unless the test is sequential."""
    sequential: bool
    corrected: bool
    reads_logs: bool = True
    """The correction and the breakdown need them."""
    margin: float = DEFAULT_MARGIN
    alpha: float = 0.05
    beta: float = 0.05
    every_draw: bool = False
    """Whether even the draws that can hardly matter are corrected, as in what release 1 stored."""

    def __post_init__(self) -> None:
        SequentialTest(self.margin, self.alpha, self.beta)  # refuses impossible settings before any game


@dataclass(frozen=True)
class _Analysis:
    """What a deal's logs show. The accounts are those of the first bot and the second."""

    games: Deal
    luck: Luck
    accounts: tuple[Counter[str], Counter[str]]


def _analyse(pair: tuple[str, str], method: Method, deal: Deal) -> _Analysis:
    lucks, books = [], (Counter[str](), Counter[str]())
    for game in deal if method.reads_logs else ():
        log = parse_log(game.log, game.record.slot.id)
        first, second = map(game.record.bots.index, pair)
        by_seat = accounts(log)
        books[0].update(by_seat[first])
        books[1].update(by_seat[second])
        if method.corrected:
            lucks.append(game_luck(log, first, second, method.every_draw))
    return _Analysis(deal, mean_luck(lucks), books)


class _Series:
    """One figure for each deal, and its estimate."""

    def __init__(self, method: Method, corrected: bool, decides: bool = False) -> None:
        self.values: list[float] = []
        limit = LIMIT if corrected else 1
        test = SequentialTest(method.margin, method.alpha, method.beta, limit, stops=decides)
        self.test = test if method.sequential else None
        self._correction = LuckCorrection() if corrected else None

    def add(self, result: float, luck: Luck) -> None:
        self.values.append(self._correction.correct(result, luck) if self._correction else result)
        if self.test:
            self.test.add(self.values[-1])

    def estimate(self) -> Estimate:
        if self.test:
            return Estimate(max(-1.0, min(1.0, self.test.mean)), *self.test.interval)
        return mean_over_deals(self.values)


class RunningComparison:
    """A comparison under way. `names` are those at the table, the two bots first."""

    def __init__(self, names: Sequence[str], method: Method) -> None:
        self.names, self.method = list(names), method
        self.games = 0
        self._points = _Series(method, method.corrected, decides=True)
        self._raw = _Series(method, False) if method.corrected else self._points
        self._ahead = _Series(method, method.corrected) if method.reads_logs else None
        self._forfeits: Counter[str] = Counter()
        self._first_fault: dict[str, str] = {}
        self._endings: dict[str, Counter[str]] = {}
        self._turns = 0
        self._accounts = Counter[str](), Counter[str]()
        self._worst: list[Loss] = []
        self.times = {name: TimeSummary() for name in names}

    def add(self, deal: _Analysis) -> None:
        if not self.games:
            refuse_bots_that_never_start(deal.games)
        self.games += len(deal.games)
        standings = []
        for game in deal.games:
            record = game.record
            first, second = record.bots.index(self.names[0]), record.bots.index(self.names[1])
            places = record.places[first], record.places[second]
            standings.append((places[0] < places[1]) - (places[0] > places[1]))
            self._endings.setdefault(record.end, Counter())[_STANDINGS[standings[-1]]] += 1
            self._turns += record.turns
            if standings[-1] < 0:
                seats = tuple(map(self.names.index, record.bots))
                scores = record.scores[first], record.scores[second]
                self._worst.append(Loss(record.slot.id, game.seed, seats, scores, record.faults[first]))
            for name, fault in zip(record.bots, record.faults, strict=True):
                if fault:
                    self._forfeits[name] += 1
                    self._first_fault.setdefault(
                        name, str(game.forfeit(name) or f"{fault} in {record.slot.id}.")
                    )
            for name, seat in zip(record.bots, game.outcome.seats if game.outcome else (), strict=False):
                times = self.times[name]
                times.decisions += seat.usage.decisions
                times.cpu += seat.usage.cpu
                times.slowest = max(times.slowest, seat.usage.slowest)
        self._worst.sort(key=lambda loss: (not loss.fault, loss.scores[0] - loss.scores[1]))
        del self._worst[WORST_LOSSES:]
        for total, book in zip(self._accounts, deal.accounts, strict=True):
            total.update(book)
        for series in {self._points, self._raw}:
            series.add(lead(deal.games, self.names[0], self.names[1]), deal.luck)
        if self._ahead:
            self._ahead.add(fmean(standings), deal.luck)

    @property
    def deals(self) -> int:
        return len(self._points.values)

    @property
    def is_decided(self) -> bool:
        return self._points.test is not None and self._points.test.verdict != "undecided"

    @property
    def progress(self) -> float:
        """From 0 to 1: the share of the deals played, or how near the evidence is to a verdict."""
        return self._points.test.progress if self._points.test else self.deals / self.method.deals

    @property
    def confidence(self) -> float:
        return self._points.test.confidence if self._points.test else 0.95

    def estimate(self) -> Estimate:
        return self._points.estimate()

    def warn_of_forfeits(self, warn: Warn) -> None:
        for name in filter(self._forfeits.get, self.names):
            games = count(self._forfeits[name], "game")
            warn(f"{name} forfeited {games}. The first: {self._first_fault[name]}")

    def result(self, seed: str, ruleset: str) -> Comparison:
        estimate = self.estimate()
        return Comparison(
            bots=self.names,
            ruleset=ruleset,
            seed=seed,
            games=self.games,
            deals=self.deals,
            verdict=self._verdict(estimate),
            margin=self.method.margin,
            difference=estimate.value,
            interval=estimate.interval,
            confidence=self.confidence,
            corrected=self.method.corrected,
            raw=self._raw.estimate(),
            forfeits=[self._forfeits[name] for name in self.names],
            decision_times=[DecisionTime.of(self.times.get(name)) for name in self.names[:2]],
            breakdown=self._breakdown(self._ahead.estimate()) if self._ahead else None,
        )

    def _verdict(self, estimate: Estimate) -> Verdict:
        if self._points.test:
            return self._points.test.verdict
        if estimate.low > 0:
            return "stronger"
        return "not_stronger" if estimate.high < self.method.margin else "undecided"

    def _breakdown(self, ahead: Estimate) -> Breakdown:
        first, second = self._accounts
        return Breakdown(
            elo=in_elo(ahead),
            endings={
                end: {standing: counts[standing] for standing in _STANDINGS.values()}
                for end, counts in sorted(self._endings.items(), key=lambda item: -item[1].total())
            },
            turns=self._turns / self.games,
            money={item: (first[item] / self.games, second[item] / self.games) for item in ITEMS},
            worst=self._worst,
        )


class Listener(Spectator):
    """Hears how a comparison or a tuning is going. This base class only passes warnings on.

    As a `Spectator`, it also hears of the games that go into a results folder.
    """

    def compared(self, running: RunningComparison) -> None:
        """Another deal of a comparison has been counted."""

    def searched(self, share: float, games: int, choice: Mapping[str, float]) -> None:
        """A tuning has played this share of its search, and would now choose these options."""

    def resumed(self, folder: Path, games: int) -> None:
        """A tuning goes on from an earlier run."""


@dataclass(frozen=True)
class Comparer:
    """Compares the first two bots of `table`. The names at the table differ."""

    table: Sequence[Entrant]
    method: Method
    terms: Terms
    executor: Executor
    workers: int
    listener: Listener

    def play(self, seed: str, outcomes: dict[Slot, Outcome] | None = None) -> RunningComparison:
        """Plays and counts the deals. The games that counted are added to `outcomes`, if that is given."""
        tables = ((deal, self.table) for deal in range(1, self.method.deals + 1))
        with closing(play_deals(tables, seed, self.terms, self.executor)) as deals:
            return self.count(deals, outcomes)

    def count(self, deals: Iterable[Deal], outcomes: dict[Slot, Outcome] | None = None) -> RunningComparison:
        """Takes deals until they run out or the test has its answer."""
        running = RunningComparison([bot.name for bot in self.table], self.method)
        analyse = partial(_analyse, (running.names[0], running.names[1]), self.method)
        # The correction needs fewer processes than the games do, and each costs time to start.
        workers = max(1, self.workers // 2) if self.method.corrected else 1
        with closing(parallel_map(analyse, deals, workers)) as analyses:
            for deal in analyses:
                running.add(deal)
                if outcomes is not None:
                    outcomes.update((game.record.slot, game.outcome) for game in deal.games if game.outcome)
                self.listener.compared(running)
                if running.is_decided:
                    break
        return running

    def result(self, running: RunningComparison, seed: str) -> Comparison:
        running.warn_of_forfeits(self.listener.warn)
        return running.result(seed, self.terms.ruleset.name)
