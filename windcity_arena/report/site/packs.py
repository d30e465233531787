"""A file of replays: the storyboards of some games in a row, by their ids, compressed together.

It is a script that holds base64, because a page opened from a file can load a script but cannot fetch.
static/games.js reads it.
"""

import zlib
from base64 import b64decode, b64encode

GAMES_PER_PACK = 32
"""More would hardly compress better, and opening one game would download more."""
_START, _END = b'windcityPack("', b'");\n'
_MAX_UNPACKED_BYTES = 256 * 2**20


def pack(games: bytes) -> bytes:
    return _script(zlib.compress(games))


def unpack(script: bytes) -> bytes | None:
    """The JSON in a pack. None if the script holds anything besides, which a browser might run or show."""
    stream = zlib.decompressobj()
    try:
        compressed = b64decode(script[len(_START) : -len(_END)])
        games = stream.decompress(compressed, _MAX_UNPACKED_BYTES)
    except (ValueError, zlib.error):
        return None
    return games if stream.eof and not stream.unused_data and _script(compressed) == script else None


def _script(compressed: bytes) -> bytes:
    return _START + b64encode(compressed) + _END
