"""Enters one hand-in into an arena's bots/, as `windcity submit` does."""

import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from windcity_arena.base import InputError, copy_checked, entry_files, scratch_folder
from windcity_arena.building import PROJECT_FILES
from windcity_arena.entries.checking import Report, Tick, check_bot
from windcity_arena.entries.entering import STORED_STEM, Staged, load_entry, stage_entry
from windcity_arena.entries.layout import (
    COMMAND_FILE,
    PYTHON_FILE,
    entry_stem,
    is_entry,
    read_receipt,
    without_suffix,
)
from windcity_arena.entries.loading import Loader, Offer, inspection_runner
from windcity_arena.entries.names import same_name_key, team_name, without_py
from windcity_arena.entries.placing import BotsFolder
from windcity_arena.referee import Terms

_VERSION_WORDS = re.compile(
    r"v\d+(\.\d+)*|\(\d+\)|final|new|newer|latest|fixed|fix|copy|update|updated|main|master|old|[\W_]"
)


@dataclass(frozen=True)
class Submission:
    """What `submit` is asked to do."""

    source: Path
    bots: Path
    terms: Terms
    name: str | None = None
    replace: bool = False
    approve: Callable[[list[str]], None] | None = None
    """Gets the bots' names before any game, and may refuse them with an `InputError`."""


@dataclass(frozen=True)
class Submitted:
    reports: list[Report]
    notes: tuple[str, ...]
    entry: Path | None
    """Its place in bots/; None if it has a fault."""
    replaced: Path | None = None
    """Where the entry that it replaces is kept."""


def submit(submission: Submission, tick: Tick | None = None) -> Submitted:
    """Unlike a team's entry, this one may offer several bots. No other entry of the arena is imported."""
    terms = submission.terms
    with scratch_folder() as home:
        name = submission.name and without_py(submission.name.strip())
        staged = stage_entry(submission.source, name, home)
        with inspection_runner(terms.isolation) as runner:
            arrival = _Arrival(submission, staged, BotsFolder(submission.bots, Loader(runner, terms.limits)))
            offers = arrival.admit(load_entry(staged.path, terms))
            reports: list[Report] = []
            for offer in offers:
                reports.append(check_bot(offer, terms, tick=tick))
                if reports[-1].faults:
                    break
            entry = None if reports[-1].faults else arrival.target
            replaced = arrival.enter(offers) if entry else None
        lasting = staged.origin if staged.origin and staged.origin.exists() else entry
        if lasting is None:  # the commands that bring a fault back need the unpacked files
            lasting = staged.path.rename(Path(tempfile.mkdtemp(prefix="windcity-submit-"), staged.path.name))
        for report in reports:
            _point_at(report, str(staged.path), str(lasting.absolute()))
        return Submitted(reports, staged.notes, entry, replaced)


@contextmanager
def as_submitted(source: Path) -> Iterator[Staged | None]:
    """The copy that `submit` would make of a file, folder or archive. None if it is an entry as it is."""
    real = source.resolve()
    if real.is_file() and is_entry(real):
        yield None
        return
    with scratch_folder() as home:
        name = _usable_name(without_suffix(real.name) if real.is_file() else real.name)
        staged = stage_entry(real if source.is_symlink() else source, name, home)
        yield None if _plays_in_place(source, staged) else staged


def keep_copy(report: Report) -> None:
    """For a fault in such a copy, since the commands that bring it back need the files."""
    copy = Path(report.entrant.source)
    kept = Path(tempfile.mkdtemp(prefix="windcity-check-"), copy.name)
    copy_checked(copy, kept, report.entrant.sha256, executable=bool(report.entrant.command))
    _point_at(report, str(copy), str(kept))


def _usable_name(name: str) -> str:
    try:
        return team_name(name)
    except InputError:
        return STORED_STEM


def _plays_in_place(source: Path, staged: Staged) -> bool:
    try:
        entry_files(source.resolve())
    except InputError:  # such as for the links of a virtual environment
        return False
    return staged.main in (PYTHON_FILE, COMMAND_FILE, *PROJECT_FILES) and (source / staged.main).is_file()


