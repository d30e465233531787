"""Whether a stored `leaderboard.json` agrees with standings that were recomputed on another machine."""

from pathlib import Path
from typing import Any, Literal

import msgspec

from windcity_arena.base import CheckFailed, decode_utf8, quote, read_bytes, refuse_repeated_keys
from windcity_arena.game import JSON_ERRORS
from windcity_arena.results.leaderboard import Standing, lead
from windcity_arena.results.model import Results
from windcity_arena.results.tables import leaderboard_json

# Another machine's arithmetic can round a rating the other way.
_TOLERANCE = {"rating": 1, "rating_low": 1, "rating_high": 1, "chance_best": 0.0201}


def agreed_standings(results: Results, path: Path) -> list[Standing]:
    """The recomputed standings, with the ratings in `path` where those differ only by rounding."""
    text = decode_utf8(read_bytes(path, 32 * 2**20), str(path))
    try:
        refuse_repeated_keys(text)
        board = msgspec.json.decode(text, type=_Leaderboard)
    except JSON_ERRORS as error:
        raise CheckFailed(f"{path}: this is not a leaderboard ({quote(str(error))}).") from None
    written = msgspec.json.decode(leaderboard_json(results), type=_Leaderboard)
    if (board.ruleset, board.table_size) != (written.ruleset, written.table_size):
        raise CheckFailed(f"{path}: its `ruleset` or `table_size` is not what the manifest gives.")
    stored = board.standings
    if len(stored) != len(results.standings):
        raise CheckFailed(f"{path}: it has {len(stored)} rows for {len(results.standings)} bots.")
    agreed: list[Any] = []
    for index, (standing, row) in enumerate(zip(results.standings, stored, strict=True)):
        agreed.append(dict(standing))
        if unknown := sorted(row.keys() - standing.keys()):
            raise CheckFailed(f"{path}: row {index + 1} has {quote(unknown[0])}, which the logs do not give.")
        for key, right in agreed[-1].items():
            found = row.get(key)
            slack = _TOLERANCE.get(key)
            if slack and type(found) in (int, float) and right - slack <= found <= right + slack:
                agreed[-1][key] = type(right)(found)
            elif key == "clear_of_next" and isinstance(found, bool) and _is_borderline(results, index):
                agreed[-1][key] = found
            elif found != right:
                raise CheckFailed(
                    f"{path}: row {index + 1} has `{key}` {quote(found)}, but the logs give {quote(right)}."
                )
    return agreed


def _is_borderline(results: Results, index: int) -> bool:
    pair = [standing["bot"] for standing in results.standings[index : index + 2]]
    return len(pair) == 2 and abs(lead(results.ratings, *pair) - 1) < 0.001


class _Leaderboard(msgspec.Struct, forbid_unknown_fields=True):
    format: Literal[1]
    standings: list[dict[str, Any]]
    ruleset: str = ""
    table_size: int = 0
