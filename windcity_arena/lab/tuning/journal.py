"""`tuning.jsonl`: a header, and then each step's results, from which a stopped search is resumed."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import msgspec

from windcity_arena.base import InputError, decode_utf8, read_bytes

JOURNAL = "tuning.jsonl"
JOURNAL_FORMAT = 1
_MOST_BYTES = 256 * 2**20
_AFRESH = "Name another folder with --out, or remove this one to start afresh."


class _Version(msgspec.Struct):
    format: int


class _Header(_Version):
    seed: str
    settings: dict[str, Any]


class _Step(msgspec.Struct):
    leads: list[Annotated[float, msgspec.Meta(ge=-1, le=1)]]


def stored_settings(folder: Path) -> dict[str, Any] | None:
    """The settings of the tuning in `folder`. None if there is none, or its header cannot be read."""
    path = folder / JOURNAL
    try:
        header = decode_utf8(read_bytes(path, _MOST_BYTES), str(path)).lstrip().partition("\n")[0]
        return msgspec.json.decode(header, type=_Header).settings
    except (InputError, msgspec.MsgspecError, RecursionError):
        return None


class TuningJournal:
    """Opens the journal of a tuning with these `settings`, or begins one with `fresh_seed`."""

    def __init__(self, folder: Path, settings: dict[str, Any], seed: str | None, fresh_seed: str) -> None:
        self.path = folder / JOURNAL
        self.seed = seed or fresh_seed
        self.steps: list[list[float]] = []
        """Those that were there when it was opened."""
        lines = self._whole_lines()
        if lines:
            self._read(lines, json.loads(json.dumps(settings)), seed)
        else:
            lines = [json.dumps({"format": JOURNAL_FORMAT, "seed": self.seed, "settings": settings})]
        clean = self.path.with_suffix(".part")
        clean.write_bytes("".join(f"{line}\n" for line in lines).encode())
        os.replace(clean, self.path)

    def _whole_lines(self) -> list[str]:
        """A last line that a crash cut short is dropped, and its step is played again."""
        if not os.path.exists(self.path):
            return []
        lines = [
            line.strip()
            for line in decode_utf8(read_bytes(self.path, _MOST_BYTES), str(self.path)).split("\n")
        ]
        return [line for line in (lines if lines[-1].endswith("]}") else lines[:-1]) if line]

    def _read(self, lines: list[str], settings: dict[str, Any], seed: str | None) -> None:
        try:
            version = msgspec.json.decode(lines[0], type=_Version).format
            if version != JOURNAL_FORMAT:
                raise InputError(f"{self.path}: it has format {version}. Upgrade windcity-arena.")
            header = msgspec.json.decode(lines[0], type=_Header)
            self.steps = [msgspec.json.decode(line, type=_Step).leads for line in lines[1:]]
        except (msgspec.MsgspecError, RecursionError) as error:
            raise self.damaged(str(error)) from None
        changed = [key for key in settings if header.settings.get(key) != settings[key]]
        if changed := changed + ["seed"] * (seed not in (None, header.seed)):
            raise InputError(f"{self.path}: that tuning differs in its {' and '.join(changed)}. {_AFRESH}")
        self.seed = header.seed

    def damaged(self, why: str) -> InputError:
        return InputError(f"{self.path}: the file is damaged ({why}). {_AFRESH}")

    def add(self, leads: Sequence[float]) -> None:
        with open(self.path, "ab") as file:
            file.write(json.dumps({"leads": leads}).encode() + b"\n")
