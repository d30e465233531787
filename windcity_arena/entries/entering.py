"""The path of every hand-in, from a file that somebody sent to an entry that can play.

`enter` takes one team's hand-in through the four steps, for `intake`, seasons and the server:

1. `stage_entry` unpacks it, finds its bot, and copies that into a scratch folder.
2. `load_entry` asks a confined process which bots the copy offers.
3. `check_bot` builds the bot if need be, and plays trial games with it.
4. `EntryStore.add` keeps the copy that passed.

`submit` takes the first three steps itself, because it lets one file offer several bots.
"""

import os
import posixpath
import re
import sys
from collections.abc import Collection
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from windcity_arena.base import (
    Entrant,
    InputError,
    copy_files,
    entry_files,
    hash_entry,
    make_executable,
    printable,
    quote,
    scratch_folder,
    shorten,
)
from windcity_arena.entries.archives import Allowance, is_archive, unpack
from windcity_arena.entries.check_report import (
    fault_cause,
    report_lines,
    warnings,
)
from windcity_arena.entries.checking import Tick, check_bot
from windcity_arena.entries.finding import find_bot_in
from windcity_arena.entries.hand_in import LONE, Candidate, suffix
from windcity_arena.entries.layout import COMMAND_FILE, LONE_SUFFIXES, without_suffix
from windcity_arena.entries.leftovers import wanted_files
from windcity_arena.entries.loading import Loader, Offer, inspection_runner
from windcity_arena.entries.names import file_stem, team_name
from windcity_arena.entries.programs import MissingToolchain, infer_command_file
from windcity_arena.entries.store import EntryStore, new_salt
from windcity_arena.referee import GameRunner, Terms, find_program

STORED_STEM = "entry"
"""The file name of every entry that `enter` stores. So two teams that send the same bytes share one copy."""
_GENERIC_NAME = re.compile(
    r"(my|our|final)?[\s_-]*(bots?|agent|player|main|src|source|code|project|submission|solution|entry|archive"
    r"|assignment|homework|hw|lab|starter|template|wind[\s_-]?city([\s_-]?(bot|arena))?|arena|new folder)"
    r"[\s_-]*(\d*|main|master|final)",
    re.IGNORECASE,
)
"""Names that many teams would give a folder or a file."""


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
    warnings: tuple[str, ...] = ()
    """Sentences on what its check found, if it is accepted all the same."""
    missing: str | None = None
    """The program that this machine lacks, if that is why it is refused."""
    file_name: str = ""
    """If the bot is one file: what the team calls that."""


@dataclass(frozen=True)
class Staged:
    name: str
    """The one that was asked for, or else the hand-in's own."""
    path: Path
    origin: Path | None
    """The file or folder of which it is an exact copy; None if it was unpacked or reshaped."""
    main: str
    """The file at which the bot starts, by its path in the hand-in."""
    notes: tuple[str, ...] = ()
    """For the author: where the bot was found, and what was changed."""


def enter(
    hand_in: Path,
    team: str,
    store: EntryStore,
    terms: Terms,
    *,
    known: Collection[str] = (),
    tick: Tick | None = None,
    lenient: bool = False,
) -> Verdict:
    """Checks a file, folder or archive as the team's one bot, and adds it to the store if it has no fault.

    `known` are the hashes of the team's entries that have passed before. Such an entry plays no games now,
    and such a team keeps its name. Whatever is wrong with the hand-in gives a refusal; an `ArenaError` or
    `OSError` means trouble with this machine. With `lenient`, a bot that forfeits only some of its games is
    accepted, with a warning for each fault.
    """
    with scratch_folder() as home:
        sha256, entrant, report = None, None, None
        lines: list[str] = []
        warned: list[str] = []
        shown_as, missing = "", None
        try:
            team = team if known else team_name(team)
            staged = stage_entry(hand_in, STORED_STEM, home)
            lines += staged.notes
            shown_as = staged.main if staged.path.is_file() else shown_as
            sha256 = hash_entry(staged.path)
            offer = only_bot(load_entry(staged.path, terms), team)
            report = None if sha256 in known else check_bot(offer, terms, tick=tick, lenient=lenient)
        except InputError as error:
            why = str(error)
            missing = error.program if isinstance(error, MissingToolchain) else None
            lines.append(f"Refused: {why}")
        else:
            lines += report_lines(report) if report else ["The same entry has passed the check before."]
            if report and report.faults and (bar := report.bar if lenient else report.faults[0]):
                why = fault_cause(bar)
                lines.append("\nRefused: it has a fault.")
            else:
                why, entrant = "", store.add(replace(offer.entrant, salt=new_salt()))
                lines.append(f"Accepted. SHA-256: {sha256}")
                if report:
                    forfeited = f"It forfeited {report.forfeits} of the {report.games} games of its check."
                    warned = [f"{forfeited} The fault: {fault_cause(fault)}" for fault in report.faults]
                    warned += warnings(report)

    def tidy(text: str) -> str:
        return printable(without_local_paths(text, hand_in, home, shown_as), keep="\n\t")

    why, *warned = (shorten(" ".join(tidy(text).split()), 500) for text in (why, *warned))
    seconds = report.seconds / report.games if report else 0.0
    text = tidy("\n".join(lines)) + "\n"
    return Verdict(
        team, entrant is not None, why, text, sha256, entrant, seconds, tuple(warned), missing, shown_as
    )


