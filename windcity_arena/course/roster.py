"""A course's roster: a CSV file that lists the teams, and says whose hand-in is whose."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from windcity_arena.base import InputError, quote, read_bytes
from windcity_arena.course.senders import Sender
from windcity_arena.course.spreadsheet import Row, cells_of, rows, separator_of, table_text
from windcity_arena.entries import ARCHIVE_SUFFIX, LONE_SUFFIXES, same_name_key, team_name, without_suffix

MAX_BYTES = 4 * 2**20
_MAX_TITLE_ROWS = 20

# Headings, without case, spaces or punctuation. The first of `_TEAM` that is there names the entries.
_PERSON = ("fullname", "studentname", "student")
_TEAM = (
    *("team", "teamname", "teams", "botname", "entryname", "displayname", "nickname", "alias"),
    *("group", "groupname", "groups", "bot", "entry", "name", *_PERSON),
)
_FIRST_NAME = ("firstname", "givenname", "first", "forename")
_LAST_NAME = ("lastname", "surname", "familyname", "last")
_ID = (
    "id",
    "canvasid",
    "canvasuserid",
    "userid",
    "studentid",
    "identifier",
    "participant",
    "groupid",
    "sender",
)
_NOT_A_NAME = ("section", "sections", "course", "grade", "status", "notes", "comment", "comments")
_NOT_A_STUDENT = ("pointspossible", "total")


class Roster:
    def __init__(self) -> None:
        self.teams: list[str] = []
        """Each once, in the order of the file."""
        self.warnings: list[str] = []
        self._by_key: dict[str, str] = {}
        self._teams_by: dict[tuple[str, str], set[str]] = defaultdict(set)

    def add(self, team: str, names: Iterable[str], ids: Iterable[str]) -> None:
        """`names` and `ids` are what a download may call the team, or one of its members."""
        if same_name_key(team) not in self._by_key:
            self._by_key[same_name_key(team)] = team
            self.teams.append(team)
        team = self._by_key[same_name_key(team)]
        for role, name in [("team", team), *(("member", name) for name in names)]:
            self._teams_by[role, same_name_key(name)].add(team)
            for spelling in _spellings(name):
                self._teams_by[f"{role}, loosely", spelling].add(team)
        for number in ids:
            self._teams_by["id", number].add(team)

    def team_of(self, sender: Sender, namesakes: Iterable[Sender] = ()) -> str | None:
        """By name or, failing that, by id. The id also decides between two students of one name.

        The roster's ids may be another system's, so a name is enough, unless the id is another team's.
        """
        by_name, by_id = self._teams_named(sender.name), self._teams_with_id(sender)
        if any(by_name & self._teams_with_id(other) for other in namesakes):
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

    def _teams_with_id(self, sender: Sender) -> set[str]:
        return self._teams_by.get(("id", sender.id.lstrip("0")), set())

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
        keys += [(f"{role}, loosely", _squashed(name)) for role in roles]
        return next(filter(None, map(self._teams_by.get, keys)), set())


def read_roster(path: Path) -> Roster:
    return parse_roster(read_bytes(path, MAX_BYTES, pipes=True), str(path))


def parse_roster(data: bytes, source: str) -> Roster:
    """A table with a heading `team` or `name`, or a bare list of teams, one on each line."""
    if len(data) > MAX_BYTES:
        raise InputError(
            f"{source}: the file is over the limit of {MAX_BYTES // 2**20} MB. Is it the right one?"
        )
    roster = Roster()
    headings, body = _table(table_text(data, source, roster.warnings.append), source)
    team_columns = _team_columns(headings)
    id_columns = [column for column, heading in enumerate(headings) if heading in _ID]
    person_columns = _person_columns(headings)
    listed: list[tuple[str, list[str], list[str]]] = []
    for line, cells in body:
        if any(cells[len(headings) :]):
            raise InputError(
                f"{source}, line {line}: it has more cells than the headings. Put a name with a comma in "
                "quotation marks."
            )
        cells += [""] * (len(headings) - len(cells))
        is_heading = [_squashed(cell) for cell in cells[: len(headings)]] == headings
        if is_heading or _squashed(cells[0]) in _NOT_A_STUDENT:
            continue
        typed = " ".join(cells[column] for column in team_columns).strip()
        if not typed:
            roster.warnings.append(f"{source}, line {line}: it names no team, and is passed over.")
            continue
        try:
            team = team_name(typed, "Give the team another name.")
        except InputError as error:
            raise InputError(f"{source}, line {line}: {error}") from None
        names = [
            name
            for column, (heading, cell) in enumerate(zip(headings, cells, strict=False))
            if column not in team_columns + person_columns and heading not in _NOT_A_NAME
            for name in _names_in(cell)
        ]
        names += [" ".join(cells[column] for column in person_columns)] if person_columns else []
        listed.append((team, names, list(filter(None, (_number(cells[column]) for column in id_columns)))))
    names_persons = team_columns == person_columns or headings[team_columns[0]] in _PERSON
    first_ids: dict[str, set[str]] = defaultdict(set)
    for team, _, ids in listed:
        first_ids[same_name_key(team)].update(ids[:1])
    for team, names, ids in listed:
        if names_persons and ids and len(first_ids[same_name_key(team)]) > 1:
            team, names = f"{team} ({ids[0]})", [team, *names]
        roster.add(team, names, ids)
    if not roster.teams:
        raise InputError(f"{source}: it lists no team. Put one on each line, under the heading `team`.")
    return roster


def _table(text: str, source: str) -> tuple[list[str], list[Row]]:
    """The headings and the rows below them. Titles may stand above the headings."""
    filled = ((number, line) for number, line in enumerate(text.split("\n"), 1) if _squashed(line[:1000]))
    top = list(islice(filled, _MAX_TITLE_ROWS))
    start, heading = max(top, key=lambda pair: _known_headings(pair[1]), default=(0, ""))
    separator = separator_of(heading)
    if _known_headings(heading) and separator:
        (_, cells), *body = (row for row in rows(text, separator, source) if row[0] >= start)
        return [_squashed(cell) for cell in cells], body
    # There is one column, so a comma is part of a name.
    lines = [(line, [cells[0].rstrip(",;|")]) for line, cells in rows(text, None, source)]
    lines = [(line, cells) for line, cells in lines if cells[0] and not cells[0].startswith("# ")]
    if _known_headings(heading):
        return [_squashed(heading)], [row for row in lines if row[0] > start]
    separator = separator_of("".join(line for _, line in top))
    if 2 * sum(sum(map(bool, cells)) > 1 for _, cells in rows(text, separator, source)) > len(lines):
        raise InputError(
            f"{source}: no column is headed `team` or `name`. Add a first line such as `student,team`."
        )
    return ["team"], lines


def _known_headings(line: str) -> int:
    """How many of the line's cells are headings that we know; 0 if none of them names the teams."""
    headings = [_squashed(cell) for cell in cells_of(line)]
    known = (*_TEAM, *_FIRST_NAME, *_LAST_NAME, *_ID)
    return sum(heading in known for heading in headings) if _team_columns(headings) else 0


