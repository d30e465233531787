"""A course's roster: its students and teams, and whose hand-in is whose."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from windcity_arena.base import InputError, quote
from windcity_arena.course.columns import Columns
from windcity_arena.course.senders import Sender
from windcity_arena.course.spreadsheet import Row, squashed
from windcity_arena.entries import same_name_key


@dataclass(frozen=True)
class Student:
    name: str
    """Empty if the roster names only the team."""
    team: str
    """Empty if the roster puts them in none."""
    id: str = ""
    email: str = ""
    late: bool | None = None
    """None if the roster does not say."""
    handed_in: str = ""
    """When, as the course site wrote it."""
    accepted_rules: bool = False
    line: int = 0
    """Of the roster's file."""


@dataclass(frozen=True)
class Sheet:
    """The file that a roster came from, which `grade` writes again."""

    source: str
    data: bytes
    text: str
    separator: str | None
    heading_line: int
    headings: list[str]
    rows: list[Row]
    """Those below the headings. Each has a cell for every heading."""
    columns: Columns


class Roster:
    def __init__(self, sheet: Sheet, warnings: list[str]) -> None:
        self.sheet = sheet
        self.warnings = warnings
        self.teams: list[str] = []
        """Each once, in the order of the file."""
        self.students: list[Student] = []
        self.test_students: set[str] = set()
        """The ids of Canvas's test students, who are not among the students."""
        self._students_of: dict[str, list[Student]] = {}
        self._teams_by: dict[tuple[str, str], set[str]] = defaultdict(set)

    @property
    def headings(self) -> list[str]:
        return self.sheet.headings

    @property
    def team_column(self) -> str:
        """The heading of the column that names the teams."""
        return " and ".join(self.sheet.headings[column] for column in self.sheet.columns.team)

    def students_of(self, team: str) -> list[Student]:
        return self._students_of.get(same_name_key(team), [])

    def members(self, team: str) -> list[str]:
        return [student.name for student in self.students_of(team) if student.name]

    def contact(self, team: str) -> str:
        return next((student.email for student in self.students_of(team) if student.email), "")

    def accepted_rules(self, team: str) -> bool:
        return any(student.accepted_rules for student in self.students_of(team))

    def add(
        self, students: list[Student], names: Iterable[str], ids: Iterable[str], logins: Iterable[str]
    ) -> None:
        """Adds one row. The `names`, `ids` and `logins` are what a download may call its team."""
        earlier = self._students_of.setdefault(same_name_key(students[0].team), [])
        team = (earlier or students)[0].team
        if not earlier:
            self.teams.append(team)
        students = [replace(student, team=team) for student in students]
        earlier += students
        self.students += students
        for role, name in [("team", team), *(("member", name) for name in names)]:
            self._teams_by[role, same_name_key(name)].add(team)
            for spelling in _spellings(name):
                self._teams_by[f"{role}, loosely", spelling].add(team)
        for number in ids:
            self._teams_by["id", number].add(team)
        for login in logins:
            self._teams_by["login", same_name_key(login)].add(team)

    def has_id(self, number: str) -> bool:
        return ("id", number) in self._teams_by

    def teams_of(self, sender: Sender, namesakes: Iterable[Sender] = ()) -> list[str]:
        """The teams of all who handed in together."""
        teams = [self.team_of(member) for member in sender.members] or [self.team_of(sender, namesakes)]
        return list(dict.fromkeys(filter(None, teams)))

    def team_of(self, sender: Sender, namesakes: Iterable[Sender] = ()) -> str | None:
        """By login or address, else by name, else by id. The id also decides between namesakes.

        The roster's ids may be another system's, so a name is enough, unless the id is another team's.
        """
        by_name, by_id = self._teams_named(sender.name), self._teams_with_id(sender)
        if by_login := self._teams_with_login(sender):
            teams = by_login
        elif any(by_name & self._teams_with_id(other) for other in namesakes):
            teams = by_name & by_id or by_id
        else:
            teams = by_name & by_id or by_name | by_id or self._teams_by_parts(sender)
        if len(teams) > 1:
            first, second, *_ = sorted(teams)
            raise InputError(
                f"The roster puts {quote(sender.name)} in both {quote(first)} and {quote(second)}. Keep one "
                "row, or give a column `id` with the numbers in the files' names."
            )
        return next(iter(teams), None)

    def _teams_with_login(self, sender: Sender) -> set[str]:
        for login in sender.logins:
            teams = self._teams_by.get(("login", same_name_key(login)), set())
            if not teams and self.sheet.columns.site == "classroom":  # a group's repository has its name
                teams = self._teams_named(login, ("team",))
            if len(teams) == 1:
                return teams
        return set()

    def _teams_with_id(self, sender: Sender) -> set[str]:
        if not sender.id.isdecimal():  # a user name, or an id with letters, may stand in any column
            return self._teams_by.get(("member", same_name_key(sender.id)), set())
        teams = self._teams_by.get(("id", sender.id.lstrip("0")), set())
        return set() if sender.site == "moodle" and self._is_a_group(sender, teams) else teams

    def _is_a_group(self, sender: Sender, with_its_id: set[str]) -> bool:
        """Whether a Moodle folder has a group's id, which may equal any student's participant number."""
        columns = self.sheet.columns
        if columns.team != columns.person and self._teams_named(sender.name, ("team",)):
            return not with_its_id & self._teams_named(sender.name, ("team",))
        if columns.site != "moodle":
            return False
        # A student's own folder has their name, or with anonymous submissions the word `Participant`.
        students = (student for team in with_its_id for student in self.students_of(team))
        return not any(
            squashed(student.name) in squashed(sender.name) or squashed(sender.name) in squashed(student.id)
            for student in students
            if id_number(student.id) == sender.id
        )

    def _teams_by_parts(self, sender: Sender) -> set[str]:
        """Moodle puts a student's group before their name, with a hyphen. But `Smith-Green` is a surname."""
        for hyphen in re.finditer("-", sender.name) if sender.id else ():
            group, student = sender.name[: hyphen.start()], sender.name[hyphen.end() :]
            roles = ("member", "team") if " " in student else ("member",)
            if teams := self._teams_named(student, roles) or self._teams_named(group):
                return teams
        return set()

    def _teams_named(self, name: str, roles: tuple[str, ...] = ("member", "team")) -> set[str]:
        keys = [(role, same_name_key(name)) for role in roles]
        keys += [(f"{role}, loosely", squashed(name)) for role in roles]
        return next(filter(None, map(self._teams_by.get, keys)), set())


def id_number(cell: str) -> str:
    """`123`, for `Participant 123`, `0123`, and the `123.0` or `1,234` of a spreadsheet."""
    digits = re.fullmatch(r"\D{0,30}?(\d[\d,. ']*?)([.,]00?)?", cell[:100])
    return re.sub(r"\D", "", digits[1]).lstrip("0") if digits else ""


def _spellings(name: str) -> set[str]:
    """With any of its words first, as in `doejane` for Jane Doe; also with accented letters dropped."""
    words = name.replace(",", " ").split()[:8]
    orders = ["".join(words[start:] + words[:start]) for start in range(len(words))]
    in_ascii = [order.encode("ascii", "ignore").decode() for order in orders]
    spellings = {squashed(order) for order in orders}
    return (spellings | {squashed(order) for order in in_ascii if len(order) * 2 > len(orders[0])}) - {""}
