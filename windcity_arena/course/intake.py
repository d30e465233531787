"""Enters a whole class from a course's bulk download: one bot for each team, under the team's name."""

import errno
import hashlib
import json
import shutil
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Literal

from windcity_arena.audit import untouched_starter
from windcity_arena.base import (
    ArenaError,
    InputError,
    Warn,
    hash_entry,
    printable,
    quote,
    scratch_folder,
    write_whole,
)
from windcity_arena.course.download import Download, open_download
from windcity_arena.course.records import (
    TeamRecord,
    keep_roster,
    read_records,
    remove_record,
    report_path,
    write_record,
)
from windcity_arena.course.roster import Roster
from windcity_arena.course.teams import RENAME, Team, sort_into_teams
from windcity_arena.entries import (
    Allowance,
    BotsFolder,
    EntryStore,
    Loader,
    Receipt,
    Tick,
    Verdict,
    enter,
    entries_in,
    file_stem,
    inspection_runner,
    is_fielded,
    read_receipt,
    same_name_key,
)
from windcity_arena.referee import Terms

Status = Literal["entered", "unchanged", "refused", "missing"]


@dataclass(frozen=True)
class TeamOutcome:
    team: str
    status: Status
    why: str = ""
    sha256: str | None = None
    report: str = ""
    late: bool = False
    handed_in: str | None = None
    """When, as the course site gives it."""
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Check:
    """The work on one team's hand-in that can be done in any process."""

    hand_in: Path
    team: str
    store: EntryStore
    terms: Terms
    known: tuple[str, ...]


RunChecks = Callable[[Callable[[Check], Verdict], Iterable[tuple[int, Check]]], Iterable[tuple[int, Verdict]]]
"""Applies a function to numbered checks, in any order, as `ProcessPool.map_unordered` does."""


def run_check(check: Check) -> Verdict:
    try:
        return enter(check.hand_in, check.team, check.store, check.terms, known=check.known, lenient=True)
    except ArenaError as error:  # one team's check must not stop the others'
        return _refusal(check.team, f"It could not be checked, which may be no fault of the team's: {error}")
    except Exception as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise  # that would refuse every team
        return _refusal(check.team, f"The arena could not make sense of it: {quote(error)}.")


@dataclass
class Intake:
    bots: Path
    terms: Terms
    warn: Warn
    roster: Roster | None = None
    approve: Callable[[list[str]], None] | None = None
    """Gets each team's name before its check, and may refuse it with an `InputError`."""

    def take(self, path: Path, run_checks: RunChecks, tick: Tick | None = None) -> list[TeamOutcome]:
        """Each team is entered as soon as it passes, so an intake that is stopped goes on where it was."""
        if path.is_dir() and self.bots.resolve().is_relative_to(path.resolve()):
            raise InputError(f"{self.bots} lies inside the download. Name an arena elsewhere with --to.")
        with (
            open_download(path) as download,
            scratch_folder() as scratch,
            inspection_runner(self.terms.isolation) as runner,
        ):
            teams = sort_into_teams(download.uploads(self.warn), self.roster, self.warn)
            run = _Run(self, download, teams, scratch, Loader(runner, self.terms.limits), tick)
            for number, verdict in run_checks(run_check, run.checks()):
                run.finish(number, verdict)
        outcomes = run.outcomes + (run.missing(self.roster) if self.roster else [])
        return sorted(outcomes, key=lambda outcome: (same_name_key(outcome.team), outcome.status))


