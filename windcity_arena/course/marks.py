"""Gives each team of a course its status, and the mark from the run that marked its current entry."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from windcity_arena.base import Warn, hash_entry
from windcity_arena.course.course import Course, Run
from windcity_arena.course.records import REFUSED, TeamRecord, read_records, report_path
from windcity_arena.course.senders import Sender
from windcity_arena.entries import entries_in, file_stem, names_in, read_receipt, same_name_key
from windcity_arena.results import Results, Share, StoredEntrant
from windcity_arena.tournament import competitors_of

Status = Literal["marked", "refused", "struck", "missing"]


@dataclass
class TeamMark:
    record: TeamRecord
    entry: Path | None = None
    """Its entry in bots/, if it has one."""
    report: Path | None = None
    """The check's report on its latest hand-in, if that was refused."""
    results: Results | None = None
    """The run that marked it."""
    played_as: str = ""
    """Its name in that run."""
    struck: str = ""
    """The reason for a strike that stands, in any run."""
    is_waiting: bool = False
    """Whether it has an entry that no run has marked. `results` are then those of an earlier one, if any."""
    flags: list[str] = field(default_factory=list)
    """Sentences for the lecturer alone."""

    @property
    def name(self) -> str:
        return self.record.team

    @property
    def status(self) -> Status:
        if self.struck:
            return "struck"
        return "marked" if self.results else "refused" if self.record.refusal else "missing"

    @property
    def mark(self) -> Share | None:
        return self.results.mark_of.get(self.played_as) if self.results and not self.struck else None


def team_marks(course: Course, warn: Warn) -> list[TeamMark]:
    """For every team that handed in or was marked."""
    teams = {same_name_key(team.name): team for bots in course.bots for team in _teams_in(bots)}
    entries = {
        same_name_key(name): entry
        for bots in course.bots
        for entry in entries_in(bots)
        for name in names_in(entry)
    }
    former = {
        same_name_key(name) for team in teams.values() for name in team.record.former_names
    } - teams.keys()
    played: dict[str, list[tuple[Run, StoredEntrant]]] = {}
    for run in course.runs:
        competitors = set(competitors_of(run.results.manifest))
        for entrant in (each for each in run.results.manifest.entrants if each.name in competitors):
            played.setdefault(key := same_name_key(entrant.name), []).append((run, entrant))
            if key not in former and (not run.is_trial or course.runs[0].is_trial):
                teams.setdefault(key, TeamMark(TeamRecord(entrant.name)))
    references = {same_name_key(name) for run in course.runs for name in run.results.references}
    for key, team in teams.items():
        names = {key, *former.intersection(map(same_name_key, team.record.former_names))}
        own = [pair for name in names for pair in played.get(name, ())]
        # A bot of the lecturer's may have taken the name of a team, which was refused for that.
        is_taken = team.record.senders and team.record.refusal and not team.record.owns_name
        if not is_taken and key not in references:
            team.entry = entries.get(key)
            _choose_run(team, sorted(own, key=lambda pair: course.runs.index(pair[0])))
    _warn_of_mixed_terms(course, list(teams.values()), warn)
    return [
        team for team in teams.values() if team.record.senders or team.status != "missing" or team.is_waiting
    ]


def _teams_in(bots: Path) -> Iterator[TeamMark]:
    """`submit` and release 1.1.0 write no team records, so their teams are read from receipts and reports."""
    records = {file_stem(record.team).casefold(): record for record in read_records(bots)}
    for receipt in filter(None, map(read_receipt, entries_in(bots))):
        senders = tuple(Sender(*key.rpartition("#")[::2]) for key in receipt.senders)
        for name in receipt.bots:
            records.setdefault(file_stem(name).casefold(), TeamRecord(name, senders, owns_name=True))
    for report in (bots / REFUSED).glob("*.txt"):
        record = records.get(report.stem.casefold(), TeamRecord(report.stem))
        records[report.stem.casefold()] = replace(record, refusal=record.refusal or "See its report.")
    for record in records.values():
        report = report_path(bots, record.team)
        yield TeamMark(record, report=report if report.is_file() else None)


def _choose_run(team: TeamMark, played: list[tuple[Run, StoredEntrant]]) -> None:
    team.struck = next(filter(None, (run.results.struck.get(bot.name) for run, bot in played)), "")
    if not played or (team.record.refusal and not team.entry):
        team.is_waiting = team.entry is not None
        return
    latest = max(played, key=lambda pair: (not pair[0].is_trial, pair[0].finished_at))[1]
    # A config may take a bot from elsewhere, and bots/ may have another of that name.
    is_from_bots = team.entry and (team.record.senders or Path(latest.source).name == team.entry.name)
    sha256 = hash_entry(team.entry) if team.entry and is_from_bots else latest.sha256
    current = [(run, bot) for run, bot in played if bot.sha256 == sha256]
    team.is_waiting = not current and not team.struck
    current = current or [(run, bot) for run, bot in played if bot is latest]
    options = max(current, key=lambda pair: pair[0].finished_at)[1].options
    run, bot = next(pair for pair in current if pair[1].options == options)
    team.results, team.played_as = run.results, bot.name
    if team.record.refusal:
        team.flags.append("Its latest hand-in was refused, and this mark is of another entry.")
    if forfeits := sum(row["forfeits"] for row in run.results.standings if row["bot"] == bot.name):
        team.flags.append(f"It forfeited {forfeits:,} of its games.")


def _warn_of_mixed_terms(course: Course, teams: list[TeamMark], warn: Warn) -> None:
    used = {id(team.results) for team in teams}
    by_terms = {run.terms: run.results.folder for run in course.runs if id(run.results) in used}
    if len(by_terms) > 1:
        first, second, *_ = by_terms.values()
        warn(f"{first} and {second} were played under different terms, and each gives some of the marks.")
    for run in course.runs:
        if id(run.results) not in used:
            warn(f"{run.results.folder} gives no mark: other runs have marked the current entries.")
