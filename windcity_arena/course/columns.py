"""Says what each column of a roster holds: by its heading, or by the layout of a course site's export.

Headings are compared without case, accents, spaces or punctuation.
"""

import re
from dataclasses import dataclass, field
from typing import Literal

from windcity_arena.course.spreadsheet import squashed

Site = Literal["canvas", "moodle", "classroom", ""]

_PERSON = ("fullname", "studentname", "student")
_GROUP = (
    *("team", "teamname", "teams", "botname", "entryname", "displayname", "nickname", "alias"),
    *("group", "groupname", "groups", "bot", "entry"),
)
_FIRST_NAME = ("firstname", "givenname", "first", "forename")
_LAST_NAME = ("lastname", "surname", "familyname", "last")
_ID = (
    *("id", "canvasid", "canvasuserid", "userid", "studentid", "sid", "studentnumber", "identifier"),
    *("participant", "groupid", "sender", "anonymousid", "anonid"),
)
_LOGIN = ("username", "login", "loginid", "sisloginid", "github", "githubusername", "githublogin")
_CONTACT = ("contact", "contactemail", "email", "emailaddress", "mail")
_LATE = ("late", "lateness", "latenesshms")
_TIME = ("submissiontime", "submissiontimestamp", "handedin")
_NOT_A_NAME = ("section", "sections", "course", "grade", "status", "notes", "comment", "comments", "role")

_MOODLE_STATUS = re.findall(
    r"\S+", "status statut estado estat stato stav stan tila durum állapot egoera статус 状态 ステータス 상태"
)
_MOODLE_GROUP = re.findall(
    r"\S+",
    "group gruppe groupe grupo gruppo groep grup grupa grupp taldea ryhmä skupina группа 小组 グループ",
)
_PARTICIPANT = re.compile(r"(\D+)\d+")
_GRADE = re.compile(r"-?\d+([.,]\d+)?")
_CLOCK = re.compile(r"\d ?[:h.時] ?\d\d")


@dataclass
class Columns:
    """Each is a column's index, or a list of them."""

    team: list[int]
    """Joined with a space, they name the entry. They are `person` if each student is a team."""
    person: list[int] = field(default_factory=list)
    members: list[int] = field(default_factory=list)
    """Each may list several people."""
    ids: list[int] = field(default_factory=list)
    """The numbers that a download's file names may have."""
    logins: list[int] = field(default_factory=list)
    names: list[int] = field(default_factory=list)
    """Whatever else a download may call the team."""
    id: int | None = None
    """The id that goes with a student's grade."""
    contact: int | None = None
    consent: int | None = None
    """Whether the team has accepted a contest's rules."""
    role: int | None = None
    late: int | None = None
    time: int | None = None
    grade: int | None = None
    """In Moodle's worksheet, where the maximum grade comes next."""
    site: Site = ""


def known_headings(cells: list[str]) -> int:
    """How many of these cells are headings that we know; 0 if none of them names the teams."""
    headings = list(map(squashed, cells))
    known = (*_GROUP, "name", *_PERSON, *_FIRST_NAME, *_LAST_NAME, *_ID)
    return sum(heading in known for heading in headings) if _by_headings(headings).team else 0


def columns_of(cells: list[str], body: list[list[str]]) -> Columns:
    """`cells` are the headings. Each row of `body` has as many."""
    if worksheet := moodle_columns(cells, body):
        return worksheet
    headings = list(map(squashed, cells))
    columns = _by_headings(headings)
    starts_so = headings[:2] == ["student", "id"] or headings[:3] == ["lastname", "firstname", "id"]
    is_exported = any(
        re.fullmatch(r"SIS .* ID|.*\(\d+\)|Current Score", cell, re.IGNORECASE) for cell in cells
    )
    if starts_so and is_exported and "section" in headings:
        columns.site = "canvas"
        columns.names = [column for column in columns.names if column < headings.index("section")]
    return columns


