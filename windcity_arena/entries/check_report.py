"""A check's report as plain text: its summary, its warnings and its faults."""

import re
import shlex
import textwrap
from collections.abc import Callable, Iterator, Sequence
from math import sqrt
from statistics import NormalDist, fmean
from typing import NamedTuple

from windcity_arena.base import MB, count, shorten
from windcity_arena.building import CURE
from windcity_arena.entries.checking import BORROWED, PATIENCE, START_UP, FaultFound, Report
from windcity_arena.entries.layout import NOTEBOOK
from windcity_arena.entries.source_hints import hidden_files_named, left_out_of_notebook
from windcity_arena.entries.steering import STEERED_BY
from windcity_arena.game import KINDS

_TIGHT = 0.7
"""The share of a limit that earns a warning. A tournament has more games, and may have a slower machine."""
_NOTICEABLE_IDLE = 1.0  # seconds in a game


class Use(NamedTuple):
    """The most that one game used of a limit: seconds, or MB for `memory`."""

    name: str
    used: float
    limit: float

    def __str__(self) -> str:
        return f"{self.name} {self._amount(self.used)} of {self._amount(self.limit)}"

    def _amount(self, value: float) -> str:
        if self.name == "memory":
            return f"{value:.0f} MB"
        return f"{value:.3g} s" if value >= 1 else f"{value * 1000:.{1 if 0 < value < 0.01 else 0}f} ms"


def uses(report: Report) -> list[Use]:
    peak, limits = report.peak, report.terms.limits
    times = [
        Use("move", peak.slowest, limits.move),
        Use("bank", peak.bank_used, limits.bank),
        Use("startup", peak.startup, limits.startup),
    ]
    if limits.game_idle is not None:
        times.append(Use("game_idle", peak.idle, limits.game_idle))
    return [*times, Use("memory", peak.memory / MB, limits.memory / MB)] if peak.memory else times


def warnings(report: Report) -> Iterator[str]:
    for method, kind in report.misspelt.items():
        yield f"The method `{method}` is never called. Did you mean `{kind}`?"
    if report.borrowed:
        yield f"{report.borrowed}. A contest refuses that, unless its `allow_builtin` allows it."
    for name in hidden_files_named(report.entrant):
        yield f"It names `{name}`, but a tournament leaves hidden files out. Rename that."
    if report.repeatable is False:
        yield (
            f"It plays differently in two runs of one seed: {report.difference}. Its games cannot be "
            "reproduced. Draw only from the seed that it is given (`self.rng`), and do not read the clock "
            "or walk a set of objects."
        )
    if report.terms.isolation == "none" and not report.entrant.command:
        yield "No limit is enforced, nor is `allow_builtin`. Check again without `--isolation none`."
    missing = ("ModuleNotFoundError", "FileNotFoundError", "PermissionError")
    tracebacks = [fault.detail for fault in report.faults if fault.reason == "crash"]
    if report.entrant.kind == "file" and any(name in text for text in tracebacks for name in missing):
        yield "A one-file bot sees no file beside it. For modules or data, make it a folder's bot.py."
    if report.entrant.source.lower().endswith(NOTEBOOK) and any(f.kind == START_UP for f in report.faults):
        yield (
            "A notebook's cells run at the start of every game. Give the tag `skip` to those that the bot "
            "does not need, and put the results of long training in the code or in a file beside it."
        )
    if report.faults:
        return
    if report.peak.idle > _NOTICEABLE_IDLE:
        yield (
            f"It slept or waited for {report.peak.idle:.1f} s in one game. That holds up its whole table, "
            "and a tournament may limit it with `game_idle`."
        )
    for use in uses(report):
        # Going over `move` is no fault while there is a bank to pay for it.
        if use.used > _TIGHT * use.limit and (use.name != "move" or report.terms.limits.bank < use.limit):
            yield f"It has little headroom: {use}."
    if unmet := [kind for kind in KINDS if not report.decisions[kind]]:
        yield f"No game led to {', '.join(f'`{kind}`' for kind in unmet)}, so that is not checked."
    if report.hurried:
        yield f"The check took over {PATIENCE} s, so it played fewer games than usual."


_PRINTED_LINES = 15
_FEWEST_GAMES = 10  # against one rival at one table size, before anything is said of strength


class Strength(NamedTuple):
    rival: str
    table_size: int
    games: int
    points: float
    """The bot's share, from 0 to 1."""
    interval: tuple[float, float]
    """Wilson's 95% interval for that share."""


