"""`rulings.jsonl`: the organiser's disqualifications. A line is only ever added, even to take one back."""

import os
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from windcity_arena.base import (
    CheckFailed,
    GameRecord,
    decode,
    quote,
    read_bytes,
    refuse_repeated_keys,
    write_whole,
)
from windcity_arena.game import JSON_ERRORS
from windcity_arena.results.layout import RULINGS, inside

MAX_REASON = 1_000
_MAX_BYTES = 16 * 2**20


class Ruling(msgspec.Struct, frozen=True, kw_only=True):
    format: Literal[1] = 1
    action: Literal["strike", "undo"]
    bot: str
    why: Annotated[str, msgspec.Meta(min_length=1, max_length=MAX_REASON)]
    time: Annotated[str, msgspec.Meta(max_length=40)]
    """ISO 8601, in UTC, by the organiser's clock."""


def read_rulings(folder: Path, bots: Collection[str]) -> list[Ruling]:
    path = inside(folder, RULINGS)
    if not os.path.exists(path):
        return []
    rulings: list[Ruling] = []
    struck: set[str] = set()
    for number, line in enumerate(decode(read_bytes(path, _MAX_BYTES), str(path)).split("\n"), 1):
        if not line.strip():
            continue
        try:
            refuse_repeated_keys(line)
            ruling = msgspec.json.decode(line, type=Ruling)
        except JSON_ERRORS as error:
            raise CheckFailed(f"{path}, line {number}: this is no ruling ({quote(str(error))}).") from None
        struck ^= {ruling.bot}
        is_in_turn = (ruling.bot in struck) == (ruling.action == "strike")
        if ruling.bot not in bots or not is_in_turn:
            raise CheckFailed(f"{path}, line {number}: this ruling cannot be made on {quote(ruling.bot)}.")
        rulings.append(ruling)
    return rulings


def write_rulings(folder: Path, rulings: Iterable[Ruling]) -> None:
    write_whole(inside(folder, RULINGS), msgspec.json.Encoder().encode_lines(list(rulings)), durable=True)


def struck_by(rulings: Iterable[Ruling]) -> dict[str, str]:
    """The reason for each strike that stands."""
    latest = {ruling.bot: ruling for ruling in rulings}
    return {bot: ruling.why for bot, ruling in latest.items() if ruling.action == "strike"}


def without(struck: Collection[str], games: Iterable[GameRecord]) -> Iterator[GameRecord]:
    """The games without the struck bots, with the places worked out anew. A game needs two bots left."""
    for game in games:
        seats = [seat for seat, bot in enumerate(game.bots) if bot not in struck]
        if len(seats) == len(game.bots):
            yield game
        elif len({game.bots[seat] for seat in seats}) > 1:
            yield replace(
                game,
                bots=tuple(game.bots[seat] for seat in seats),
                scores=tuple(game.scores[seat] for seat in seats),
                places=tuple(1 + sum(game.places[other] < game.places[s] for other in seats) for s in seats),
                faults=tuple(game.faults[seat] for seat in seats),
            )
