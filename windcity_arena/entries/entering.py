"""The way in for every bot: unpack a hand-in, find its bot, build it, check it, and keep it.

`enter` does all of that for one team, as `intake`, a season and the server need it. `submit` calls `examine`
itself, because it lets one file offer several bots.
"""

import os
import re
import sys
import tempfile
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

from windcity_arena.base import Entrant, InputError, hash_entry, printable, quote, shorten
from windcity_arena.entries.check_advice import warnings
from windcity_arena.entries.check_text import fault_headline, fault_lines, summary_lines
from windcity_arena.entries.checking import CheckTerms, Report, Tick, check_bot
from windcity_arena.entries.hand_ins.staging import Staged, stage_entry
from windcity_arena.entries.loading import Loader, Offer, inspection_runner
from windcity_arena.entries.names import team_name
from windcity_arena.entries.store import EntryStore
from windcity_arena.referee import find_program

STORED_STEM = "entry"
"""The file name of every entry that `enter` stores. So two teams that send the same bytes share one copy."""


@dataclass(frozen=True)
class Verdict:
    team: str
    accepted: bool
    why: str
    """The cause of a refusal, in one line."""
    report: str
    """Plain text for the team. Its paths start at the hand-in."""
    sha256: str | None
    """None if no bot was found in the hand-in."""
    entrant: Entrant | None
    """If it is accepted: named after the team, and playing from the store."""
    seconds: float = 0.0
    """The bot's mean CPU and idle time in a game of its check; 0 if it played none."""


@dataclass(frozen=True)
class Examined:
    offers: list[Offer]
    reports: list[Report]
    """One for each bot that was checked. Checking stops at the first bot with a fault."""

    @property
    def passed(self) -> bool:
        return not any(report.faults for report in self.reports)


def enter(
    hand_in: Path,
    team: str,
    store: EntryStore,
    terms: CheckTerms,
    *,
    known: Collection[str] = (),
    tick: Tick | None = None,
) -> Verdict:
    """Checks a file, folder or archive as the team's one bot, and adds it to the store if it has no fault.

    An entry whose hash is `known` has passed before, and plays no games now. Whatever is wrong with the
    hand-in gives a refusal; an `ArenaError` or `OSError` is the machine's trouble.
    """
    with tempfile.TemporaryDirectory(prefix="windcity-entry-", ignore_cleanup_errors=True) as scratch:
        home, sha256, entrant, seconds = Path(scratch).resolve(), None, None, 0.0
        lines: list[str] = []
        shown_as = ""
        try:
            team = team_name(team)
            staged = stage_entry(hand_in, STORED_STEM, home)
            lines += staged.notes
            shown_as = staged.main if staged.path.is_file() else shown_as
            sha256 = hash_entry(staged.path)
            examined = examine(
                staged,
                terms,
                lambda offers: [_only_bot(offers, team)],
                play=sha256 not in known,
                quick=True,
                tick=tick,
            )
        except InputError as error:
            why = str(error)
            lines.append(f"Refused: {why}")
        else:
            lines += _report_lines(examined)
            seconds = sum(report.seconds / report.games for report in examined.reports)
            if examined.passed:
                why, entrant = "", store.add(examined.offers[0].entrant)
                lines.append(f"Accepted. SHA-256: {sha256}")
            else:
                why = _cause(examined.reports[-1])
                lines.append("\nRefused: it has a fault.")

    def tidy(text: str) -> str:
        return printable(_without_local_paths(text, hand_in, home, shown_as), keep="\n\t")

    why = shorten(" ".join(tidy(why).split()), 500)
    return Verdict(team, entrant is not None, why, tidy("\n".join(lines)) + "\n", sha256, entrant, seconds)


def examine(
    staged: Staged,
    terms: CheckTerms,
    admit: Callable[[list[Offer]], list[Offer]],
    *,
    play: bool = True,
    quick: bool = False,
    tick: Tick | None = None,
) -> Examined:
    """Loads a staged entry in a confined process, and checks each of its bots.

    `admit` gets the bots before any game. It returns them as they will play, or raises an `InputError`.
    """
    with inspection_runner(terms.isolation) as runner:
        offers = Loader(runner, terms.limits).in_entry(staged.path)
    if not offers:
        raise InputError(f"{staged.path} defines no subclass of Bot. `windcity new NAME` writes an example.")
    _refuse_foreign_program(offers[0].entrant)
    examined = Examined(admit(offers), [])
    for offer in examined.offers:
        if play and examined.passed:
            examined.reports.append(check_bot(offer, terms, tick=tick, quick=quick))
    return examined


def _refuse_foreign_program(entrant: Entrant) -> None:
    """The sandbox lets a bot read its program, so an entry must not name just any file as that."""
    if entrant.command and os.path.dirname(entrant.command[0]):
        program = find_program(entrant.command, entrant.source)
        if program is None:  # its build will make it
            return
        is_common = os.path.dirname(program) in os.get_exec_path() or program == sys.executable
        if not is_common and not Path(program).is_relative_to(entrant.source):
            raise InputError(
                f"{entrant.source}: the program {quote(entrant.command[0])} lies outside the entry. Name "
                "one of its own files, or a program on PATH."
            )


def _only_bot(offers: list[Offer], team: str) -> Offer:
    if len(offers) > 1:
        names = shorten(", ".join(offer.entrant.name for offer in offers), 200)
        raise InputError(
            f"It offers {len(offers)} bots ({names}), and a team enters one. "
            "Return only that one from windcity_bots()."
        )
    return offers[0].named(team)


def _report_lines(examined: Examined) -> list[str]:
    if not examined.reports:
        return ["The same entry has passed the check before."]
    [report] = examined.reports
    lines = [*summary_lines(report), *(f"Warning: {warning}" for warning in warnings(report))]
    for fault in report.faults:
        trial = fault.trial
        lines += [f"\nFault: {fault_headline(fault)}", *fault_lines(fault)]
        lines.append(
            f"  It sat in seat {trial.seat} of {trial.size} against {trial.rival}, with the seed "
            f"{trial.seed}. `windcity play --seed` plays that deal again."
        )
    return lines


def _cause(report: Report) -> str:
    fault = report.faults[0]
    lines = fault.detail.splitlines() or [""]
    # A traceback ends with its cause, a compiler says `error`, and the referee starts with the cause.
    if "Traceback" in fault.detail or (fault.line and fault.reason == "crash"):
        telling = lines[-1]
    else:
        telling = next((line for line in lines if "error" in line.lower()), lines[0])
    return f"{fault_headline(fault)}: {telling.strip()}"


def _without_local_paths(text: str, hand_in: Path, home: Path, lone_file: str) -> str:
    """A team is told of its own files, and nothing of where this machine keeps them."""
    staged, ending = os.path.join(home, "entry", STORED_STEM), os.path.splitext(lone_file)[1].lower()
    names = {
        staged + ending: lone_file or hand_in.name,
        staged + os.sep: "",
        os.path.join(home, ""): "",
        os.path.abspath(hand_in): hand_in.name,
        str(hand_in): hand_in.name,
    }
    if lone_file:  # a compiler names the file without its folder
        names[f"{STORED_STEM}{ending}:"] = f"{lone_file}:"
    longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.sub(longest_first, lambda match: names[match[0]], text)
