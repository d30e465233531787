"""Reads a roster's CSV file: a list that somebody typed, or what a course site exports."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise
from pathlib import Path

from windcity_arena.base import InputError, quote, read_bytes, suggest
from windcity_arena.course.columns import (
    Columns,
    columns_of,
    known_headings,
    moodle_columns,
    says_late,
    says_yes,
)
from windcity_arena.course.roster import Roster, Sheet, Student, id_number
from windcity_arena.course.spreadsheet import Row, cells_of, rows, separator_of, squashed, table_text
from windcity_arena.entries import ARCHIVE_SUFFIX, LONE_SUFFIXES, same_name_key, team_name, without_suffix

MAX_BYTES = 4 * 2**20
_MAX_TITLE_ROWS = 20
_NOT_A_STUDENT = ("pointspossible", "total")
_STAFF = ("instructor", "ta", "teacher", "teachingassistant", "reader", "grader", "observer")


def read_roster(path: Path, team_column: str | None = None) -> Roster:
    return parse_roster(read_bytes(path, MAX_BYTES, pipes=True), str(path), team_column)


def parse_roster(data: bytes, source: str, team_column: str | None = None) -> Roster:
    """A table with a heading `team` or `name`, a course site's export, or a bare list of teams.

    `team_column` is the heading of the column that is to name the teams, in place of the usual one.
    """
    if len(data) > MAX_BYTES:
        raise InputError(
            f"{source}: the file is over the limit of {MAX_BYTES // 2**20} MB. Is it the right one?"
        )
    warnings: list[str] = []
    sheet = _sheet(data, table_text(data, source, warnings.append), source)
    if team_column:
        _choose_team_column(sheet, team_column)
    roster, columns = Roster(sheet, warnings), sheet.columns
    listed = list(_teams_by_row(sheet, roster))
    is_personal = columns.team == columns.person and squashed(sheet.headings[columns.team[0]]) != "name"
    first_ids: dict[str, set[str]] = defaultdict(set)
    for team, (_, cells) in listed:
        first_ids[same_name_key(team)].update(_ids(cells, columns)[:1])
    for team, (line, cells) in listed:
        person, ids = _joined(cells, columns.person), _ids(cells, columns)
        if is_personal and ids and len(first_ids[same_name_key(team)]) > 1:
            team = f"{team} ({ids[0]})"
        names = [name for column in columns.names for name in _names_in(cells[column])]
        addresses = [cell for cell in cells if re.fullmatch(r"[^@ ]+@[^@ ]+", cell)]
        row = Student(
            name=person,
            team=team,
            id=_cell(cells, columns.id),
            email=_cell(cells, columns.contact),
            late=says_late(_cell(cells, columns.late), columns.site),
            handed_in=_cell(cells, columns.time).strip("-"),
            accepted_rules=says_yes(_cell(cells, columns.consent)),
            line=line,
        )
        members = [name for column in columns.members for name in _members_in(cells[column])]
        students = [row] if person or not members else []
        students += [replace(row, name=name, id="") for name in members if name != person]
        logins = [*addresses, *(cells[column] for column in columns.logins)]
        roster.add(students, filter(None, [*names, person]), ids, filter(None, logins))
    if not roster.teams:
        raise InputError(f"{source}: it lists no team. Put one on each line, under the heading `team`.")
    return roster


def _choose_team_column(sheet: Sheet, heading: str) -> None:
    headings = list(map(squashed, sheet.headings))
    if squashed(heading) in headings:
        sheet.columns.team = [headings.index(squashed(heading))]
    elif heading != Roster(sheet, []).team_column:  # which may be two columns
        raise InputError(
            f"{sheet.source}: no column is headed {quote(heading)}. {suggest(heading, sheet.headings)}"
        )


def _teams_by_row(sheet: Sheet, roster: Roster) -> Iterator[tuple[str, Row]]:
    """Passes over the rows that are no student's."""
    columns = sheet.columns
    is_canvas = columns.site == "canvas" or (columns.person and "sisloginid" in map(squashed, sheet.headings))
    for line, cells in sheet.rows:
        typed, person = _joined(cells, columns.team), _joined(cells, columns.person)
        is_a_total = squashed(cells[0]) in _NOT_A_STUDENT or squashed(person) in _NOT_A_STUDENT
        if is_a_total or squashed(_cell(cells, columns.role)) in _STAFF:
            continue
        if is_canvas and (not person or _is_test_student(sheet, cells)):
            roster.test_students.update(_ids(cells, columns))  # the row without a name is for settings
            continue
        if not typed:
            roster.warnings.append(f"{sheet.source}, line {line}: it names no team, and is passed over.")
            if person:
                roster.students.append(Student(person, "", _cell(cells, columns.id), line=line))
            continue
        try:
            yield team_name(typed, "Give the team another name."), (line, cells)
        except InputError as error:
            raise InputError(f"{sheet.source}, line {line}: {error}") from None


