"""Two entries' source code in two columns, with the lines that match beside each other."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import islice, zip_longest
from pathlib import Path

from rich.cells import set_cell_size

from windcity_arena.audit import own_source
from windcity_arena.base import printable
from windcity_arena.cli.terminal.output import console, say

_MOST_COMPARED = 3_000
_WIDEST = 240


def show_side_by_side(bots: list[str], files: list[str], most: int | None = None) -> bool:
    """`|` marks lines that differ. With `most`, it starts near the first of those. Says if it showed all."""
    left, right = (own_source(Path(file))[:_MOST_COMPARED] for file in files)
    rows = list(_aligned(left, right))
    first = next((number for number, (_, sign, _) in enumerate(rows) if sign != " "), 0)
    start = max(0, min(first - 3, len(rows) - most)) if most else 0
    width = min((min(console().width, _WIDEST) - 7) // 2, max(map(len, [*left, *bots])))
    say(f"    {_cut(bots[0], width)}   {_cut(bots[1], width).rstrip()}", bold=True)
    for one, sign, other in islice(rows, start, start + most if most else None):
        line = f"    {_cut(one, width)} {sign} {printable(other)[: _WIDEST // 2]}"
        say(set_cell_size(line, console().width).rstrip(), fg=None if sign == " " else "yellow")
    return not most or len(rows) <= most


def _aligned(left: list[str], right: list[str]) -> Iterator[tuple[str, str, str]]:
    """Lines are matched by their shape, so that new names and numbers do not hide a copy."""
    shapes = [[re.sub(r"\w+", "x", "".join(line.split(" "))) for line in lines] for lines in (left, right)]
    for _, start, end, other_start, other_end in SequenceMatcher(None, shapes[0], shapes[1]).get_opcodes():
        for one, other in zip_longest(left[start:end], right[other_start:other_end], fillvalue=""):
            yield one, " " if one.split() == other.split() else "|", other


def _cut(line: str, width: int) -> str:
    return set_cell_size(printable(line), width)