def strength(report: Report) -> list[Strength]:
    """Against each rival that it met often enough to say anything."""
    return [
        Strength(rival, size, len(points), fmean(points), points_interval(points))
        for (rival, size), points in sorted(report.points.items())
        if len(points) >= _FEWEST_GAMES
    ]


def points_interval(points: Sequence[float]) -> tuple[float, float]:
    """Wilson's 95% interval for a bot's share, from its points in each game."""
    n, p, z = len(points), fmean(points), NormalDist().inv_cdf(0.975)
    centre, half = p + z * z / (2 * n), z * sqrt(p * (1 - p) / n + z * z / (4 * n * n))
    low, high = ((centre + sign * half) / (1 + z * z / n) for sign in (-1, 1))
    return abs(round(low, 4)), round(high, 4)


def summary_lines(report: Report) -> list[str]:
    sizes = ", ".join(map(str, sorted(report.sizes)))
    games = count(report.games, "game")
    lines = [
        f"{report.entrant.name}: {games} at tables of {sizes}, ruleset {report.terms.ruleset.name}, "
        f"isolation {report.terms.isolation}",
        "Decisions   " + ", ".join(f"{kind} {report.decisions[kind]:,}" for kind in KINDS),
        "Most used   " + ", ".join(map(str, uses(report))),
    ]
    if report.terms.limits.game_idle is None:
        lines[-1] += f", idle {report.peak.idle:.1f} s a game"
    if left_out := left_out_of_notebook(report.entrant):
        lines.append(left_out)
    for index, command in enumerate(report.entrant.build):
        lines.append(f"{'' if index else 'Built with':10}  {shorten(shlex.join(command), 300)}")
    lines += [f"Not used    {sentence}" for sentence in report.unused_build_files]
    if report.repeatable:
        lines.append("Repeatable  two runs of a seed are the same")
    for index, row in enumerate([] if report.faults else strength(report)):
        low, high = row.interval
        lines.append(
            f"{'' if index else 'Strength':10}  {low:.0%} to {high:.0%} of the points against {row.rival} at "
            f"{row.table_size} seats (95% interval, from {row.games} games)"
        )
    return lines


def fault_headline(fault: FaultFound, show_path: Callable[[str], str] = str) -> str:
    when = START_UP if fault.kind == START_UP else f"`{fault.kind}`"
    where = f", at {show_path(fault.line[0])}:{fault.line[1]}" if fault.line else ""
    what = "use of a built-in bot" if fault.reason == BORROWED else fault.reason
    return f"{what} in {when}{where} ({count(fault.games, 'game')})"


def fault_lines(fault: FaultFound) -> list[str]:
    """What goes under the headline."""
    lines = [textwrap.indent(fault.detail, "  ")]
    if printed := fault.printed.splitlines()[-_PRINTED_LINES:]:
        lines += ["  The last that it printed:", *(f"    {shorten(line, 300)}" for line in printed)]
    if fault.steered and (goal := fault.trial.goal):
        lines.append(
            f"  Its own play never led to `{goal}`, so the check replaced answers to `{STEERED_BY[goal]}`."
        )
    return lines


def report_lines(report: Report) -> list[str]:
    """The whole report, as a team gets it."""
    lines = [*summary_lines(report), *(f"Warning: {warning}" for warning in warnings(report))]
    for fault in report.faults:
        trial = fault.trial
        lines += [f"\nFault: {fault_headline(fault)}", *fault_lines(fault)]
        if fault.reason == BORROWED:
            continue
        lines.append(
            f"  It sat in seat {trial.seat} of {trial.size} against {trial.rival}, with the seed "
            f"{trial.seed}. `windcity play --seed` plays that deal again."
        )
    return lines


def fault_cause(fault: FaultFound) -> str:
    """The fault in one line."""
    detail, _, cure = fault.detail.partition(f"\n{CURE}")
    lines = detail.splitlines() or [""]
    # A traceback ends with its cause, a compiler says `error`, and the referee starts with the cause.
    if fault.reason == BORROWED:
        telling = lines[0]
    elif "Traceback" in fault.detail or (fault.line and fault.reason == "crash"):
        telling = lines[-1]
    else:
        telling = next(
            (line for line in lines if re.search("(?i)(?<!-W)error|undefined ref", line)), lines[0]
        )
    if cure:
        telling = f"{shorten(telling.strip(), 150).rstrip('.')}. {cure}"
    return f"{fault_headline(fault)}: {telling.strip()}"
