"""Finds what is private to a seat's team in one game: its printing, its notes and why it forfeited."""

import os
from collections.abc import Iterable, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Literal

import msgspec

from windcity_arena.base import MB, InputError, Note, Slot, Warn, decode, read_bytes, write_whole
from windcity_arena.game import JSON_ERRORS, Log
from windcity_arena.report.viewer.extras import Remark, SeatOutput
from windcity_arena.results import GAMES, OUTPUT, output_name, read_details, read_output_file

MAX_PRINTED = 32 * 2**10
NOTES_SUFFIX = ".notes.json"


def read_private(folder: Path, slot: Slot, seats: Iterable[int]) -> dict[int, SeatOutput]:
    """From a results folder's `output/`. Seats that have nothing there are left out."""
    found = {}
    for seat in seats:
        details = read_details(folder, slot, seat)
        text = _ends(read_output_file(folder, output_name(slot, seat)))
        fault = str(details.fault or "").rstrip()
        # The text file begins with a heading and ends with the fault, which is shown apart.
        printed = text.removeprefix(_heading(text, slot, seat)).rstrip("\n")
        printed = printed.removesuffix(f"Forfeit: {fault}" if fault else "").strip("\n")
        if printed or fault or details.notes:
            found[seat] = SeatOutput(printed, fault, _remarks(details.notes))
    return found


def private_beside(log: Log) -> dict[int, SeatOutput]:
    """From the `output/` of the folder that a tournament's log lies in, if there is one."""
    slot = Slot.parse(log.header.id or "")
    for folder in Path(os.path.abspath(log.source)).parents[:3]:
        if slot and (folder / GAMES).is_dir() and (folder / OUTPUT).is_dir():
            return read_private(folder, slot, range(len(log.header.bots)))
    return {}


class _NotesFile(msgspec.Struct, omit_defaults=True):
    format: Literal[1]
    game: str
    """A hash of the log's lines, so that notes are never shown with another game."""
    seats: list[Sequence[Note]]
    own_seat: int | None = None
    output: dict[int, SeatOutput] = {}
    """This and `own_seat` are for a game that a team has fetched from a contest server."""


def write_notes(path: Path, log: Log, notes: Sequence[Sequence[Note]]) -> None:
    """Keeps the notes of a lone game, by seat, beside its log at `path`. The log itself never holds any."""
    target = path.with_name(path.name + NOTES_SUFFIX)
    if path.is_file() and not path.is_symlink() and any(notes):
        write_whole(target, msgspec.json.encode(_NotesFile(1, _game_hash(log), list(notes))) + b"\n")
    elif _stored_notes(target) is not None:
        target.unlink()  # these notes belong to the log that has been replaced


def write_own_output(path: Path, log: Log, seat: int, output: dict[int, SeatOutput]) -> None:
    """Keeps a team's seat and all that is private to it beside a log that it has fetched to `path`."""
    stored = _NotesFile(1, _game_hash(log), [], seat, output)
    write_whole(path.with_name(path.name + NOTES_SUFFIX), msgspec.json.encode(stored) + b"\n")


def own_seat(log: Log) -> int | None:
    """The seat of the team that fetched this log, if one did."""
    stored = _stored_notes(Path(log.source + NOTES_SUFFIX))
    is_sound = stored and stored.game == _game_hash(log) and stored.own_seat in range(len(log.header.bots))
    return stored.own_seat if stored and is_sound else None


def read_notes(log: Log, warn: Warn) -> dict[int, SeatOutput]:
    """What `write_notes` or `write_own_output` kept for this log."""
    path = Path(log.source + NOTES_SUFFIX)
    stored = _stored_notes(path)
    if stored is None:
        if os.path.isfile(path):
            warn(f"{path}: these notes are damaged or of a later release, so they are left out.")
        return {}
    if stored.game != _game_hash(log):
        return {}
    noted = {seat: SeatOutput(notes=_remarks(notes)) for seat, notes in enumerate(stored.seats) if notes}
    return {seat: each for seat, each in (noted | stored.output).items() if 0 <= seat < len(log.header.bots)}


def _stored_notes(path: Path) -> _NotesFile | None:
    try:
        return msgspec.json.decode(decode(read_bytes(path, 16 * MB), str(path)), type=_NotesFile)
    except (InputError, *JSON_ERRORS):
        return None


def _game_hash(log: Log) -> str:
    return sha256("\n".join([log.header.seed, *log.header.bots, *log.lines]).encode()).hexdigest()


def _remarks(notes: Iterable[Note]) -> list[Remark]:
    return [Remark(note.turn, note.decision, note.text, note.cells) for note in notes]


def _heading(text: str, slot: Slot, seat: int) -> str:
    first = text.partition("\n")[0]
    return first if first.endswith(f", seat {seat} of game {slot.id}") else ""


def _ends(data: bytes) -> str:
    """The start and the end of a long text, since a traceback comes last."""
    if len(data) > MAX_PRINTED:
        data = data[: MAX_PRINTED // 2] + b"\n[the middle is left out]\n" + data[-MAX_PRINTED // 2 :]
    return data.decode(errors="replace").replace("\r\n", "\n")