def _is_test_student(sheet: Sheet, cells: list[str]) -> bool:
    """The account behind Canvas's Student View. It has no SIS id, and its login is a hash."""
    by_heading = dict(zip(map(squashed, sheet.headings), cells, strict=True))
    is_named_so = squashed(_joined(cells, sheet.columns.person)) in ("studenttest", "teststudent")
    has_hash = re.fullmatch("[0-9a-f]{40}", by_heading.get("sisloginid", ""))
    return not by_heading.get("sisuserid") and bool(is_named_so or has_hash)


def _sheet(data: bytes, text: str, source: str) -> Sheet:
    """Finds the headings, above which there may be titles."""
    filled = ((number, line) for number, line in enumerate(text.split("\n"), 1) if squashed(line[:1000]))
    top = list(islice(filled, _MAX_TITLE_ROWS))
    start, heading = max(top, key=lambda pair: known_headings(cells_of(pair[1])), default=(0, ""))
    is_known = known_headings(cells_of(heading)) > 0
    if not is_known and (worksheet := _worksheet_heading(top)):
        (start, heading), is_known = worksheet, True
    separator = separator_of(heading) if is_known else None
    if separator:
        (_, headings), *body = (row for row in rows(text, separator, source) if row[0] >= start)
    else:  # there is one column, so a comma is part of a name
        body = [(line, [cells[0].rstrip(",;|")]) for line, cells in rows(text, None, source)]
        body = [(line, cells) for line, cells in body if cells[0] and not cells[0].startswith("# ")]
        if not is_known:
            _refuse_several_columns(text, separator_of("".join(line for _, line in top)), len(body), source)
        headings, start = ([heading.strip()], start) if is_known else (["team"], 0)
    repeated = list(map(squashed, headings))
    body = [(line, _fitted(cells, headings, source, line)) for line, cells in body if line > start]
    body = [row for row in body if squashed(row[1][0]) != repeated[0] or [*map(squashed, row[1])] != repeated]
    columns = columns_of(headings, [cells for _, cells in body if squashed(cells[0]) not in _NOT_A_STUDENT])
    if not columns.team:
        raise InputError(f"{source}: it is not laid out as Moodle's grading worksheet is. Download it again.")
    return Sheet(source, data, text, separator, start, headings, body, columns)


def _worksheet_heading(top: list[tuple[int, str]]) -> tuple[int, str] | None:
    """The line above the first that looks like a row of Moodle's worksheet, in whatever language."""
    for above, (_, line) in pairwise(top):
        headings = cells_of(above[1])
        cells = (cells_of(line) + [""] * len(headings))[: len(headings)]
        if moodle_columns(headings, [[cell.strip() for cell in cells]]):
            return above
    return None


def _refuse_several_columns(text: str, separator: str | None, lines: int, source: str) -> None:
    if 2 * sum(sum(map(bool, cells)) > 1 for _, cells in rows(text, separator, source)) > lines:
        raise InputError(
            f"{source}: no column is headed `team` or `name`. Add a first line such as `student,team`."
        )


def _fitted(cells: list[str], headings: list[str], source: str, line: int) -> list[str]:
    if any(cells[len(headings) :]):
        raise InputError(
            f"{source}, line {line}: it has more cells than the headings. Put a name with a comma in "
            "quotation marks."
        )
    return (cells + [""] * len(headings))[: len(headings)]


def _cell(cells: list[str], column: int | None) -> str:
    return "" if column is None else cells[column]


def _joined(cells: list[str], columns: list[int]) -> str:
    return " ".join(cells[column] for column in columns).strip()


def _ids(cells: list[str], columns: Columns) -> list[str]:
    return list(filter(None, (id_number(cells[column]) for column in columns.ids)))


def _names_in(cell: str) -> list[str]:
    """A cell may hold a file's name, an address, or several members."""
    names = [cell, *(part.strip() for part in re.split(r"[;,&/]| and ", cell) if " " in part.strip())]
    if ARCHIVE_SUFFIX.search(cell) or cell.lower().endswith(LONE_SUFFIXES):
        names.append(without_suffix(cell))
    return [name for name in [*names, *re.findall(r"^([^@ ]+)@", cell)] if name]


def _members_in(cell: str) -> list[str]:
    """Commas part the members only if nothing else does, and `Doe, Jane` is one."""
    parts = re.split(r"[;&/]| and ", cell)
    if len(parts) == 1 and not re.fullmatch(r"[^, ]+, ?[^, ]+", cell):
        parts = cell.split(",")
    return [part.strip() for part in parts if part.strip()]
