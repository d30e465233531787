"""Compares two bots: over a fixed number of deals, or until a sequential test has its answer."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from statistics import fmean

from windcity_arena.base import Warn, count
from windcity_arena.execution import parallel_map
from windcity_arena.game import ITEMS, accounts, parse_log
from windcity_arena.lab.comparison import Breakdown, Comparison, Loss
from windcity_arena.lab.estimate import Estimate, in_elo, mean_difference
from windcity_arena.lab.luck import LIMIT, Luck, LuckCorrection, game_luck, mean_luck
from windcity_arena.lab.table import Deal, lead, refuse_bots_that_never_start
from windcity_arena.ratings import DEFAULT_MARGIN, SequentialTest, Verdict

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
    margin: float = DEFAULT_MARGIN
    alpha: float = 0.05
    beta: float = 0.05

    def __post_init__(self) -> None:
        SequentialTest(self.margin, self.alpha, self.beta)  # refuses impossible settings before any game


@dataclass(frozen=True)
class _ReadDeal:
    games: Deal
    luck: Luck
    accounts: tuple[Counter[str], Counter[str]]


def _read_deal(pair: tuple[str, str], method: Method, deal: Deal) -> _ReadDeal:
    lucks, books = [], (Counter[str](), Counter[str]())
    for game in deal if method.reads_logs else ():
        log = parse_log(game.log, game.record.slot.id)
        first, second = map(game.record.bots.index, pair)
        by_seat = accounts(log)
        books[0].update(by_seat[first])
        books[1].update(by_seat[second])
        if method.corrected:
            lucks.append(game_luck(log, first, second))
    return _ReadDeal([replace(game, log=b"") for game in deal], mean_luck(lucks), books)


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
        return mean_difference(self.values)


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

    def count(
        self, deals: Iterable[Deal], workers: int | None, on_deal: Callable[["RunningComparison"], None]
    ) -> None:
        """Takes deals until they run out or the test has its answer. Other processes read their logs."""
        read = partial(_read_deal, (self.names[0], self.names[1]), self.method)
        with closing(parallel_map(read, deals, workers if self.method.corrected else 1)) as results:
            for deal in results:
                if not self.games:
                    refuse_bots_that_never_start(deal.games)
                self._add(deal)
                on_deal(self)
                if self._points.test and self._points.test.verdict != "undecided":
                    return

    def _add(self, deal: _ReadDeal) -> None:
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
            for name, fault, forfeit in zip(record.bots, record.faults, game.forfeits, strict=True):
                if fault:
                    self._forfeits[name] += 1
                    self._first_fault.setdefault(name, str(forfeit or f"{fault} in {record.slot.id}."))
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

    def result(self, bots: Sequence[str], seed: str) -> Comparison:
        estimate = self.estimate()
        return Comparison(
            bots=list(bots),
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