def _by_headings(headings: list[str]) -> Columns:
    def first(*names: str) -> int | None:
        return next((headings.index(name) for name in names if name in headings), None)

    def one(*names: str) -> list[int]:
        return [] if (column := first(*names)) is None else [column]

    def every(*names: str) -> list[int]:
        return [column for column, heading in enumerate(headings) if heading in names]

    both_names = one(*_FIRST_NAME) + one(*_LAST_NAME)
    person = one(*_PERSON) or (both_names if len(both_names) == 2 else one("name"))
    columns = Columns(one(*_GROUP, "name") or person, person, ids=every(*_ID))
    if "githubusername" in headings and (identifier := one("identifier", "rosteridentifier")):
        # The lecturer typed the identifier. The name is whatever the student's GitHub profile says.
        columns = Columns(one(*_GROUP) or identifier, identifier, site="classroom")
    columns.members = [
        column
        for column, heading in enumerate(headings)
        if re.fullmatch(r"(team|group)?(members?|students|student(?=\d))\d*", heading)
    ]
    columns.consent = first(*(each for each in headings if each.startswith(("accept", "rules", "consent"))))
    columns.logins, columns.contact = every(*_LOGIN), first(*_CONTACT)
    columns.id = next(iter(columns.ids), first("githubid", "username"))
    columns.role, columns.late, columns.time = first("role"), first(*_LATE), first(*_TIME)
    taken = {*columns.team, *columns.person, *every(*_NOT_A_NAME, *_LATE, *_TIME)}
    columns.names = [column for column in range(len(headings)) if column not in taken]
    return columns


def moodle_columns(cells: list[str], body: list[list[str]]) -> Columns | None:
    """Moodle translates its worksheet's headings, so this goes by the layout, which is always

    Participant 12, [full name, address and other details], status, [group], grade, maximum grade, ...
    """
    headings, table = list(map(squashed, cells)), list(zip(*body, strict=True))
    prefixes = {match and match[1] for match in map(_PARTICIPANT.fullmatch, table[0])} if table else {None}
    if len(prefixes) > 1 or None in prefixes or (grade := _grade_column(headings, table)) is None:
        return None
    before = range(1, grade)
    address = next((column for column in before if any("@" in cell for cell in table[column])), None)
    status, group = (
        next((column for column in before if headings[column] in map(squashed, words)), None)
        for words in (_MOODLE_STATUS, _MOODLE_GROUP)
    )
    if status is None:
        status = group - 1 if group else address + 1 if address and grade == address + 3 else grade - 1
    if group is None and grade == status + 2 and headings[grade - 1] != "marker":
        is_date = any(map(_CLOCK.search, table[grade - 1]))
        group = grade - 1 if all(table[grade - 1]) and not is_date else None
    times = (
        column
        for column in range(grade + 2, len(table))
        if all(cell == "-" or _CLOCK.search(cell) for cell in table[column])
    )
    person = [1] if status > 1 else [0]  # anonymous submissions have no names
    return Columns(
        team=[group] if group else person,
        person=person,
        ids=[0],
        names=list(range(2, status)),
        id=0,
        contact=address,
        late=status,
        time=next(times, None),
        grade=grade,
        site="moodle",
    )


def _grade_column(headings: list[str], table: list[tuple[str, ...]]) -> int | None:
    """The one before the maximum, which is one number for all and is followed by `Yes` or `No`."""
    if headings[0] == "identifier" and "grade" in headings and {"maximumgrade", "scale"} & set(headings):
        return headings.index("grade")
    for column in range(len(table) - 4, 1, -1):
        grades, maxima, changeable = table[column : column + 3]
        if (
            len(set(maxima)) == 1
            and _GRADE.fullmatch(maxima[0])
            and all(not cell or _GRADE.fullmatch(cell) for cell in grades)
            and all(cell and not re.search(r"\d", cell) for cell in changeable)
        ):
            return column
    return None


def says_late(cell: str, site: Site) -> bool | None:
    """Moodle adds a length of time to a late hand-in's status, in any language. An extension adds a date."""
    if not cell:
        return None
    if site == "moodle":
        parts = (part for part in cell.split(" - ") if not re.search(r"\d{4}|\d:\d\d|early|overdue", part))
        return any(re.search(r"\d|\blate\b", part) for part in parts)
    return says_yes(cell) or bool(re.search("[1-9]|^late$", cell, re.IGNORECASE))


def says_yes(cell: str) -> bool:
    return squashed(cell) in ("yes", "y", "x", "true", "1")
