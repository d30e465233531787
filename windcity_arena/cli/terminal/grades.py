"""A course's grades in the terminal, with their spread."""

from collections import Counter
from statistics import fmean, median

from windcity_arena.base import count
from windcity_arena.cli.terminal.output import say, show_table
from windcity_arena.course import Course, Grade, Grading

_BARS = 10
_LONGEST_BAR = 40


def show_grades(course: Course, grades: list[Grade]) -> None:
    grading = course.grading or Grading()
    titles = ["Student", "Id", "Team", "Status", "Mark (95% interval)", "Grade"]
    rows = [
        [
            each.student.name or each.student.team,
            each.student.id,
            each.team.name,
            each.team.status + ", late" * each.late,
            str(each.team.mark or ""),
            f"{each.grade:.2f}",
        ]
        for each in grades
    ]
    shown = [0, 1, *[2] * any(row[0] != row[2] for row in rows), 3, 4, 5]
    show_table([titles[n] for n in shown], ([row[n] for n in shown] for row in rows), left=titles[:4])
    totals = Counter(each.team.status for each in grades)
    statuses = (
        f"{totals[each]:,} {each}" for each in ("marked", "refused", "struck", "missing") if totals[each]
    )
    say(f"\n{count(len(grades), 'student')}: {', '.join(statuses)}.")
    scale = ", ".join(f"{mark:g}: {grade:g}" for mark, grade in grading.scale)
    source = f"from {course.config}" if course.grading else "by default; set `grading` in the config"
    say(f"The scale is {{{scale}}} and the late penalty {grading.late_penalty:g}, {source}.")
    if marked := [each.grade for each in grades if each.team.mark]:
        _show_spread(marked, grading.top)
    flagged = {each.team.name: each.team.flags for each in grades if each.team.flags}
    if flagged:
        say("\nLook at these before you hand out the grades. `windcity screen` has the evidence.", bold=True)
    for team, flags in flagged.items():
        say(f"  {team}: {' '.join(flags)}", fg="yellow")


def _show_spread(grades: list[float], top: float) -> None:
    say(
        f"\nSpread of those marked: lowest {min(grades):g}, median {median(grades):.2f}, "
        f"mean {fmean(grades):.2f}, highest {max(grades):g}",
        bold=True,
    )
    step = top / _BARS or 1
    counts = Counter(min(int(grade / step), _BARS - 1) for grade in grades)
    width = min(1, _LONGEST_BAR / max(counts.values()))
    for bar in reversed(range(_BARS)):
        marks = "#" * round(counts[bar] * width)
        say(f"  {bar * step:6.4g} to {(bar + 1) * step:<6.4g} {counts[bar]:4,} {marks}".rstrip())
