"""Measures how a ruleset plays: how games end, whether the seats are fair, and what its options are worth."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean, variance

from windcity_arena.execution import ProcessPool
from windcity_arena.game import Ruleset
from windcity_arena.lab.balance_games import Played, Seating, play_seating
from windcity_arena.ratings import t_quantile

LADDER = ("expert", "search", "greedy", "random")  # the built-in bots, strongest first
ENDS = ("north", "last_player", "turn_limit")

# Unless it is told how many games to play, each measurement gets about this many turns, within these bounds.
TURNS = 1500
FEWEST_GAMES, MOST_GAMES = 10, 100

# What a ruleset for a contest should keep to. A warning needs the whole interval on the wrong side.
MOST_AT_THE_LIMIT = 0.01
MOST_BANKRUPTCIES = 0.10
MOST_WITHOUT_INSURANCE = 0.45
MOST_SEAT_ADVANTAGE = 0.05


@dataclass(frozen=True)
class Measurement:
    """A mean over games, with its 95% interval."""

    value: float
    low: float
    high: float
    games: int


@dataclass(frozen=True)
class TableBalance:
    """Games in which one bot has every seat. `ends` and `bankruptcy` are shares of them."""

    players: int
    ends: dict[str, Measurement]
    bankruptcy: Measurement
    turns: Measurement
    turns_at_sea: Measurement
    policies: Measurement
    duplexes: Measurement
    seats: list[Measurement]
    never_insures: Measurement
    """The points of one seat that does without, where 0.5 means that it loses nothing by that."""
    never_builds: Measurement


@dataclass(frozen=True)
class Gap:
    """The points of one `bot` at a table of `against`."""

    bot: str
    against: str
    players: int
    points: Measurement


@dataclass(frozen=True)
class Problem:
    kind: str
    players: int
    text: str


@dataclass(frozen=True)
class Balance:
    ruleset: str
    table_sizes: list[int]
    seed: str
    judged_by: str
    tables: list[TableBalance]
    bots: list[Gap]
    warnings: list[Problem]


def measure_balance(
    ruleset: Ruleset,
    sizes: Sequence[int],
    judge: str,
    games: int | None,
    seed: str,
    pool: ProcessPool,
    progress: Callable[[int, int], None],
) -> Balance:
    """`judge` is the bot that plays the tables. The bots are compared at the smallest of the `sizes`."""
    pairs = list(zip(LADDER, LADDER[1:], strict=False))  # noqa: RUF007
    series = _Series(ruleset, games, seed, pool, progress, 3 * len(sizes) + len(pairs))
    tables = [_table(series, size, judge) for size in sizes]
    gaps = [Gap(*pair, min(sizes), _own_points(series.play(min(sizes), *pair))) for pair in pairs]
    problems = [problem for table in tables for problem in _problems(table, ruleset)]
    for gap in gaps:
        if gap.bot == judge and gap.points.high < 0.5:
            text = f"{judge} loses to {gap.against} under these rules, so try `--bot {gap.against}` too."
            problems.append(Problem("weak_judge", gap.players, text))
    return Balance(ruleset.name, list(sizes), seed, judge, tables, gaps, problems)


@dataclass
class _Series:
    """Plays the games of one measurement after another. Every game has a deal of its own."""

    ruleset: Ruleset
    games: int | None
    seed: str
    pool: ProcessPool
    progress: Callable[[int, int], None]
    planned: int
    finished: int = 0

    def play(self, players: int, bot: str, rival: str, never: str = "") -> list[Played]:
        """Game `n` has `bot` in seat `n % players`."""
        played: list[Played] = []

        def play_until(count: int, expected: int) -> None:
            numbers = range(len(played), math.ceil(count / players) * players)
            seatings = (
                Seating(self.ruleset, players, f"{self.seed}/{players}/{n}", n % players, bot, rival, never)
                for n in numbers
            )
            for game in self.pool.map(play_seating, seatings):
                played.append(game)
                self.progress(
                    100 * self.finished + min(100 * len(played) // expected, 100), 100 * self.planned
                )

        count = self.games
        if count is None:
            play_until(FEWEST_GAMES, MOST_GAMES)
            count = min(math.ceil(TURNS / fmean(game.turns for game in played)), MOST_GAMES)
        play_until(count, count)
        self.finished += 1
        self.progress(100 * self.finished, 100 * self.planned)
        return played


def _table(series: _Series, players: int, judge: str) -> TableBalance:
    games = series.play(players, judge, judge)
    return TableBalance(
        players=players,
        ends={end: share([game.end == end for game in games]) for end in ENDS},
        bankruptcy=share([game.bankruptcy for game in games]),
        turns=mean([game.turns for game in games]),
        turns_at_sea=mean([game.turns_at_sea for game in games]),
        policies=mean([game.policies for game in games]),
        duplexes=mean([game.duplexes for game in games]),
        seats=[share([game.points[seat] for game in games]) for seat in range(players)],
        never_insures=_own_points(series.play(players, judge, judge, "insures")),
        never_builds=_own_points(series.play(players, judge, judge, "builds")),
    )


def _own_points(games: list[Played]) -> Measurement:
    return share([game.points[number % len(game.points)] for number, game in enumerate(games)])


def mean(counts: Sequence[float]) -> Measurement:
    """With Student's interval."""
    average, games = fmean(counts), len(counts)
    margin = t_quantile(games - 1) * math.sqrt(variance(counts) / games)
    return Measurement(average, max(average - margin, 0), average + margin, games)


def share(values: Sequence[float]) -> Measurement:
    """Of values from 0 to 1: Wilson's interval, for as many coin tosses as would have the same variance."""
    p, games = fmean(values), len(values)
    spread = fmean((value - p) ** 2 for value in values)
    # A few games may agree by chance. To keep the interval wide then, add one with a coin toss's variance.
    spread = (games * spread + p * (1 - p)) / (games + 1)
    tosses = games * p * (1 - p) / spread if spread else games
    weight = 1.96**2 / tosses
    middle = (p + weight / 2) / (1 + weight)
    margin = math.sqrt(weight * p * (1 - p) + weight**2 / 4) / (1 + weight)
    return Measurement(p, max(min(middle - margin, p), 0), min(max(middle + margin, p), 1), games)


def _problems(table: TableBalance, ruleset: Ruleset) -> list[Problem]:
    found = []
    if (stalled := table.ends["turn_limit"]).low > MOST_AT_THE_LIMIT:
        text = (
            f"games stall: {stalled.value:.0%} ran to the limit of {ruleset.max_turns} turns. "
            "Fewer south moves, or cards that can only go north, make games end."
        )
        found.append(("stalling", text))
    if table.bankruptcy.low > MOST_BANKRUPTCIES:
        text = f"a seat went bankrupt in {table.bankruptcy.value:.0%} of the games. "
        text += "If most turns pass at sea, have fewer south moves. Otherwise lower the cards' prices."
        found.append(("bankruptcy", text))
    if table.never_insures.low > MOST_WITHOUT_INSURANCE:
        text = (
            f"insurance hardly pays: a seat that never insures took {table.never_insures.value:.2f} "
            "of the points. Long, cheap sideways moves make it pay."
        )
        found.append(("insurance", text))
    for seat, points in enumerate(table.seats):
        if points.low > 0.5 + MOST_SEAT_ADVANTAGE or points.high < 0.5 - MOST_SEAT_ADVANTAGE:
            found.append(("seat", f"seat {seat} took {points.value:.2f} of the points, where 0.50 is fair."))
    return [Problem(kind, table.players, f"With {table.players} seats, {text}") for kind, text in found]
