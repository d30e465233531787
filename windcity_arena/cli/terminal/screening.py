"""Prints the evidence that `screen` found."""

from windcity_arena.audit import Alike, Colluding, Identical, PlaysAs, Screening, Starter
from windcity_arena.base import count
from windcity_arena.cli.terminal.output import say


def show_screening(found: Screening) -> None:
    entries, asked = count(found.entries, "entry", "entries"), f"{count(found.decisions, 'decision')} each"
    _heading("The same but for names and comments", len(found.identical), entries)
    for group in found.identical:
        _show_identical(group)
    _heading("Untouched starters", sum(len(each.bots) for each in found.starters), entries)
    for each in found.starters:
        say(f"  {', '.join(each.bots)}: {Starter(each.language, each.search)}")
    _heading(
        "Playing as a built-in or public bot does", sum(len(each.bots) for each in found.plays_as), asked
    )
    for likeness in found.plays_as:
        _show_plays_as(likeness)
    _heading("Giving the same unusual answers", len(found.alike), asked)
    for pair in found.alike:
        _show_alike(pair)
    _heading(
        "Favouring each other", len(found.colluding), f"{count(found.games, 'game')} of three seats or more"
    )
    for partners in found.colluding:
        _show_colluding(partners)
    for what in found.unchecked:
        say(f"Not checked: {what}", fg="yellow")
    if found.identical or found.starters or found.plays_as or found.alike or found.colluding:
        say("\nThis is evidence, not a verdict. Read the code, and ask the teams.")


def _heading(title: str, findings: int, basis: str) -> None:
    say(f"{title}: {findings or 'none'} ({basis})", bold=True)


def _show_identical(group: Identical) -> None:
    facts = [
        "the same bytes" if group.same_bytes else "the same code",
        *["but with other options"] * (not group.same_options),
        *[f"which is that of {group.public}"] * (group.public is not None),
    ]
    say(f"  {', '.join(group.bots)}: {', '.join(facts)}")
    for file in dict.fromkeys(group.files):
        say(f"    {file}", dim=True)


def _show_alike(pair: Alike) -> None:
    say(
        f"  {' and '.join(pair.bots)} agree in {pair.same_unusual} of the {pair.unusual} decisions in which "
        f"either answers unusually ({pair.overlap:.0%}).\n"
        f"    In no part of play do they differ in over {pair.distance:.0%} of the decisions. For a typical "
        f"bot here and the one most like it, that is {pair.usual_distance:.0%}.\n"
        f"    In all they agree in {pair.same} of {pair.decisions}: {_by_kind(pair)}"
    )


def _show_plays_as(likeness: PlaysAs) -> None:
    say(
        f"  {', '.join(likeness.bots)}: the same answer as {likeness.public} in {likeness.same} of "
        f"{likeness.decisions} decisions: {_by_kind(likeness)}"
    )


def _by_kind(finding: Alike | PlaysAs) -> str:
    return ", ".join(f"{kind} {same}/{asked}" for kind, (same, asked) in finding.by_kind.items())


def _show_colluding(pair: Colluding) -> None:
    apart = "" if pair.points_apart is None else f", and {pair.points_apart:.2f} apart"
    say(
        f"  {' and '.join(pair.bots)} (z = {pair.z}) took {pair.points_together:.2f} points each "
        f"in {count(pair.games, 'game')} together{apart}."
    )
    for each in pair.favours:
        deed = "spared" if each.favour == "spared" else "bought insurance from"
        say(
            f"    {each.giver} {deed} {each.receiver} {each.taken} times in {each.chances} "
            f"({each.taken / max(1, each.chances):.0%}). Its rate with other bots is "
            f"{each.giver_with_others:.0%}, and theirs with {each.receiver} {each.others_with_receiver:.0%}."
        )
