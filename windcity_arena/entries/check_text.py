"""A check's report as plain text, for a terminal, a file or a web page."""

import textwrap
from collections.abc import Callable
from statistics import fmean

from windcity_arena.base import count, shorten
from windcity_arena.entries.check_advice import uses
from windcity_arena.entries.checking import START_UP, FaultFound, Report
from windcity_arena.entries.forced_decisions import STEERED_BY
from windcity_arena.game import KINDS

_PRINTED_LINES = 15


def strength(report: Report) -> list[tuple[str, int, list[float]]]:
    """Rival, table size and each game's points; the smallest table first."""
    rows = [(rival, size, points) for (rival, size), points in report.points.items()]
    return sorted(rows, key=lambda row: (row[1], row[0]))


def summary_lines(report: Report) -> list[str]:
    sizes = ", ".join(map(str, sorted(report.sizes)))
    games = count(report.games, "game")
    lines = [
        f"{report.entrant.name}: {games} at tables of {sizes}, isolation {report.isolation}",
        "Decisions   " + ", ".join(f"{kind} {report.decisions[kind]:,}" for kind in KINDS),
        "Most used   " + ", ".join(map(str, uses(report))),
    ]
    if report.limits.game_idle is None:
        lines[-1] += f", idle {report.peak.idle:.1f} s a game"
    if report.repeatable:
        lines.append("Repeatable  two runs of a seed are the same")
    for index, (rival, size, points) in enumerate([] if report.faults else strength(report)):
        lines.append(
            f"{'' if index else 'Strength':10}  {fmean(points):4.0%} of the points against "
            f"{rival} at {size} seats, in {count(len(points), 'game')}"
        )
    return lines


def fault_headline(fault: FaultFound, show_path: Callable[[str], str] = str) -> str:
    when = START_UP if fault.kind == START_UP else f"`{fault.kind}`"
    where = f", at {show_path(fault.line[0])}:{fault.line[1]}" if fault.line else ""
    return f"{fault.reason} in {when}{where} ({count(fault.games, 'game')})"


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
