"""Reads every log once: for the games' replays, and for how each bot plays."""

from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

from windcity_arena.inputs.text import printable
from windcity_arena.report.style import Style, game_styles
from windcity_arena.report.viewer.extras import Extras, SeatOutput
from windcity_arena.report.viewer.page import game_script
from windcity_arena.results.logs import read_log
from windcity_arena.results.turns import read_turns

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
        turns = list(read_turns(log))
        forfeited = {forfeit.seat for turn in turns for forfeit in turn.forfeits}
        for seat, style in enumerate(game_styles(turns)):
            if seat not in forfeited:  # the autopilot's play is not the bot's
                batch.styles[log.header.bots[seat]].add(style)
        if order.extras is not None:
            given = dict(order.extras)
            name, show_seed = given.pop("id"), given.pop("seed", True) != ""
            private = {seat: SeatOutput(_printed(Path(at))) for seat, at in enumerate(order.outputs)}
            extras = Extras(show_seed=show_seed, private=private, **given)
            batch.replays.append((name, game_script(log, extras, turns)))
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