class _Run:
    """One intake, from the teams that it found to their outcomes."""

    def __init__(
        self,
        intake: Intake,
        download: Download,
        teams: list[Team],
        scratch: Path,
        loader: Loader,
        tick: Tick | None,
    ) -> None:
        self._intake = intake
        self._bots = intake.bots
        self._download = download
        self._teams = teams
        self._scratch = scratch
        self._folder = BotsFolder(intake.bots, loader)
        self._tick = tick
        self._terms_hash = _hash_of(intake.terms)
        self._names = {same_name_key(team.name) for team in teams}
        self._sound_names = {same_name_key(team.name) for team in teams if not team.problem}
        self._records = {same_name_key(record.team): record for record in read_records(self._bots)}
        """As they were before this intake."""
        self._records_by_sender = {
            each.key: record for record in self._records.values() for each in record.senders
        }
        self._entries_by_sender = {
            sender: entry
            for entry in entries_in(self._bots)
            if (receipt := read_receipt(entry))
            for sender in receipt.senders
        }
        self.outcomes: list[TeamOutcome] = []

    def checks(self) -> Iterator[tuple[int, Check]]:
        """Copies each team's files out of the download only when a worker is nearly free for them."""
        for number, team in enumerate(self._teams):
            home = self._scratch / str(number)
            try:
                if team.problem:
                    raise InputError(team.problem)
                current = self._entry_of(team.name)
                if current is None:
                    self._folder.refuse_taken([team.name], RENAME)
                if self._intake.approve:
                    self._intake.approve([team.name])
                hand_in = self._gather(team, home / "sent" / file_stem(team.name))
            except InputError as error:
                self.finish(number, _refusal(team.name, str(error)))
                continue
            store = EntryStore(home / "checked")
            yield number, Check(hand_in, team.name, store, self._intake.terms, self._known(current))

    def _gather(self, team: Team, folder: Path) -> Path:
        """If several members of a team handed in, each gets a folder, and their bots must be the same."""
        allowance = Allowance()
        for sender, uploads in team.uploads.items():
            own = (
                folder / file_stem(f"{sender.name} {sender.id}".strip()) if len(team.uploads) > 1 else folder
            )
            team.notes += self._download.gather(uploads, own, allowance)
        uploads = [upload for own_uploads in team.uploads.values() for upload in own_uploads]
        files = [path for path in folder.glob("[!.]*") if path.is_file()]
        # One uploaded file is the hand-in itself, so that its hash is the one that its author sees.
        return files[0] if len(uploads) == len(files) == 1 and uploads[0].name else folder

    def _entry_of(self, team: str) -> tuple[Path, Receipt | None] | None:
        """The team's entry. It has no receipt if the lecturer put it there, such as after a refusal."""
        if entry := self._folder.entry_of(team):
            return entry
        by_hand = filter(
            is_fielded, self._folder.occupants(file_stem(team)) if self._record(team).owns_name else ()
        )
        return next(((path, None) for path in by_hand if not read_receipt(path)), None)

    def _record(self, team: str) -> TeamRecord:
        return self._records.get(same_name_key(team), TeamRecord(team))

    def finish(self, number: int, verdict: Verdict) -> None:
        team = self._teams[number]
        with self._folder.locked():
            try:
                status, warnings = self._enter(team, verdict) if verdict.accepted else ("refused", [])
            except InputError as error:
                status, warnings, verdict = "refused", [], _refusal(team.name, str(error))
            why, report = verdict.why, "".join(f"{printable(note)}\n" for note in team.notes) + verdict.report
            file = report_path(self._bots, team.name)
            if status == "refused":
                if self._entry_of(team.name):
                    why, report = f"{why} Its earlier entry stays.", f"{report}Its earlier entry stays.\n"
                for _, former in self._under_former_names(team):
                    self._intake.warn(f"{quote(team.name)} is refused, and still plays as {quote(former)}.")
                file.parent.mkdir(0o700, exist_ok=True)
                write_whole(file, report.encode(), mode=0o600)
            else:
                file.unlink(missing_ok=True)
            self._remember(team, verdict, warnings)
        shutil.rmtree(self._scratch / str(number), ignore_errors=True)
        self.outcomes.append(
            TeamOutcome(
                team.name, status, why, verdict.sha256, report, team.late, team.handed_in or None, warnings
            )
        )
        if self._tick:
            self._tick(len(self.outcomes), len(self._teams))

    def _enter(self, team: Team, verdict: Verdict) -> tuple[Status, list[str]]:
        """Returns the status and the warnings."""
        assert verdict.entrant is not None
        copy, stem = Path(verdict.entrant.source), file_stem(team.name)
        ending = copy.suffix if copy.is_file() else ""
        target, current = self._bots / (stem + ending), self._entry_of(team.name)
        record = self._record(team.name)
        is_same_hand_in = verdict.sha256 == (record.sha256 or (current and current[1] and current[1].sha256))
        if current and is_same_hand_in and not _holds(current[0], verdict.sha256):
            return "unchanged", [
                f"{current[0].name} was changed by hand, and stays until a new hand-in comes."
            ]
        is_unchanged = current is not None and current[0] == target and _holds(target, verdict.sha256)
        leaving = [] if is_unchanged else self._folder.occupants(stem, ending)
        if leaving and not current:
            raise InputError(f"{leaving[0].name} is in the way in bots/. Move it away, or rename the team.")
        if not is_unchanged:
            self._folder.refuse_taken([team.name], RENAME, leaving)
        warnings = list(verdict.warnings)
        if starter := untouched_starter(copy):
            warnings.append(f"It is {starter}, untouched.")
        if is_same_hand_in and verdict.sha256 in self._known(current):  # it has played no check this time
            warnings = list(record.warnings) or warnings
        if current and not is_unchanged and not (current[1] and _holds(current[0], current[1].sha256)):
            self._intake.warn(f"{current[0].name} was changed by hand. The new hand-in replaces it.")
        self._folder.place(
            [verdict.entrant],
            target,
            leaving,
            self._intake.terms.isolation,
            team=team.name,
            senders=tuple(sender.key for sender in team.uploads),
            checked_under=self._terms_hash,
        )
        for entry, former in self._under_former_names(team):
            self._folder.shelve(entry)
            self._intake.warn(f"{quote(former)} is now {quote(team.name)}. Its old entry is shelved.")
        return "unchanged" if is_unchanged else "entered", warnings

    def _known(self, current: tuple[Path, Receipt | None] | None) -> tuple[str, ...]:
        """The hash of a team's entry, if that has passed the check under the same terms."""
        receipt = current[1] if current else None
        return (receipt.sha256,) if receipt and receipt.checked_under == self._terms_hash else ()

    def _under_former_names(self, team: Team) -> Iterator[tuple[Path, str]]:
        """Entries that its members handed in under another name, such as before there was a roster."""
        for sender in team.uploads:
            entry = self._entries_by_sender.get(sender.key)
            former = receipt.team if entry and entry.exists() and (receipt := read_receipt(entry)) else None
            if entry and former and same_name_key(former) not in self._names:
                yield entry, former

    def _remember(self, team: Team, verdict: Verdict, warnings: list[str]) -> None:
        if team.problem and same_name_key(team.name) in self._sound_names:
            return  # that name's record is another team's
        old = self._record(team.name)
        former = [
            record
            for sender in team.uploads
            if (record := self._records_by_sender.get(sender.key))
            and same_name_key(record.team) not in self._names
            and not self._entry_of(record.team)
        ]
        names = (name for each in former for name in (each.team, *each.former_names))
        record = TeamRecord(
            team=team.name,
            senders=tuple(team.uploads),
            sha256=verdict.sha256,
            refusal=verdict.why,
            late=team.late,
            handed_in=team.handed_in,
            warnings=tuple(warnings),
            reply_prefixes=tuple(filter(None, (own[-1].reply_prefix for own in team.uploads.values()))),
            former_names=tuple(dict.fromkeys([*old.former_names, *names])),
            owns_name=not team.problem and self._owns_name(team.name),
        )
        current = self._folder.entry_of(team.name)
        if not verdict.accepted and current and current[1].senders:  # its earlier hand-in plays on
            record = replace(record, late=old.late, handed_in=old.handed_in, warnings=old.warnings)
        write_record(self._bots, record)
        for each in former:
            remove_record(self._bots, each.team)
            report_path(self._bots, each.team).unlink(missing_ok=True)

    def _owns_name(self, team: str) -> bool:
        return bool(self._entry_of(team)) or not self._folder.occupants(file_stem(team))

    def missing(self, roster: Roster) -> list[TeamOutcome]:
        """The roster's teams that are not in the download."""
        present = self._names | {same_name_key(each.team) for team in self._teams for each in team.students}
        outcomes = []
        with self._folder.locked():
            keep_roster(self._bots, roster)
            for name in (name for name in roster.teams if same_name_key(name) not in present):
                write_record(self._bots, replace(self._record(name), owns_name=self._owns_name(name)))
                stays = " Its earlier entry stays." if self._entry_of(name) else ""
                outcomes.append(
                    TeamOutcome(name, "missing", f"It is on the roster, but not in the download.{stays}")
                )
        return outcomes


def _refusal(team: str, why: str) -> Verdict:
    return Verdict(team, False, printable(why), f"Refused: {printable(why)}\n", None, None)


def _holds(entry: Path, sha256: str | None) -> bool:
    try:
        return hash_entry(entry) == sha256
    except InputError:
        return False


def _hash_of(terms: Terms) -> str:
    described = [
        terms.ruleset.as_dict(),
        asdict(terms.limits),
        terms.isolation,
        terms.sizes,
        terms.allow_builtin,
    ]
    return hashlib.sha256(json.dumps(described, sort_keys=True).encode()).hexdigest()[:16]