def _team_columns(headings: list[str]) -> list[int]:
    return next(([headings.index(name)] for name in _TEAM if name in headings), _person_columns(headings))


def _person_columns(headings: list[str]) -> list[int]:
    """Those of the first name and the surname, if it has both."""
    columns = [
        [headings.index(name) for name in names if name in headings] for names in (_FIRST_NAME, _LAST_NAME)
    ]
    return [found[0] for found in columns] if all(columns) else []


def _names_in(cell: str) -> list[str]:
    """A cell may hold a file's name, an address, or several members."""
    names = [cell, *(part.strip() for part in re.split(r"[;,&/]| and ", cell) if " " in part.strip())]
    if ARCHIVE_SUFFIX.search(cell) or cell.lower().endswith(LONE_SUFFIXES):
        names.append(without_suffix(cell))
    return [name for name in [*names, *re.findall(r"^([^@ ]+)@", cell)] if name]


def _number(cell: str) -> str:
    """`123`, for `Participant 123`, `0123`, and the `123.0` or `1,234` of a spreadsheet."""
    digits = re.fullmatch(r"\D{0,30}?(\d[\d,. ']*?)([.,]00?)?", cell)
    return re.sub(r"\D", "", digits[1]).lstrip("0") if digits else ""


def _squashed(name: str) -> str:
    """Without case, accents, spaces and punctuation, as Canvas writes a name in a file's."""
    letters = unicodedata.normalize("NFKD", name).casefold()
    return "".join(
        c for c in letters if unicodedata.category(c)[0] in "LNM" and not "\u0300" <= c <= "\u036f"
    )


def _spellings(name: str) -> set[str]:
    """With any of its words first, as in `doejane` for Jane Doe; also with accented letters dropped."""
    words = name.replace(",", " ").split()[:8]
    orders = ["".join(words[start:] + words[:start]) for start in range(len(words))]
    in_ascii = [order.encode("ascii", "ignore").decode() for order in orders]
    spellings = {_squashed(order) for order in orders}
    return (spellings | {_squashed(order) for order in in_ascii if len(order) * 2 > len(orders[0])}) - {""}
