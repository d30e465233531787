"""Reads a game's log. Whether its moves are legal is for `recheck` to say."""

import gzip
import io
import zlib
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import msgspec

from windcity_arena.base import (
    CheckFailed,
    InputError,
    decode,
    printable,
    refuse_repeated_keys,
    shorten,
)
from windcity_arena.game.logs.writer import LOG_FORMAT
from windcity_arena.game.ruleset import Ruleset
from windcity_arena.game.ruleset_reader import ruleset_from_json

# All three are above the longest game that a ruleset allows.
MAX_LOG_BYTES = 64 * 2**20
MAX_LINES = 200_000
MAX_LINE_LENGTH = 2**19

JSON_ERRORS = (msgspec.MsgspecError, RecursionError, ValueError)


class LogError(CheckFailed):
    def __init__(self, source: str, line: int, problem: str) -> None:
        super().__init__(f"{source}, line {line}: {printable(shorten(problem, 600))}")
        self.line = line
        self._parts = source, line, problem

    def __reduce__(self) -> tuple[Any, ...]:
        return LogError, self._parts


class _Version(msgspec.Struct):
    type: Literal["game"]
    format: int


class Header(msgspec.Struct):
    seed: str
    bots: Annotated[tuple[str, ...], msgspec.Meta(min_length=2, max_length=5)]
    stations: list[list[int]]
    ruleset: msgspec.Raw
    id: str | None = None
    round: int | None = None
    table: int | None = None
    deal: int | None = None


@dataclass(frozen=True)
class Log:
    source: str
    header: Header
    ruleset: Ruleset
    lines: list[str]
    """The lines after the header, but for blank ones."""
    numbers: list[int]
    """Where in the file each of `lines` is, and then the line after the last."""

    def error(self, index: int, problem: str) -> LogError:
        return LogError(self.source, self.numbers[index], problem)

    def event(self, index: int, strict: bool = False) -> dict[str, Any]:
        if index >= len(self.lines):
            raise self.error(index, "the log is cut short: it ends before the game's result.")
        try:
            event = _event_decoder.decode(self.lines[index])
            if strict:
                refuse_repeated_keys(self.lines[index])
            return event
        except JSON_ERRORS as error:
            cut = " The log may be cut short." if index == len(self.lines) - 1 else ""
            raise self.error(index, f"this is not a JSON object ({error}).{cut}") from None


_event_decoder = msgspec.json.Decoder(dict[str, Any])


def gzipped(log: bytes) -> bytes:
    """Gzip with no time, name or system in its header."""
    data = gzip.compress(log, 6, mtime=0)
    return data[:9] + b"\xff" + data[10:]


def unzipped(data: bytes, source: str) -> bytes:
    return _gunzip(data, source) if data.startswith(b"\x1f\x8b") else data


def parse_log(data: bytes, source: str) -> Log:
    data = unzipped(data, source)
    if len(data) > MAX_LINES and max(data.count(b"\n"), data.count(b"\r")) > MAX_LINES:
        raise InputError(
            f"{source}: the file is over the limit of {MAX_LINES:,} lines, so it is no game's log."
        )
    try:
        text = decode(data, source)
    except InputError:
        number = data.decode(errors="replace").partition("\ufffd")[0].count("\n") + 1
        raise LogError(source, number, "this is not UTF-8 text. The log is damaged.") from None
    numbered = [
        (number, line) for number, line in enumerate(text.split("\n"), 1) if line and not line.isspace()
    ]
    if not numbered:
        raise LogError(source, 1, "the log is empty.")
    for number, line in numbered:
        if len(line) > MAX_LINE_LENGTH:
            raise LogError(source, number, f"the line is over the limit of {MAX_LINE_LENGTH:,} characters.")
    header, ruleset = _read_header(source, *numbered[0])
    numbers = [number for number, _ in numbered[1:]] + [numbered[-1][0] + 1]
    return Log(source, header, ruleset, [line for _, line in numbered[1:]], numbers)


def _gunzip(data: bytes, source: str) -> bytes:
    unpacked = bytearray()
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
            while len(unpacked) <= MAX_LOG_BYTES and (chunk := file.read1(2**16)):
                unpacked += chunk
    except (OSError, EOFError, zlib.error) as error:
        line = unpacked.count(b"\n") + 1
        raise LogError(source, line, f"the gzip data is damaged or cut short ({error}).") from None
    if len(unpacked) > MAX_LOG_BYTES:
        raise InputError(f"{source}: unpacked, it is over the limit of 64 MB, so it is no game's log.")
    return bytes(unpacked)


def _read_header(source: str, number: int, line: str) -> tuple[Header, Ruleset]:
    try:
        version = msgspec.json.decode(line, type=_Version).format
        if version == LOG_FORMAT:
            header = msgspec.json.decode(line, type=Header)
            refuse_repeated_keys(line)
            ruleset = ruleset_from_json(bytes(header.ruleset).decode())
            ruleset.setup(len(header.bots))
            return header, ruleset
    except JSON_ERRORS as error:
        raise LogError(source, number, f"this is not the header of a Wind City log ({error}).") from None
    raise InputError(
        f"{source}, line {number}: the log has format {version}, but this release reads format {LOG_FORMAT}. "
        "Upgrade windcity-arena."
    )
