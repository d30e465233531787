"""The format of `journal.jsonl`: an append-only list of events, each chained to the one before by a hash.

A line is an event's JSON with one more key at its end, `hash`:

    hash = SHA-256(the previous line's hash, in hexadecimal + the event's JSON without `hash`)

A line counts once its line end is written. What a crash leaves after the last one was never acknowledged:
readers ignore it, and the next writer cuts it off.
"""

import codecs
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

import msgspec

from windcity_arena.base import CheckFailed, InputError, printable, shorten
from windcity_arena.game import JSON_ERRORS
from windcity_arena.season.events import AnyEvent
from windcity_arena.season.methods import NEWEST

MAX_LINE = 16 * 2**20

_DECODER: msgspec.json.Decoder[AnyEvent] = msgspec.json.Decoder(AnyEvent)
_ENDING = b',"hash":"%b"}'
_ENDING_LENGTH = len(_ENDING % (b"0" * 64))


@dataclass(frozen=True)
class LineEnd:
    """The end of a line: its number, its offset in bytes, and its hash, which is the chain's head so far."""

    line: int = 0
    offset: int = 0
    head: str = ""


def chained(event: AnyEvent, after: LineEnd) -> tuple[bytes, LineEnd]:
    """The event's line, and where that would end."""
    body = msgspec.json.encode(event)
    head = _link(after.head, body)
    line = body[:-1] + _ENDING % head.encode() + b"\n"
    return line, LineEnd(after.line + 1, after.offset + len(line), head)


def _link(previous: str, body: bytes) -> str:
    return sha256(previous.encode() + body).hexdigest()


def read_events(path: Path, after: LineEnd | None = None) -> Iterator[tuple[AnyEvent, LineEnd]]:
    """The events that follow `after`, each with its end. A broken chain raises `CheckFailed`."""
    position = after or LineEnd()
    if path.is_symlink() or not path.is_file():
        raise InputError(f"{path}: there is no such file. Give a season's folder; `season init` makes one.")
    with open(path, "rb") as file:
        if os.fstat(file.fileno()).st_size < position.offset:
            raise CheckFailed(f"{path}: it has become shorter, but a journal only grows. Restore it.")
        file.seek(position.offset)
        while (line := file.readline(MAX_LINE)).endswith(b"\n"):
            if line.strip():
                event, head = _decoded(line, position, f"{path}, line {position.line + 1}")
                position = LineEnd(position.line + 1, file.tell(), head)
                yield event, position
        if len(line) == MAX_LINE:
            raise CheckFailed(f"{path}, line {position.line + 1}: it is over {MAX_LINE // 2**20} MB long.")


def _decoded(line: bytes, after: LineEnd, where: str) -> tuple[AnyEvent, str]:
    line = line.removeprefix(codecs.BOM_UTF8).rstrip()
    if not after.line:
        _refuse_later_format(line, where)
    body = line[:-_ENDING_LENGTH] + b"}"
    head = _link(after.head, body)
    if not line.endswith(_ENDING % head.encode()):
        raise CheckFailed(
            f"{where}: the chain of hashes breaks here, so a line was edited, added, moved or removed. "
            "Restore the journal from a copy."
        )
    try:
        return _DECODER.decode(body), head
    except JSON_ERRORS as error:
        raise CheckFailed(
            f"{where}: this is no event that this release knows ({printable(shorten(str(error), 200))})."
        ) from None


class _Versioned(msgspec.Struct):
    format: int = NEWEST.format


def _refuse_later_format(line: bytes, where: str) -> None:
    found = NEWEST.format
    with suppress(*JSON_ERRORS):
        found = msgspec.json.decode(line, type=_Versioned).format
    if found > NEWEST.format:
        raise InputError(f"{where}: it has format {found}, which this release cannot read. Upgrade it.")


def end_last_line(path: Path, after: LineEnd) -> None:
    """If the last line is whole but for its line end, adds that. Hold the journal's lock."""
    with open(path, "r+b") as file:
        file.seek(after.offset)
        with suppress(CheckFailed):
            _decoded(file.read(MAX_LINE), after, "")
            file.write(b"\n")


def append(path: Path, line: bytes, after: LineEnd) -> None:
    """The line is on the disk when this returns, and absent if it raises. Hold the journal's lock."""
    with open(path, "r+b", buffering=0) as file:
        file.truncate(after.offset)
        file.seek(after.offset)
        try:
            # Readers take no lock. The line end is written last, so they never see a line that then fails.
            for part in (line[:-1], b"\n"):
                while part:
                    part = part[file.write(part) :]
                os.fsync(file.fileno())
        except OSError as error:
            file.truncate(after.offset)
            error.filename = str(path)
            raise
