"""What `screen` catches, and its false alarms, in made-up fields of 40 at tables of four.

Each field plays one round of ten tables, 6 deals each. In a field with cheats, the partners share a table.
"""

import random
import re
import tempfile
from pathlib import Path

from benchmarks.made_up.entries import entry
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


def screened(seed, planted, bots, deals):
    """The groups that each screen lists. Bots `4n` and `4n + 1` are the `n`th of the planted pairs."""
    sources = [entry(f"{seed}/{number}") for number in range(bots)]
    for number, (_, *both) in enumerate(planted):
        sources[4 * number : 4 * number + 2] = both
    with tempfile.TemporaryDirectory() as scratch:
        files = [Path(scratch, f"b{number}.py") for number in range(bots)]
        for file, source in zip(files, sources, strict=True):
            file.write_text(source)
        keys = {"bots": list(map(str, files)), "deals": deals, "ruleset": "contest", "isolation": "none"}
        tables = [[f"b{number}" for number in range(first, first + 4)] for first in range(0, bots, 4)]
        plan = make_plan(
            read_config(keys), f"{random.Random(seed).random()} " * 2, lambda _: None, tables=tables
        )
        results = run(plan, Path(scratch, "out"), local_executor("none", 1), lambda _: None, Spectator())
        found = screen([results], [], "none", 1, print, lambda *_: None)
    return {
        kind: [each.bots for each in getattr(found, kind)] for kind in ("identical", "alike", "colluding")
    }, found


def screening(size):
    for seed in range(size(3, 1)):
        planted = dict(size.rows(cheats(seed).items(), 2)) if seed % 3 < 2 else {}
        listed, found = screened(seed, planted.values(), 40 if size.factor else 8, size(6, 1))
        pairs = [[f"b{4 * number}", f"b{4 * number + 1}"] for number in range(len(planted))]
        yield f"Field {seed}, {'with cheats' if planted else 'honest'}: {found.decisions} decisions asked"
        for pair, (name, (kind, *_)) in zip(pairs, planted.items(), strict=True):
            caught = sorted(pair) in map(sorted, listed[kind])
            yield {"Planted": name, "List": f"`{kind}`", "Caught": "yes" if caught else "no"}
        for kind in listed:
            for each in getattr(found, kind):
                if sorted(each.bots) not in map(sorted, pairs):
                    yield f"False alarm, {kind}: {each}"
