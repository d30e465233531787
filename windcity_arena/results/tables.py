"""The leaderboard files and `games.csv`. `verify` compares their bytes, so a change is a new version."""

import codecs
import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

from windcity_arena.base import printable
from windcity_arena.results.leaderboard import Standing
from windcity_arena.results.model import Results

LEADERBOARD_JSON = "leaderboard.json"
MARKS = "marks.csv"
LEGEND = "Ratings are Elo and do not decide the rank. ≈ marks a bot that is not rated clearly above the next."

_Files = dict[str, Iterable[bytes]]


def render_tables(results: Results) -> _Files:
    """The contents of each file, by its name."""
    return TABLES[results.manifest.methods.tables](results)


def _first_tables(results: Results, notes: Sequence[str] = (LEGEND,)) -> _Files:
    return {
        LEADERBOARD_JSON: [leaderboard_json(results)],
        "leaderboard.csv": csv_rows(results.standings),
        "leaderboard.md": [_markdown(results, [*notes, *_ruling_notes(results)]).encode()],
        "games.csv": csv_rows(results.iter_rows()),
    }


def _second_tables(results: Results) -> _Files:
    """Adds what decides the rank, and a benchmark's marks."""
    tables = _first_tables(results, [f"{markdown_text(results.ranking.rule)} {LEGEND}"])
    if results.marks:
        tables |= {MARKS: _for_excel(results.marks), "leaderboard.csv": _for_excel(results.standings)}
    return tables


def _third_tables(results: Results) -> _Files:
    """Adds the ruleset and the table size. Every CSV file has a byte order mark if it needs one."""
    notes = [markdown_text(results.played_under), f"{markdown_text(results.ranking.rule)} {LEGEND}"]
    tables = _first_tables(results, notes) | {"leaderboard.csv": _for_excel(results.standings)}
    if not "".join(results.manifest.bots).isascii():  # it can be too large to look through first
        tables["games.csv"] = csv_rows(results.iter_rows(), start="\ufeff")
    if results.references:
        tables[MARKS] = _for_excel(results.marks)
    return tables


TABLES: dict[int, Callable[[Results], _Files]] = {1: _first_tables, 2: _second_tables, 3: _third_tables}


def _for_excel(rows: Iterable[Mapping[str, Any]]) -> list[bytes]:
    """Without a byte order mark, Excel reads a file in the system's own code page."""
    data = b"".join(csv_rows(rows))
    return [data if data.isascii() else codecs.BOM_UTF8 + data]


def _ruling_notes(results: Results) -> list[str]:
    return [markdown_text(f"{bot} is disqualified: {why}") for bot, why in results.struck.items()]


def leaderboard_json(results: Results) -> bytes:
    terms = {"ruleset": results.ruleset, "table_size": results.table_size}
    named = terms if results.manifest.methods.tables >= 3 else {}
    return json.dumps({"format": 1, **named, "standings": results.standings}, indent=1).encode() + b"\n"


def csv_rows(rows: Iterable[Mapping[str, Any]], start: str = "") -> Iterator[bytes]:
    buffer = io.StringIO()
    buffer.write(start)
    writer = csv.writer(buffer, lineterminator="\n")
    for number, row in enumerate(rows):
        if number == 0:
            writer.writerow(row)
        writer.writerow([_csv_text(value) if isinstance(value, str) else value for value in row.values()])
        if buffer.tell() > 2**16:
            yield buffer.getvalue().encode()
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue().encode()


@lru_cache(maxsize=4096)
def _csv_text(text: str) -> str:
    """An apostrophe keeps a spreadsheet from reading a name as a formula, also where `;` splits cells."""
    if text[:1].isalnum() and text.replace("-", "").isalnum():  # such as a game's id
        return text
    return re.sub(r"(^|;)(?=[\s\"]*[=+\-@])", r"\1'", printable(text))


def markdown_text(text: str) -> str:
    entities = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
    marks = r"[<>&\\`*_\[\]()|#!~$@:]|(?<=www)\."
    return re.sub(marks, lambda mark: entities.get(mark[0], "\\" + mark[0]), printable(text), flags=re.I)


def _markdown(results: Results, notes: Sequence[str]) -> str:
    title = markdown_text(results.ranking.title or "")
    rows = [cells(standing, title) for standing in results.standings] or [{"Bot": ""}]
    for row in rows:
        row.update({key: markdown_text(row[key]) for key in ("Bot", title) if key in row})
    rule = [":--" if heading == "Bot" else "--:" for heading in rows[0]]
    table = ["| " + " | ".join(row) + " |" for row in chain([rows[0], rule], (row.values() for row in rows))]
    return "\n\n".join([f"# {markdown_text(results.name)}", "\n".join(table), *notes]) + "\n"


def cells(standing: Standing, ranked_by: str = "Ranked by") -> dict[str, str]:
    """A row as people read it, by column title. The bot's name is not escaped."""
    row = {"Rank": str(standing["rank"]), "Bot": standing["bot"]}
    if "ranked_by" in standing:
        row[ranked_by] = standing["ranked_by"]
    if "mark" in standing:  # `points` adds up the references, and would read as a second mark
        row["Its interval"] = f"{standing['mark_low']:.2f} to {standing['mark_high']:.2f}"
    else:
        row["Points"] = f"{standing['points']:.3f}"
    if "buchholz" in standing:
        row |= {"Byes": str(standing["byes"]), "Buchholz": f"{standing['buchholz']:.2f}"}
    return row | {
        "Games": str(standing["games"]),
        "Wins": str(standing["wins"]),
        "Forfeits": str(standing["forfeits"]),
        "Score": f"{standing['mean_score']:.1f}",
        "Rating": f"{'≈' if standing['clear_of_next'] is False else ''}{standing['rating']:.0f}",
        "95% interval": f"{standing['rating_low']:.0f} to {standing['rating_high']:.0f}",
        "Best": f"{standing['chance_best']:.0%}",
    }
