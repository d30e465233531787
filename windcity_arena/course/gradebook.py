"""Writes grades as CSV: into Canvas's gradebook or Moodle's grading worksheet, or else as a plain table."""

import codecs
import csv
import io
import re
from collections.abc import Sequence

from windcity_arena.base import InputError, Warn, count, name_list, quote
from windcity_arena.course.course import Course
from windcity_arena.course.grades import Grade
from windcity_arena.course.grading import Grading
from windcity_arena.course.roster import Sheet
from windcity_arena.course.spreadsheet import squashed, typed_rows
from windcity_arena.results import csv_rows

_ASSIGNMENT = re.compile(r"(.*?) ?\(\d+\)")
"""Canvas heads an assignment's column with its title and its id."""


def grade_file(course: Course, grades: Sequence[Grade], warn: Warn) -> tuple[bytes, str]:
    """The file, and words for what it is.

    A gradebook is filled in only if it was given now. An old copy would undo later grades when imported.
    """
    sheet, grading = course.given_roster and course.given_roster.sheet, course.grading or Grading()
    if sheet and sheet.columns.site == "canvas":
        column = _canvas_column(sheet, grading, course.runs[0].results.name)
        points = next(
            (cells[column] for _, cells in sheet.rows if squashed(cells[0]) == "pointspossible"), ""
        )
        if _number(points) not in (None, grading.top):
            warn(f"{sheet.headings[column]} has {points} points, but the scale ends at {grading.top:g}.")
        what = f"Canvas's gradebook, with {quote(sheet.headings[column])} filled in"
    elif sheet and sheet.columns.grade is not None:
        column, what = sheet.columns.grade, "Moodle's grading worksheet, filled in"
        points = _moodle_maximum(sheet, column, grades, grading, warn)
    else:
        return _plain(course.roster.sheet if course.roster else None, grades), "a plain table"
    return _filled(sheet, column, "," if "," in points else ".", grades, warn), what


def _canvas_column(sheet: Sheet, grading: Grading, name: str) -> int:
    """`name` is the config's, which stands in for `grading.column`."""
    read_only = next((cells for _, cells in sheet.rows if squashed(cells[0]) == "pointspossible"), None)
    first = list(map(squashed, sheet.headings)).index("section") + 1
    headings = {
        column: heading.casefold()
        for column, heading in enumerate(sheet.headings)
        if column >= first and not (read_only and squashed(read_only[column]) == "readonly")
    }
    titles = {
        column: match[1] for column, heading in headings.items() if (match := _ASSIGNMENT.fullmatch(heading))
    }
    start = " ".join((grading.column.text() if grading.column else name).casefold().split())
    # `Assignment 3` does not mean `Assignment 30`.
    begins = re.compile(re.escape(start) + (r"(?!\d)" if start[-1:].isdigit() else ""))
    found = [column for column, title in titles.items() if title == start]
    found = found or [column for column, heading in headings.items() if begins.match(heading)]
    if not found and not grading.column:
        found = list(titles)
    if len(found) == 1:
        return found[0]
    choices = name_list(sheet.headings[column] for column in (found or titles or headings)) or "none"
    if not grading.column:
        raise InputError(
            f"{sheet.source}: say which column to fill, with `column` under `grading`. It has: {choices}."
        )
    problem = "several columns that start" if found else "no column that starts"
    raise grading.column.error(f"{sheet.source} has {problem} so. Choose from: {choices}.")


def _moodle_maximum(sheet: Sheet, column: int, grades: Sequence[Grade], grading: Grading, warn: Warn) -> str:
    """Moodle passes over a grade that is above the maximum, and says nothing."""
    typed = "".join(sheet.rows[0][1][column + 1 : column + 2])
    if (maximum := _number(typed)) is None:
        raise InputError(
            f"{sheet.source}: it has no maximum grade. In Moodle, grade this assignment by points."
        )
    problem = f"the maximum grade is {typed}, but the scale ends at {grading.top:g}"
    if any(each.grade > maximum for each in grades):
        raise InputError(f"{sheet.source}: {problem}. Set `scale` under `grading` in the config.")
    if grading.top != maximum:
        warn(f"In {sheet.source} {problem}.")
    return typed


def _number(cell: str) -> float | None:
    digits = re.fullmatch(r"(\d[\d,. ]*?)(?:[.,](\d\d?|\d{4,}))?", cell)
    return float(f"{re.sub(r'[,. ]', '', digits[1])}.{digits[2] or 0}") if digits else None


def _filled(sheet: Sheet, column: int, decimal: str, grades: Sequence[Grade], warn: Warn) -> bytes:
    """Every other cell stays as it is. A title above the headings goes, since neither site reads past one."""
    assert sheet.separator is not None
    typed, by_line = typed_rows(sheet.text, sheet.separator), {each.student.line: each for each in grades}
    rows, changed = [], []
    for line, cleaned in [(sheet.heading_line, sheet.headings), *sheet.rows]:
        # The cells as typed are kept, unless a space before a quotation mark has made them split wrongly.
        is_sound = len(typed.get(line, ())) == len(cleaned) and not any(
            re.match(' +"', cell) for cell in typed[line]
        )
        rows.append(cells := list(typed[line] if is_sound else cleaned))
        if (each := by_line.get(line)) is None:
            continue
        old, name = cleaned[column], each.student.name
        if old.casefold() == "ex" or (
            _number(old) != 0 and old and each.team.status in ("missing", "refused")
        ):
            warn(f"{quote(name)} keeps the {old} that {sheet.source} has.")
            continue
        cells[column] = f"{each.grade:.2f}".replace(".", decimal)
        changed += [name] if old and _number(old) != each.grade else []
    if changed:
        warn(f"This changes the grade of {count(len(changed), 'student')}: {name_list(changed[:20])}.")
    separator = "," if sheet.columns.site == "canvas" and sheet.separator != ";" else sheet.separator
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\r\n" if b"\r" in sheet.data else "\n").writerows(
        rows
    )
    return codecs.BOM_UTF8 * sheet.data.startswith(codecs.BOM_UTF8) + text.getvalue().encode()


def _plain(sheet: Sheet | None, grades: Sequence[Grade]) -> bytes:
    """The roster's columns, and then ours.

    Where the roster already uses one of our headings, ours gets a prefix.
    """
    headings: list[str] = []
    for heading in sheet.headings if sheet else ():
        headings.append(
            heading + " " * sum(each.rstrip() == heading for each in headings)
        )  # keeps repeats apart
    listed = dict(sheet.rows) if sheet else {}
    ours = [
        each.row() | {"late": "yes" if each.late else "no", "flags": " ".join(each.team.flags)}
        for each in grades
    ]
    rows: list[dict[str, object]] = [
        dict(zip(headings, listed.get(each.student.line, [""] * len(headings)), strict=True))
        for each in grades
    ]
    for key in ours[0] if ours else ():
        heading = next((each for each in headings if squashed(each) == squashed(key)), key)
        is_taken = any(
            row.get(heading) not in (None, "", own[key]) for row, own in zip(rows, ours, strict=True)
        )
        for row, own in zip(rows, ours, strict=True):
            row[f"windcity_{key}" if is_taken else heading] = own[key]
    data = b"".join(csv_rows(rows))
    return data if data.isascii() else codecs.BOM_UTF8 + data
