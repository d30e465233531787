"""The leaderboard files and `games.csv`. `verify` compares their bytes, so a change is a new `VERSION`."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from windcity_arena.inputs.text import printable
from windcity_arena.results.model import Results
from windcity_arena.results.standings import Standing

VERSION = 1
LEADERBOARD_JSON = "leaderboard.json"


def render_tables(results: Results) -> dict[str, Iterable[bytes]]:
    """The contents of each file, by its name."""
    return {
        LEADERBOARD_JSON: [leaderboard_json(results.standings).encode()],
        "leaderboard.csv": _csv(results.standings),
        "leaderboard.md": [_markdown(results.name, results.standings).encode()],
        "games.csv": _csv(results.iter_rows()),
    }


def leaderboard_json(standings: Sequence[Standing]) -> str:
    return json.dumps({"format": 1, "standings": standings}, indent=1) + "\n"


def _csv(rows: Iterable[Mapping[str, Any]]) -> Iterator[bytes]:
    buffer = io.StringIO()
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


def _csv_text(text: str) -> str:
    """An apostrophe keeps a spreadsheet from reading a name as a formula, also where `;` splits cells."""
    return text if text.isalnum() else re.sub(r"(^|;)(?=[\s\"]*[=+\-@])", r"\1'", printable(text))


def markdown_text(text: str) -> str:
    entities = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
    marks = r"[<>&\\`*_\[\]()|#!~$@:]|(?<=www)\."
    return re.sub(marks, lambda mark: entities.get(mark[0], "\\" + mark[0]), printable(text), flags=re.I)


def _markdown(name: str, standings: Sequence[Standing]) -> str:
    rows = [cells(standing) | {"Bot": markdown_text(standing["bot"])} for standing in standings]
    rule = [":--" if title == "Bot" else "--:" for title in rows[0]]
    table = ["| " + " | ".join(row) + " |" for row in chain([rows[0], rule], (row.values() for row in rows))]
    return "\n".join([f"# {markdown_text(name)}", "", *table, "", LEGEND, ""])


LEGEND = "Ratings are Elo and do not decide the rank. ≈ marks a bot that is not rated clearly above the next."


def cells(standing: Standing) -> dict[str, str]:
    """A row as people read it, by column title. The bot's name is not escaped."""
    row = {"Rank": str(standing["rank"]), "Bot": standing["bot"], "Points": f"{standing['points']:.3f}"}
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
