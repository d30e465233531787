"""Reads the logs of a site's games: for their replays, their forfeits and how each bot plays."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import msgspec

from windcity_arena.base import MB, Slot, shorten
from windcity_arena.game import JSON_ERRORS, Forfeit, read_turns
from windcity_arena.report.folder import read_published
from windcity_arena.report.forfeits import public_cause
from windcity_arena.report.private import read_private
from windcity_arena.report.site.packs import pack, unpack
from windcity_arena.report.site.style import Style, game_styles
from windcity_arena.report.viewer.extras import Extras, SeatOutput
from windcity_arena.report.viewer.storyboard import encode_script, storyboard
from windcity_arena.results import GameStore, StoredLimits, read_details


class ReplaySettings(NamedTuple):
    store: GameStore
    limits: StoredLimits
    bot_output: bool
    published: Path | None
    """A site that is being checked. Bots' output that `output/` lacks is taken from its replays."""


class FoundForfeit(NamedTuple):
    slot: Slot
    turn: int
    forfeit: Forfeit
    cause: str | None
    """None if `output/` has nothing on it."""


class Pack(NamedTuple):
    """A file of replays, and what else its games' logs have told."""

    address: str
    script: bytes
    forfeits: list[FoundForfeit]
    styles: dict[str, Style]
    has_unconfirmed_output: bool


def make_pack(settings: ReplaySettings, games: list[tuple[Slot, Extras]]) -> Pack:
    """It writes nothing, so it can run in any process."""
    address = f"replays/{games[0][0].id}.js"
    published = (read_published(settings.published, address, 128 * MB) if settings.published else None) or b""
    published_games = unpack(published)
    published_output = _output_in(published_games) if settings.bot_output else {}
    storyboards, all_forfeits, styles, is_unconfirmed = {}, [], defaultdict[str, Style](Style), False
    for slot, extras in games:
        log = settings.store.read(slot)
        turns, seats = list(read_turns(log)), range(len(log.header.bots))
        forfeits = [
            FoundForfeit(slot, turn.number, forfeit, _cause(settings, slot, forfeit.seat))
            for turn in turns
            for forfeit in turn.forfeits
        ]
        all_forfeits += forfeits
        for seat, style in enumerate(game_styles(turns)):
            if all(found.forfeit.seat != seat for found in forfeits):  # the autopilot's play is not the bot's
                styles[log.header.bots[seat]].add(style)
        private = read_private(settings.store.folder, slot, seats) if settings.bot_output else {}
        shown = published_output.get(slot.id, {}) | private
        is_unconfirmed |= len(shown) > len(private)
        storyboards[slot.id] = storyboard(log, turns, msgspec.structs.replace(extras, private=shown))
    encoded = encode_script(storyboards)
    # Another machine's zlib may compress the same games to other bytes, and its pack is just as right.
    script = published if published_games == encoded else pack(encoded)
    return Pack(address, script, all_forfeits, styles, is_unconfirmed)


def _cause(settings: ReplaySettings, slot: Slot, seat: int) -> str | None:
    fault = read_details(settings.store.folder, slot, seat).fault
    if fault is None:
        return None
    last_line = fault.detail.strip().rpartition("\n")[2] if settings.bot_output and not fault.limit else ""
    return f"{public_cause(fault, settings.limits)} {shorten(last_line.strip(), 300)}".strip()


class _Storyboard(msgspec.Struct):
    private: dict[int, SeatOutput]


def _output_in(games: bytes | None) -> dict[str, dict[int, SeatOutput]]:
    """The bots' output that a published pack shows, by game and seat."""
    try:
        storyboards = msgspec.json.decode(games or b"", type=dict[str, _Storyboard])
    except JSON_ERRORS:
        return {}
    return {game: each.private for game, each in storyboards.items()}
