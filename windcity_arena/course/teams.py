"""Sorts the uploads of a course's download into teams."""

from dataclasses import dataclass, field

from windcity_arena.base import InputError, Warn, printable, quote
from windcity_arena.course.roster import Roster, Student
from windcity_arena.course.senders import Sender, Upload
from windcity_arena.entries import same_name_key, team_name

RENAME = "Give the team another name in a roster."


@dataclass
class Team:
    name: str
    uploads: dict[Sender, list[Upload]] = field(default_factory=dict)
    students: list[Student] = field(default_factory=list)
    """Those on the roster whose hand-in this is."""
    problem: str = ""
    """Why it cannot be entered, if its name alone shows that."""
    notes: list[str] = field(default_factory=list)
    """For its report."""

    @property
    def late(self) -> bool:
        """The roster decides, as Moodle's worksheet does. If it is silent, Canvas's file names do."""
        listed = [student.late for student in self.students if student.late is not None]
        return any(listed or [each.late for each in self._dated])

    @property
    def handed_in(self) -> str:
        return next((each.handed_in for each in self._dated if each.handed_in), "")

    @property
    def _dated(self) -> list[Upload | Student]:
        return [*(upload for own in self.uploads.values() for upload in own), *self.students]


def sort_into_teams(uploads: list[Upload], roster: Roster | None, warn: Warn) -> list[Team]:
    """Without a roster, each sender is a team."""
    by_sender: dict[str, list[Upload]] = {}
    for upload in uploads:
        by_sender.setdefault(upload.sender.key, []).append(upload)
    senders = [own[0].sender for own in by_sender.values()]
    teams: dict[str, Team] = {}
    for sender, namesakes in with_namesakes(senders):
        if _is_test_student(sender, roster):
            warn(f"{by_sender[sender.key][0].item} is passed over: it is from Canvas's test student.")
            continue
        own_name = _own_name(sender, namesakes)
        try:
            listed = roster.teams_of(sender, namesakes) if roster else []
            # Students who are listed one by one may have handed in together.
            name = listed[0] if len(listed) == 1 else team_name(own_name, RENAME)
            if not listed and same_name_key(name) == "bot":
                raise InputError("A bot.py has no name of its own. Put it in a folder named after its team.")
        except InputError as error:
            # No team's name has a line break, so this key keeps the refused sender apart from all teams.
            own = {sender: by_sender[sender.key]}
            teams[f"\n{sender.key}"] = Team(printable(own_name), own, problem=str(error))
            continue
        if roster and not listed:
            warn(f"{quote(name)} is not on the roster, and keeps the name that the download gives.")
        team = teams.setdefault(same_name_key(name), Team(name))
        team.uploads[sender] = by_sender[sender.key]
        students = [student for each in listed for student in roster.students_of(each)] if roster else []
        team.students = list(dict.fromkeys(team.students + students))
    return list(teams.values())


def with_namesakes(senders: list[Sender]) -> list[tuple[Sender, list[Sender]]]:
    """Each sender, with all who have that name."""
    by_name: dict[str, list[Sender]] = {}
    for sender in senders:
        by_name.setdefault(same_name_key(sender.name), []).append(sender)
    return [(sender, by_name[same_name_key(sender.name)]) for sender in senders]


def _own_name(sender: Sender, namesakes: list[Sender]) -> str:
    if not sender.id or len(namesakes) == 1:
        return sender.name
    # Two of Canvas's anonymous ids may differ only in letter case, and two teams' names may not.
    is_distinct = sum(other.id.casefold() == sender.id.casefold() for other in namesakes) == 1
    return f"{sender.name} ({sender.id if is_distinct else sender.id.encode().hex()})"


def _is_test_student(sender: Sender, roster: Roster | None) -> bool:
    if sender.site != "canvas":
        return False
    if roster and sender.id in roster.test_students:
        return True
    return sender.name in ("studenttest", "teststudent") and not (roster and roster.has_id(sender.id))