def stage_entry(source: Path, name: str | None, home: Path) -> Staged:
    """Finds the bot in a file, folder or archive, and copies it into the empty folder `home`."""
    whole = Path(os.path.abspath(source))
    if whole.is_symlink():
        raise InputError(f"{source}: this is a link. Give the real file or folder.")
    if not whole.exists():
        raise InputError(f"{source}: there is no such file. Check the path.")
    allowance = Allowance()
    if whole.is_file() and is_archive(whole.name):
        unpack(source, home / "unpacked", allowance)
        files = entry_files(home / "unpacked")
    else:
        files = wanted_files(whole) if whole.is_dir() else {whole.name: entry_files(whole)[LONE]}
    if whole.is_file() and suffix(whole.name) in LONE_SUFFIXES:
        bot = Candidate(whole.name, {LONE: whole}, whole.name)
    else:
        bot = find_bot_in(files, str(source), home / "nested", allowance)
    name = team_name(_own_name(bot, whole, source) if name is None else name, "Give another with --name.")
    path = home / "entry" / (file_stem(name) + (suffix(bot.main) if LONE in bot.files else ""))
    _write(bot, path, source)
    origin = whole / bot.top if whole.is_dir() else whole
    notes = [f"The bot is {bot.main}."] if len(files) > 1 and bot.top else []
    notes += [bot.note] if bot.note else []
    return Staged(name, path, origin if _is_exact_copy(bot, origin) else None, bot.main, tuple(notes))


def _own_name(bot: Candidate, whole: Path, source: Path) -> str:
    """The name of the bot's own file or folder or, if many teams would choose that one, the hand-in's."""
    outer = whole.name if whole.is_dir() else without_suffix(whole.name)
    inner = posixpath.basename(bot.top)
    inner = without_suffix(inner) if LONE in bot.files or is_archive(inner) else inner
    is_generic = not inner or (_GENERIC_NAME.fullmatch(inner) and not _GENERIC_NAME.fullmatch(outer))
    name = outer if is_generic or inner.casefold() == "bot" else inner
    if name.strip().casefold() == "bot":
        cure = "Submit the folder that it is in, or give" if suffix(whole.name) in LONE_SUFFIXES else "Give"
        raise InputError(f"{source}: a {whole.name} has no name of its own. {cure} --name.")
    return name


def _write(bot: Candidate, path: Path, source: Path) -> None:
    copy_files(bot.files, path)
    written = dict(bot.written)
    if bot.needs_recipe:
        written[COMMAND_FILE] = infer_command_file(path, str(source), bot.main[len(bot.top) :].lstrip("/"))
    for name, text in written.items():
        (path / name).write_bytes(text.encode(errors="replace"))
    if (path / COMMAND_FILE).is_file():
        make_executable(path)


def _is_exact_copy(bot: Candidate, origin: Path) -> bool:
    try:
        return not bot.written and not bot.needs_recipe and entry_files(origin) == bot.files
    except InputError:  # such as for the links of a virtual environment, which the copy lacks
        return False


def load_entry(path: Path, terms: Terms, runner: GameRunner | None = None) -> list[Offer]:
    """The bots that a staged entry offers. Only a confined process imports its code."""
    with nullcontext(runner) if runner else inspection_runner(terms.isolation) as loading:
        offers = Loader(loading, terms.limits).in_entry(path)
    if not offers:
        raise InputError(f"{path} defines no subclass of Bot. `windcity new NAME` writes an example.")
    _refuse_foreign_program(offers[0].entrant)
    return offers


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


def only_bot(offers: list[Offer], team: str) -> Offer:
    if len(offers) > 1:
        names = shorten(", ".join(offer.entrant.name for offer in offers), 200)
        raise InputError(
            f"It offers {len(offers)} bots ({names}), and a team enters one. "
            "Return only that one from windcity_bots()."
        )
    return offers[0].named(team)


def without_local_paths(text: str, hand_in: Path, home: Path, lone_file: str) -> str:
    """Rewrites paths to start at the hand-in, so that a team learns nothing of this machine's folders."""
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
