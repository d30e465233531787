"""Reads every log once: for the games' replays, and for how each bot plays."""

from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

from windcity_arena.inputs.text import printable
from windcity_arena.report.style import Style
from windcity_arena.report.viewer.storyboard import Storyboard, encode_script
from windcity_arena.results.logs import read_log

MAX_OUTPUT = 32 * 2**10


class Order(NamedTuple):
    """One game to read. `extras` go into its replay; with None it gets no replay."""

    log: str
    extras: dict[str, Any] | None
    outputs: list[str]


class Batch(NamedTuple):
    replays: list[tuple[str, bytes]]
    styles: dict[str, Style]


def read_batch(orders: list[Order]) -> Batch:
    batch = Batch([], defaultdict(Style))
    for order in orders:
        log = read_log(Path(order.log))
        story = Storyboard(log)
        forfeited = {seat for _, seat, _ in story.script["faults"]}
        for seat, bot in enumerate(log.header.bots):
            if seat not in forfeited:  # the autopilot's play is not the bot's
                batch.styles[bot].add(story.styles[seat])
        if order.extras is not None:
            script = story.script | order.extras | {"output": [_printed(Path(at)) for at in order.outputs]}
            batch.replays.append((order.extras["id"], b"windcityGame(" + encode_script(script) + b");\n"))
    return batch


def _printed(path: Path) -> str:
    """The start and the end of a long output, since a traceback comes last."""
    if not path.is_file():
        return ""
    with open(path, "rb") as file:
        data = file.read(MAX_OUTPUT + 1)
        if len(data) > MAX_OUTPUT:
            file.seek(-MAX_OUTPUT // 2, 2)
            data = data[: MAX_OUTPUT // 2] + b"\n[the middle is left out]\n" + file.read(MAX_OUTPUT // 2)
    return printable(data.decode(errors="replace").replace("\r\n", "\n"), keep="\n\t")
