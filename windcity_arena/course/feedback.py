"""A course's feedback: a folder for each team, and zip files named as Canvas and Moodle take them back."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from windcity_arena.audit import TournamentFolder, zipped
from windcity_arena.base import MB, Warn, decode, locked, quote, read_bytes, write_whole
from windcity_arena.course.course import Course
from windcity_arena.course.grades import Grade, all_grades
from windcity_arena.course.roster import Roster, id_number
from windcity_arena.course.senders import moodle_reply_prefix
from windcity_arena.entries import file_stem
from windcity_arena.report import Feedback, tournament_feedback, write_feedback
from windcity_arena.results import OUTPUT
from windcity_arena.tournament import Progress, note_shown

_ZIP = "feedback.zip"


class Written(NamedTuple):
    folders: dict[str, Path]
    """By team."""
    upload: Path | None
    """All the zip files that the course site takes back, in one."""
    by_hand: list[Path]
    """The zip files that it does not take."""


def write_class_feedback(course: Course, out: Path, warn: Warn, progress: Progress | None = None) -> Written:
    for run in course.runs:
        TournamentFolder(run.results.folder, warn).refuse_own_place(out, "Give another --out.")
        if not (run.results.folder / OUTPUT).is_dir():
            warn(
                f"{run.results.folder} has no {OUTPUT}/, so the feedback has no times, tracebacks or output."
            )
    by_team: dict[str, list[Grade]] = {}
    for grade in all_grades(course, warn):
        by_team.setdefault(grade.team.name, []).append(grade)
    played = {
        (run.results.folder, each.name): each
        for run in course.runs
        for each in tournament_feedback(run.results)
    }
    teams = {}
    for name, grades in by_team.items():
        team = grades[0].team
        if team.is_waiting:
            warn(f"No run has marked the current entry of {quote(name)}. Run the config again.")
        if team.results:
            teams[name] = _told(played[team.results.folder, team.played_as], grades[0], course)
        elif not team.is_waiting:
            standing = "Refused" if team.status == "refused" else "Nothing was handed in"
            teams[name] = _told(Feedback(course.runs[0].results.name, name, standing), grades[0], course)
    shown = {grades[0].team.results.folder for grades in by_team.values() if grades[0].team.results}

    def written(done: int, total: int) -> None:
        while shown:  # as soon as the first team's folder shows the deals
            note_shown(shown.pop())
        if progress:
            progress(done, total)

    folders = write_feedback(out, list(teams.values()), written)
    replies: list[Path] = []
    by_hand: list[Path] = []
    with locked(out):
        for name, feedback in teams.items():
            prefixes, grades = _reply_prefixes(by_team[name], course.roster), by_team[name]
            # Nothing says which members the site will pass a team's zip on to, so each also gets their own.
            own = [out / f"{_stem(each)}-{_ZIP}" for each in grades if len(grades) > 1 or not prefixes]
            data = b"".join(zipped(_files(folders[feedback.name])))
            for path in [*own, *(out / (prefix + _ZIP) for prefix in prefixes)]:
                write_whole(path, data, mode=0o600)
            replies += [out / (prefix + _ZIP) for prefix in prefixes]
            by_hand += [] if prefixes else own
        upload = None
        if replies:
            site = "moodle" if "_assignsubmission_" in replies[0].name else "canvas"
            upload = out / f"upload-to-{site}.zip"
            write_whole(upload, zipped((path.name, path) for path in replies), mode=0o600)
    return Written(folders, upload, by_hand)


def _told(feedback: Feedback, grade: Grade, course: Course) -> Feedback:
    """Adds what only the course knows. What `screen` found is no part of it."""
    team = grade.team
    if team.struck:  # the ruling may be in another run than these games
        feedback.standing, feedback.figures = "Disqualified", {}
        feedback.remarks = [f"The organiser's reason: {team.struck}"]
    if team.is_waiting:
        feedback.remarks.append("These games are of an earlier entry. The latest has not been marked yet.")
    elif course.grading:
        feedback.grade = grade.grade
        feedback.figures = {"Grade": f"{grade.grade:g} of {course.grading.top:g}"} | feedback.figures
    if grade.late:
        penalty = course.grading.late_penalty if course.grading and team.mark else 0
        feedback.remarks.append("It was handed in late" + (f", which costs {penalty:g}." if penalty else "."))
    if team.report:
        feedback.report = decode(read_bytes(team.report, 16 * MB), str(team.report))
        if team.results:
            feedback.remarks.append("The latest hand-in was refused, so these games are of another entry.")
    return feedback


def _reply_prefixes(grades: list[Grade], roster: Roster | None) -> list[str]:
    """Moodle also takes feedback for a student who handed in nothing, unless its ids are those of groups."""
    columns = roster and roster.sheet.columns
    if grades[0].team.record.reply_prefixes or not (
        columns and columns.site == "moodle" and columns.team == columns.person
    ):
        return list(grades[0].team.record.reply_prefixes)
    students = (each.student for each in grades if each.is_listed and not each.team.record.senders)
    return [moodle_reply_prefix(student.name, id_number(student.id)) for student in students]


def _stem(grade: Grade) -> str:
    """With the id or else the team, to keep namesakes apart."""
    student = grade.student
    detail = student.id or (grade.team.name if student.name != grade.team.name else "")
    return file_stem(f"{student.name} {detail}".strip())


def _files(folder: Path) -> Iterator[tuple[str, Path]]:
    for path in sorted(filter(Path.is_file, folder.rglob("*"))):
        yield f"feedback/{path.relative_to(folder).as_posix()}", path
