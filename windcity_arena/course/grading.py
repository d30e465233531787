"""A config's `grading`: how a mark becomes a grade."""

import re
from dataclasses import dataclass

import numpy as np

from windcity_arena.base import Node, quote

_MAX_GRADE = 1_000_000


@dataclass(frozen=True)
class Grading:
    scale: tuple[tuple[float, float], ...] = ((0, 0), (1, 100))
    """Marks and their grades, in order."""
    late_penalty: float = 0
    column: Node | None = None
    """The start of the heading of the gradebook's column."""

    @property
    def top(self) -> float:
        return self.scale[-1][1]

    def grade(self, mark: float, late: bool) -> float:
        """The scale has straight lines between its points, and is level beyond its ends."""
        marks, grades = zip(*self.scale, strict=True)
        return round(max(0.0, float(np.interp(mark, marks, grades)) - self.late_penalty * late), 2)


def read_grading(node: Node) -> Grading:
    keys = node.fields(optional=["scale", "late_penalty", "column"])
    if "column" in keys:
        keys["column"].text()
    return Grading(
        _scale(keys["scale"]) if "scale" in keys else Grading.scale,
        _number(keys["late_penalty"], "a penalty in points of the grade") if "late_penalty" in keys else 0,
        keys.get("column"),
    )


def _scale(node: Node) -> tuple[tuple[float, float], ...]:
    points: dict[float, float] = {}
    for typed, grade in node.entries():
        if grade.is_blank:
            raise grade.error("this mark has no grade. Write `0.5: 12`, with a decimal point and a space.")
        mark = _number(Node(typed, grade.source, grade.line, node.path), "a mark", most=1)
        if mark in points:
            raise grade.error(f"the mark {mark:g} is repeated. Keep one.")
        points[mark] = _number(grade, "a grade")
    scale = tuple(sorted(points.items()))
    if len(scale) < 2:
        raise node.error("a scale needs two marks or more, each with its grade, as in `{0.2: 0, 0.8: 20}`.")
    if [grade for _, grade in scale] != sorted(points.values()):
        raise node.error("a higher mark has a lower grade. Write `mark: grade`, as in `{0.2: 0, 0.8: 20}`.")
    return scale


def _number(node: Node, what: str, most: float = _MAX_GRADE) -> float:
    """With a decimal point, or a decimal comma where that cannot part thousands."""
    typed = node.text().strip()
    if re.fullmatch(r"\d{1,9}(\.\d*|,\d\d?)?|\.\d+|0,\d+", typed) and float(typed.replace(",", ".")) <= most:
        return float(typed.replace(",", "."))
    raise node.error(f"expected {what}, as a number from 0 to {most:,}, but found {quote(typed)}.")
