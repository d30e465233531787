"""Reads the logs of a site's games: for their replays, their forfeits and how each bot plays."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import msgspec

from windcity_arena.base import Slot, shorten
from windcity_arena.game import JSON_ERRORS, Forfeit, read_turns
from windcity_arena.report.folder import read_published
from windcity_arena.report.forfeits import public_cause
from windcity_arena.report.private import read_private
from windcity_arena.report.style import Style, game_styles
from windcity_arena.report.viewer.extras import Extras, SeatOutput
from windcity_arena.report.viewer.page import SCRIPT_END, SCRIPT_START, game_script
from windcity_arena.results import MAX_LOG_BYTES, GameStore, StoredLimits, read_details


class ReplaySettings(NamedTuple):
    store: GameStore
    limits: StoredLimits
    bot_output: bool
    published: Path | None
    """A site that is being checked. Bots' output that `output/` lacks is taken from its replays."""


class FoundForfeit(NamedTuple):
    turn: int
    forfeit: Forfeit
    cause: str | None
    """None if `output/` has nothing on it."""


class Replay(NamedTuple):
    slot: Slot
    script: bytes
    forfeits: list[FoundForfeit]
    unconfirmed_output: bool


def replay_address(slot: Slot) -> str:
    return f"replays/{slot.id}.js"


def make_replays(
    settings: ReplaySettings, games: list[tuple[Slot, Extras]]
) -> tuple[list[Replay], dict[str, Style]]:
    """Also each bot's sums over these games. It writes nothing, so it can run in any process."""
    replays, styles = [], defaultdict[str, Style](Style)
    for slot, extras in games:
        log = settings.store.read(slot)
        turns, seats = list(read_turns(log)), range(len(log.header.bots))
        forfeits = [
            FoundForfeit(turn.number, forfeit, _cause(settings, slot, forfeit.seat))
            for turn in turns
            for forfeit in turn.forfeits
        ]
        for seat, style in enumerate(game_styles(turns)):
            if all(found.forfeit.seat != seat for found in forfeits):  # the autopilot's play is not the bot's
                styles[log.header.bots[seat]].add(style)
        private = read_private(settings.store.folder, slot, seats) if settings.bot_output else {}
        shown = _published_output(settings, slot) | private
        script = game_script(log, msgspec.structs.replace(extras, private=shown), turns)
        replays.append(Replay(slot, script, forfeits, len(shown) > len(private)))
    return replays, styles


def _cause(settings: ReplaySettings, slot: Slot, seat: int) -> str | None:
    fault = read_details(settings.store.folder, slot, seat).fault
    if fault is None:
        return None
    last_line = fault.detail.strip().rpartition("\n")[2] if settings.bot_output and not fault.limit else ""
    return f"{public_cause(fault, settings.limits)} {shorten(last_line.strip(), 300)}".strip()


class _Script(msgspec.Struct):
    private: dict[int, SeatOutput]


def _published_output(settings: ReplaySettings, slot: Slot) -> dict[int, SeatOutput]:
    if settings.published is None or not settings.bot_output:
        return {}
    data = read_published(settings.published, replay_address(slot), MAX_LOG_BYTES) or b""
    try:
        return msgspec.json.decode(
            data.removeprefix(SCRIPT_START).removesuffix(SCRIPT_END), type=_Script
        ).private
    except JSON_ERRORS:
        return {}
