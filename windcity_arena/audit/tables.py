"""Holds the leaderboard files to the results that the logs give."""

import os
from codecs import BOM_UTF8
from dataclasses import replace
from itertools import zip_longest

from windcity_arena.base import CheckFailed, quote
from windcity_arena.results import LEADERBOARD_JSON, MARKS, Results, agreed_standings, inside, render_tables


def check_tables(results: Results) -> None:
    agreed = replace(results, standings=agreed_standings(results, inside(results.folder, LEADERBOARD_JSON)))
    tables = render_tables(agreed)
    if (
        results.manifest.methods.tables > 1
        and MARKS not in tables
        and os.path.lexists(results.folder / MARKS)
    ):
        raise CheckFailed(f"{results.folder / MARKS}: this tournament is no benchmark, so it has no marks.")
    for name, chunks in tables.items():
        if name == LEADERBOARD_JSON:
            continue
        path = inside(results.folder, name)
        if not path.is_file():
            raise CheckFailed(f"{path}: it is missing. `windcity leaderboard` writes it again.")
        expected = (line.removeprefix(BOM_UTF8) for chunk in chunks for line in chunk.splitlines())
        with open(path, "rb") as file:
            found = (
                line.removeprefix(BOM_UTF8).rstrip(b"\r\n")
                for line in iter(lambda: file.readline(2**16), b"")
            )
            for number, (right, written) in enumerate(zip_longest(expected, found, fillvalue=b""), 1):
                if right != written:
                    raise CheckFailed(f"{path}, line {number}: {_difference(right, written)}")


def _difference(right: bytes, written: bytes) -> str:
    """Both lines, from a little before where they part."""
    lines = [right.decode(), written.decode(errors="replace")]
    start = max(len(os.path.commonprefix(lines)) - 20, 0)  # noqa: RUF071 (they are no paths)
    ours, theirs = (quote(line[start : start + 40]) for line in lines)
    return f"the logs give {ours} here, but it has {theirs}."
