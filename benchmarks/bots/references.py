"""Which reference bots spread a class: the points that bots of known strength take from each of them."""

import tempfile
from pathlib import Path

from windcity_arena import run_tournament
from windcity_arena.starters import python_starter

REFERENCES = ("random", "greedy", "search", "expert")
EMPTY = "from windcity_arena import Bot\n\n\nclass Empty(Bot):\n    pass\n"


def marks(size):
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "empty.py").write_text(EMPTY)
        Path(scratch, "starter.py").write_text(python_starter("starter"))
        bots = {
            "A `Bot` with no methods": Path(scratch, "empty.py"),
            "The untouched starter": Path(scratch, "starter.py"),
            **{f"`{name}`": f"builtin:{name}" for name in REFERENCES[1:]},
        }
        config = {
            "format": "benchmark",
            "bots": [{"name": name, "bot": str(bot)} for name, bot in size.rows(bots.items(), 2)],
            "references": list(REFERENCES),
            "deals": size(40, 1),
            "seed": "the references of a course",
            "isolation": "none",
            "report": False,
        }
        results = run_tournament(config, Path(scratch, "out"))
    for name in (each["name"] for each in config["bots"]):
        points = {row["reference"]: f"{row['points']:.2f}" for row in results.marks if row["bot"] == name}
        yield {"Bot": name, **{f"`{reference}`": points[reference] for reference in REFERENCES}}
