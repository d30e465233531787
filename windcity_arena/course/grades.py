"""A row of grades for every student of a course."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from windcity_arena.audit import Screening, Starter
from windcity_arena.base import InputError, Warn, count, name_list, quote
from windcity_arena.course.course import Course
from windcity_arena.course.grading import Grading
from windcity_arena.course.marks import TeamMark, team_marks
from windcity_arena.course.records import TeamRecord
from windcity_arena.course.roster import Roster, Student
from windcity_arena.course.senders import Sender
from windcity_arena.course.teams import with_namesakes
from windcity_arena.entries import same_name_key

_MOST_NAMED = 10


@dataclass(frozen=True)
class Grade:
    student: Student
    team: TeamMark
    late: bool
    grade: float
    is_listed: bool = True
    """False if there is a roster, and this hand-in is nobody's on it."""

    def row(self) -> dict[str, object]:
        team, mark = self.team, self.team.mark
        return {
            "student": self.student.name or self.student.team,
            "id": self.student.id or None,
            "team": team.name,
            "status": team.status,
            "mark": mark and mark.points,
            "mark_low": mark and mark.low,
            "mark_high": mark and mark.high,
            "late": self.late,
            "handed_in": team.record.handed_in or self.student.handed_in or None,
            "grade": self.grade,
            "run": team.results and str(team.results.folder),
            "flags": team.flags,
        }


def all_grades(course: Course, warn: Warn) -> list[Grade]:
    """The roster's students in its order, and then the teams that it lacks. Without a mark the grade is 0."""
    teams, roster, grading = team_marks(course, warn), course.roster, course.grading or Grading()
    matched = _teams_by_listed_name(course, roster, teams) if roster else {}
    students: list[tuple[Student, TeamMark, bool]] = []
    for student in roster.students if roster else ():
        team = matched.setdefault(
            student.team or student.name, TeamMark(TeamRecord(student.team or student.name))
        )
        students.append((student, team, True))
    listed = {id(team) for team in matched.values()}
    for team in sorted(teams, key=lambda team: same_name_key(team.name)):
        students += [(each, team, not roster) for each in _as_handed_in(team) if id(team) not in listed]
    # A roster that is given now is more recent than the download, as after an extension.
    says_late: dict[int, list[bool]] = {}
    for student, team, _ in students if course.given_roster else ():
        if student.late is not None and not (team.record.refusal and team.entry and team.record.handed_in):
            says_late.setdefault(id(team), []).append(student.late)
    grades = []
    for student, team, is_listed in students:
        late = team.status != "missing" and any(says_late.get(id(team), [team.record.late]))
        grade = grading.grade(team.mark.points, late) if team.mark else 0.0
        grades.append(Grade(student, team, late, grade, is_listed))
    return grades


def class_grades(course: Course, warn: Warn) -> list[Grade]:
    """The grades to hand out. It refuses to give any while one of them would be wrong."""
    grades = all_grades(course, warn)
    strangers = list({each.team.name: each for each in grades if not each.is_listed}.values())
    if course.given_roster:
        grades = [each for each in grades if each.is_listed]
        if strangers and all(each.team.status == "missing" for each in grades):
            raise InputError(
                f"{course.given_roster.sheet.source}: no hand-in is from anyone on it, not even that of "
                f"{quote(strangers[0].team.name)}. Add a column with the names or ids that the download has."
            )
    if waiting := list(dict.fromkeys(each.team.name for each in grades if each.team.is_waiting)):
        raise InputError(
            f"{count(len(waiting), 'team has', 'teams have')} an entry that these runs have not marked: "
            f"{name_list(waiting[:_MOST_NAMED])}. `windcity run {course.config or 'CONFIG'}` marks it. If "
            "another run has, give that folder too."
        )
    for each in strangers:
        result = f"the grade {each.grade:g}" if each.team.mark else f"the status {each.team.status}"
        warn(f"{quote(each.team.name)} is not on the roster. It would have {result}.")
    return grades


def _as_handed_in(team: TeamMark) -> list[Student]:
    people = [member for sender in team.record.senders for member in sender.members or [sender]]
    if len(people) > 1:
        return [Student(person.name, team.name, person.id) for person in people]
    return [Student(team.name, team.name, people[0].id if people else "")]


def _teams_by_listed_name(course: Course, roster: Roster, teams: list[TeamMark]) -> dict[str, TeamMark]:
    """For each team of the roster, the one whose hand-in it gets. In a gradebook each student is a team."""
    senders = [sender for team in teams for sender in team.record.senders]
    namesakes, kept = dict(with_namesakes(senders)), course.kept_roster

    def listed_as(team: TeamMark, roster: Roster) -> Iterator[str]:
        if own := roster.students_of(team.name):
            yield own[0].team
            return
        for sender in team.record.senders or [Sender(team.name)]:
            with suppress(InputError):  # a later warning says that the team is not on the roster
                yield from roster.teams_of(sender, namesakes.get(sender, ()))

    candidates: dict[str, list[TeamMark]] = {}
    for team in teams:
        names = list(listed_as(team, roster))
        if kept and kept is not roster:  # the roster from `intake` may list the team's other members
            members = (student for name in listed_as(team, kept) for student in kept.students_of(name))
            names += filter(None, (_team_of(student, roster) for student in members))
        for name in dict.fromkeys(names):
            candidates.setdefault(name, []).append(team)
    return {
        name: max(own, key=lambda team: (bool(team.entry), bool(team.results), team.name == name))
        for name, own in candidates.items()
    }


def _team_of(student: Student, roster: Roster) -> str | None:
    """The student is from another roster, whose ids may be another system's."""
    sender = Sender(student.name, student.id, logins=(student.email,))
    for each in (sender, replace(sender, id="")):
        with suppress(InputError):
            return roster.team_of(each)
    return None


def add_flags(grades: list[Grade], found: Screening) -> None:
    """Tells each team what `screen` found about it."""
    teams = {each.team.played_as: each.team for each in grades if each.team.results}
    references = {name for team in teams.values() if team.results for name in team.results.references}

    def flag(bots: list[str], sentence: str, needs_others: bool = False) -> None:
        for bot in filter(teams.__contains__, bots):
            others = [teams[each].name if each in teams else each for each in bots if each != bot]
            others = [
                each for each in others if each not in teams[bot].record.former_names or each in references
            ]
            if others or not needs_others:
                more = f" and {len(others) - _MOST_NAMED:,} more" if len(others) > _MOST_NAMED else ""
                teams[bot].flags.append(
                    sentence + (f" {name_list(others[:_MOST_NAMED])}{more}." * needs_others)
                )

    for group in found.identical:
        if not group.public:
            flag(group.bots, "It is the same, but for names and comments, as", needs_others=True)
    for untouched in found.starters:
        flag(untouched.bots, f"It is {Starter(untouched.language, untouched.search)}, untouched.")
    for likeness in found.plays_as:
        flag(likeness.bots, f"It plays as {likeness.public} does.")
    for pair in found.alike:
        flag(pair.bots, "It gives the same unusual answers as", needs_others=True)
