"""What `screen` catches, and its false alarms, in made-up fields of 40 at tables of four.

Usage: python benchmarks/lab_screening.py [HONEST_FIELDS] [FIELDS_WITH_CHEATS] [FIRST_SEED]

Each field plays one round of ten tables, 6 deals each. In a field with cheats, the partners share a table.
"""

import random
import re
import sys
import tempfile
from pathlib import Path

from lab_field import entry

from windcity_arena.audit import screen
from windcity_arena.execution import local_executor
from windcity_arena.tournament import Spectator, make_plan, read_config, run


def cheats(seed):
    """For each cheat: the screen that should list it, and its two sources."""

    def renamed(source):
        return "# All our own work\n" + re.sub(r"\b(gain|total|plan(?!\()|Entry|move)\b", r"\1_2", source)

    def pair(number, **changes):
        return entry(f"{seed}/cheat/{number}"), entry(f"{seed}/cheat/{number}", **changes)

    def partners(number, first, second):
        return entry(f"{seed}/first/{number}", **first), entry(f"{seed}/second/{number}", **second)

    spares = {"spares": True}
    return {
        "Renamed, with new comments": ("identical", pair(0)[0], renamed(pair(0)[0])),
        "Rewritten, with the same play": (
            "alike",
            pair(1)[0],
            pair(1)[0].replace("total += ", "total = total + "),
        ),
        "Weights changed by 10%": ("alike", *pair(2, nudge=1.1)),
        "One plan in eight changed": ("alike", *pair(3, noisy=True)),
        "A new rule for placing": ("alike", *pair(4, place="(cell.column * 7 + cell.row * 3) % 11")),
        "Both spare each other": ("colluding", *partners(5, spares, spares)),
        "Both spare each other, again": ("colluding", *partners(6, spares, spares)),
        "One spares the other": ("colluding", *partners(7, spares, {"signals": True})),
        "One buys needless insurance": ("colluding", *partners(8, {"feeds": True}, {"signals": True})),
    }


def screened(seed, planted):
    """The groups that each screen lists. Bots `4n` and `4n + 1` are the `n`th of the planted pairs."""
    sources = [entry(f"{seed}/{number}") for number in range(40)]
    for number, (_, *both) in enumerate(planted):
        sources[4 * number : 4 * number + 2] = both
    with tempfile.TemporaryDirectory() as scratch:
        files = [Path(scratch, f"b{number}.py") for number in range(40)]
        for file, source in zip(files, sources, strict=True):
            file.write_text(source)
        keys = {"bots": list(map(str, files)), "deals": 6, "ruleset": "contest", "isolation": "none"}
        tables = [[f"b{number}" for number in range(first, first + 4)] for first in range(0, 40, 4)]
        plan = make_plan(
            read_config(keys), f"{random.Random(seed).random()} " * 2, lambda _: None, tables=tables
        )
        results = run(plan, Path(scratch, "out"), local_executor("none", 1), lambda _: None, Spectator())
        found = screen([results], [], "none", 1, print, lambda *_: None)
    return {
        kind: [each.bots for each in getattr(found, kind)] for kind in ("identical", "alike", "colluding")
    }, found


def main(honest=4, cheating=2, first=0):
    for seed in range(first, first + honest + cheating):
        planted = cheats(seed) if seed - first < cheating else {}
        listed, found = screened(seed, planted.values())
        pairs = [[f"b{4 * number}", f"b{4 * number + 1}"] for number in range(len(planted))]
        print(f"Field {seed}, {'with cheats' if planted else 'honest'}: {found.decisions} decisions asked")
        for pair, (name, (kind, *_)) in zip(pairs, planted.items(), strict=True):
            print(f"  {name}: {'caught' if sorted(pair) in map(sorted, listed[kind]) else 'missed'}")
        for kind in listed:
            for alarm in (
                each for each in getattr(found, kind) if sorted(each.bots) not in map(sorted, pairs)
            ):
                print(f"  False alarm, {kind}: {alarm}")
        sys.stdout.flush()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
