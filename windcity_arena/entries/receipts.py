"""The record of how an entry came into a folder of entries: `.receipts/<its name>.json` beside it."""

from pathlib import Path

import msgspec

from windcity_arena.base import InputError, composed, decode_utf8, read_bytes
from windcity_arena.entries.layout import entry_stem

RECEIPTS = ".receipts"
_MAX_BYTES = 2**20


class Receipt(msgspec.Struct, frozen=True, omit_defaults=True):
    format: int
    entry: str
    """The name of the file or folder."""
    bots: list[str]
    sha256: str
    isolation: str
    submitted: str
    team: str | None = None
    """If it is set, the entry plays as one bot of this name, whatever its files are called or offer."""
    sent_as: str | None = None
    """The name of the archive or folder that it came in."""
    senders: tuple[str, ...] = ()
    """Whose hand-ins in a course's download it came from."""
    checked_under: str | None = None
    """A hash of the ruleset, limits and table sizes of its check."""

    def encode(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self), indent=1) + b"\n"


def receipt_path(entry: Path) -> Path:
    return entry.parent / RECEIPTS / f"{entry_stem(entry)}.json"


def read_receipt(entry: Path) -> Receipt | None:
    """None if the entry was put there by hand, or its receipt is damaged."""
    path = receipt_path(entry)
    try:
        text = decode_utf8(read_bytes(path, _MAX_BYTES), str(path)) if path.is_file() else ""
        receipt = msgspec.json.decode(text, type=Receipt)
    except (InputError, OSError, msgspec.DecodeError, RecursionError):
        return None
    return receipt if composed(receipt.entry) == composed(entry.name) else None
