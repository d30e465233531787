"""Runs the screens with a progress bar, and prints the evidence that they found."""

from collections.abc import Callable, Iterable, Sequence

from windcity_arena.audit import Alike, Colluding, Identical, PlaysAs, Screening, Starter, screen
from windcity_arena.base import count, name_list
from windcity_arena.cli.terminal.output import progress, quote_word, say, warn
from windcity_arena.cli.terminal.side_by_side import show_side_by_side
from windcity_arena.referee import Isolation, sandbox_obstacle
from windcity_arena.results import Results

_PAIRS_SHOWN = 5
_LINES_SHOWN = 40


def run_screen(
    parts: Iterable[Results],
    public: Sequence[str],
    no_sandbox: bool,
    workers: int | None,
    present_name: Callable[[str], str] = str,
) -> Screening:
    obstacle = None if no_sandbox else sandbox_obstacle()
    isolation: Isolation | None = None if obstacle else "process" if no_sandbox else "sandbox"
    with progress("Screening") as update:
        found = screen(parts, public, isolation, workers, warn, update, present_name)
    if obstacle:
        why = f"there is no sandbox here: {obstacle}. If you trust these bots, pass --no-sandbox to `screen`"
        found.unchecked.append(f"how the bots answer: {why}")
    return found


def show_screening(found: Screening) -> None:
    entries, asked = count(found.entries, "entry", "entries"), f"{count(found.decisions, 'decision')} each"
    _heading("The same but for names and comments", len(found.identical), entries)
    for number, group in enumerate(found.identical):
        _show_identical(group)
        if not group.same_bytes and not group.public:
            _show_code(group.bots[:2], group.files[:2], number)
    _heading("Untouched starters", sum(len(each.bots) for each in found.starters), entries)
    for each in found.starters:
        say(f"  {name_list(each.bots)}: {Starter(each.language, each.search)}")
    _heading(
        "Playing as a built-in or public bot does", sum(len(each.bots) for each in found.plays_as), asked
    )
    for likeness in found.plays_as:
        _show_plays_as(likeness)
    _heading("Giving the same unusual answers", len(found.alike), asked)
    for number, pair in enumerate(found.alike):
        _show_alike(pair)
        _show_code(pair.bots, pair.files, number)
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


def _show_code(bots: list[str], files: list[str], number: int) -> None:
    if number >= _PAIRS_SHOWN or not show_side_by_side(bots, files, _LINES_SHOWN):
        say(f"    For all of their code, add --pair {' '.join(map(quote_word, bots))}", dim=True)


def _show_identical(group: Identical) -> None:
    facts = [
        "the same bytes" if group.same_bytes else "the same code",
        *["but with other options"] * (not group.same_options),
        *[f"which is that of {group.public}"] * (group.public is not None),
    ]
    say(f"  {name_list(group.bots)}: {', '.join(facts)}")
    for file in dict.fromkeys(group.files):
        say(f"    {file}", dim=True)


def _show_alike(pair: Alike) -> None:
    say(
        f"  {name_list(pair.bots, ' and ')} agree in {pair.same_unusual} of the {pair.unusual} "
        f"decisions in which either answers unusually ({pair.overlap:.0%}).\n"
        f"    In no part of play do they differ in over {pair.distance:.0%} of the decisions. For a typical "
        f"bot here and the one most like it, that is {pair.usual_distance:.0%}.\n"
        f"    In all they agree in {pair.same} of {pair.decisions}: {_by_kind(pair)}"
    )


def _show_plays_as(likeness: PlaysAs) -> None:
    say(
        f"  {name_list(likeness.bots)}: the same answer as {likeness.public} in {likeness.same} of "
        f"{likeness.decisions} decisions: {_by_kind(likeness)}"
    )


def _by_kind(finding: Alike | PlaysAs) -> str:
    return ", ".join(f"{kind} {same}/{asked}" for kind, (same, asked) in finding.by_kind.items())


def _show_colluding(pair: Colluding) -> None:
    apart = "" if pair.points_apart is None else f", and {pair.points_apart:.2f} apart"
    say(
        f"  {name_list(pair.bots, ' and ')} (z = {pair.z}) took {pair.points_together:.2f} points each "
        f"in {count(pair.games, 'game')} together{apart}."
    )
    for each in pair.favours:
        deed = "spared" if each.favour == "spared" else "bought insurance from"
        say(
            f"    {name_list([each.giver, each.receiver], f' {deed} ')} {each.taken} times in "
            f"{each.chances} ({each.taken / max(1, each.chances):.0%}). Its rate with other bots is "
            f"{each.giver_with_others:.0%}, and theirs with {name_list([each.receiver])} "
            f"{each.others_with_receiver:.0%}."
        )