class _Arrival:
    """A staged entry on its way into bots/."""

    def __init__(self, submission: Submission, staged: Staged, folder: BotsFolder) -> None:
        self._submission = submission
        self._staged = staged
        self._folder = folder
        self._team: str | None = None
        self._sent_as = without_suffix(submission.source.name)
        self.target = submission.bots / staged.path.name
        origin, bots = staged.origin and staged.origin.resolve(), submission.bots.resolve()
        if origin and bots.is_relative_to(origin):
            raise InputError(
                f"{submission.bots} lies inside the bot's folder. Name an arena elsewhere with --to."
            )
        self._is_in_place = origin == bots / staged.path.name

    def admit(self, offers: list[Offer]) -> list[Offer]:
        """The bots under the names that they will play by, if those are free."""
        staged = self._staged
        names = [offer.entrant.name for offer in offers]
        if len({same_name_key(name) for name in names}) < len(names):
            raise InputError(f"Two of the bots in {staged.name} have one name. Change it in windcity_bots().")
        # A lone bot takes the entry's name, unless its hook gives it another and --name does not.
        if len(names) == 1 and (self._submission.name or names == [entry_stem(staged.path)]):
            self._team = staged.name if names != [staged.name] else None
            offers = [offers[0].named(staged.name)]
        if self._is_in_place and not self._submission.name and (receipt := read_receipt(self.target)):
            self._team = receipt.team or self._team
            offers = [offers[0].named(self._team)] if self._team else offers
        names = [offer.entrant.name for offer in offers]
        self.refuse_clashes(names)
        if self._submission.approve:
            self._submission.approve(names)
        return offers

    def refuse_clashes(self, names: list[str]) -> list[Path]:
        """Returns the entries that this one replaces."""
        staged = self._staged
        present = self._folder.occupants(
            entry_stem(staged.path), staged.path.suffix if staged.path.is_file() else ""
        )
        leaving = [path for path in present if not (self._is_in_place and path == self.target)]
        if leaving and not self._submission.replace:
            raise InputError(
                f"{leaving[0]} is already entered. Pass --replace, which keeps the old one, or another "
                "--name."
            )
        for path in leaving if self._submission.name is None else ():
            self._refuse_anothers_entry(path)
        if names == [staged.name]:
            self._folder.refuse_taken([staged.name], "Give another with --name.", present)
        else:
            cure = "Change it in the entry's windcity_bots()."
            self._folder.refuse_taken([staged.name, *names], cure, present)
        return leaving

    def _refuse_anothers_entry(self, entry: Path) -> None:
        """`alpha_cup.zip` and `beta_cup.zip` may both hold a folder `cup/`, and are still two teams'."""
        receipt = read_receipt(entry)
        if receipt is None or receipt.sent_as is None:
            return
        # A number after the bot's name is its version. Any other may be a group's or a student's.
        name = re.escape(self._staged.name.casefold()) + r"([ _-]?\d\d?(?!\d))?"
        before, now = (
            _VERSION_WORDS.sub("", re.sub(name, " ", sent_as.casefold()))
            for sent_as in (receipt.sent_as, self._sent_as)
        )
        if before and now and before != now:
            raise InputError(
                f"{entry} came in {receipt.sent_as}, and may be another team's. To replace it, pass "
                f"--name with that name; to enter this one beside it, give another."
            )

    def enter(self, offers: list[Offer]) -> Path | None:
        bots, isolation = [offer.entrant for offer in offers], self._submission.terms.isolation
        sent_as = None if self._sent_as == self._staged.name or self._staged.origin else self._sent_as
        with self._folder.locked():
            leaving = self.refuse_clashes([bot.name for bot in bots])  # one may have come during the check
            return self._folder.place(bots, self.target, leaving, isolation, team=self._team, sent_as=sent_as)


def _point_at(report: Report, copy: str, origin: str) -> None:
    """Makes a report name the files that the author edits, in place of the copy that was checked."""
    report.entrant = replace(report.entrant, source=origin)
    for fault in report.faults:
        fault.detail, fault.printed = fault.detail.replace(copy, origin), fault.printed.replace(copy, origin)
        if fault.line:
            fault.line = fault.line[0].replace(copy, origin), fault.line[1]
