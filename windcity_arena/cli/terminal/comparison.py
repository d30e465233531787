"""Prints what a comparison found."""

import math
from collections.abc import Sequence

from windcity_arena.base import count
from windcity_arena.cli.terminal.lab_progress import measured
from windcity_arena.cli.terminal.output import say, say_terms, shell, show_table
from windcity_arena.game import ITEMS
from windcity_arena.lab import Breakdown, Comparison, Estimate

_ENDS = {"north": "The storm left", "last_player": "All but one bankrupt", "turn_limit": "Turn limit"}


def show_verdict(found: Comparison, sequential: bool) -> None:
    first, second = found.bots[:2]
    verdicts = {
        "stronger": f"{first} is stronger than {second}.",
        "not_stronger": f"{first} is not stronger than {second} by {found.margin:g} points a game or more.",
        "undecided": "Undecided. Allow more games with --max-games, or widen --margin.",
    }
    if sequential:
        say(verdicts[found.verdict], bold=True)
        if found.verdict == "not_stronger" and found.difference < -found.margin:
            say("It did worse in these games. To test whether it is weaker, swap the two bots.")
    elif found.interval[1] < 0:
        say(f"{first} is weaker than {second}.", bold=True)
    else:
        unclear = f"These games do not tell {first} and {second} apart."
        say(verdicts["stronger"] if found.verdict == "stronger" else unclear, bold=True)


def show_figures(found: Comparison) -> None:
    estimate = measured(Estimate(found.difference, *found.interval), found.confidence)
    say(f"{count(found.games, 'game')}: {estimate}{', luck taken out' if found.corrected else ''}")
    if found.corrected:
        say(f"Raw: {measured(found.raw, found.confidence)}")
    if found.breakdown:
        value, low, high = (
            f"{each:+.0f}" if math.isfinite(each) else "+infinity" if each > 0 else "-infinity"
            for each in found.breakdown.elo
        )
        say(f"In Elo: {value} ({low} to {high})")
    say_terms(found.ruleset, found.table_size)


def show_times(found: Comparison) -> None:
    for bot, time in zip(found.bots, found.decision_times, strict=False):
        if time:
            mean, slowest = time.mean * 1000, time.slowest * 1000
            say(f"CPU time for a decision of {bot}: {mean:,.2f} ms, and at most {slowest:,.1f} ms")


def show_breakdown(found: Comparison, breakdown: Breakdown, typed: Sequence[str], flags: str) -> None:
    """`typed` has each bot as `windcity play` would take it, and `flags` the options that it needs."""
    first, second = found.bots[:2]
    say(f"\nHow the games ended, after {breakdown.turns:.0f} turns on average", bold=True)
    rows = [
        [_ENDS[end], *(f"{games:,}" for games in (sum(counts.values()), *counts.values()))]
        for end, counts in breakdown.endings.items()
    ]
    show_table(["End", "Games", f"{first} ahead", "Level", "Behind"], rows, left=["End"])
    say("\nWhere the score came from and went, in a game", bold=True)
    money = {ITEMS[item]: pair for item, pair in breakdown.money.items() if any(pair)}
    money["Score"] = sum(pair[0] for pair in money.values()), sum(pair[1] for pair in money.values())
    rows = [[title, *(f"{each:+.1f}" for each in (a, b, a - b))] for title, (a, b) in money.items()]
    show_table(["", first, second, "Difference"], rows, left=[""])
    if breakdown.worst:
        say(f"\nThe worst losses of {found.bots[0]}", bold=True)
    for loss in breakdown.worst:
        seat, why = loss.seats.index(0), f", forfeited ({loss.fault})" if loss.fault else ""
        say(f"{loss.scores[0]} to {loss.scores[1]} in seat {seat}{why}:")
        if loss.log:
            say(f"  windcity review {shell(loss.log)} --seat {seat}")
        else:
            bots = " ".join(shell(typed[index]) for index in loss.seats)
            say(f"  windcity play {bots} --seed {loss.seed}{flags} --log loss.jsonl")
    say()
