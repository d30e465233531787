"""Writes a game as a log."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from windcity_arena.game.game import Game

LOG_FORMAT = 1

_encoder = msgspec.json.Encoder()


def encode_log(game: Game, bots: Sequence[str], labels: Mapping[str, Any] | None = None) -> bytes:
    header = {
        "type": "game",
        "format": LOG_FORMAT,
        **(labels or {}),
        "seed": game.seed,
        "bots": list(bots),
        "stations": game.first_stations,
        "ruleset": msgspec.Raw(game.ruleset.json),
    }
    return _encoder.encode_lines([header, *game.events])
