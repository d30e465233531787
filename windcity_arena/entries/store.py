"""The entry store: a folder of entries by hash, `<first 16 digits of the SHA-256>/<file or folder>`.

The command, build and options of an entry that was handed in are private. Manifests and journals publish only
their *seal*, a salted hash, and the store keeps the text beside the entry's files.
"""

import hashlib
import os
import secrets
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec

from windcity_arena.base import (
    ArenaError,
    CheckFailed,
    Entrant,
    copy_checked,
    hash_entry,
    read_bytes,
    remove_abandoned,
    scratch_folder,
    sync,
    sync_tree,
    write_whole,
)

_INCOMING = ".incoming-"
_MAX_SEALED_BYTES = 32 * 2**20


@dataclass(frozen=True)
class EntryStore:
    """An entry appears whole or not at all and never changes, so several processes may add without a lock."""

    folder: Path

    def add(self, entrant: Entrant, original: Path | None = None) -> Entrant:
        """The entrant, playing from the store's copy of its files. On return that copy is on the disk.

        The files are copied from `original`, if that is given, and else from the entrant's source.
        """
        if not entrant.has_files:
            return entrant
        target = self.folder.resolve() / entrant.stored_name
        if not os.path.lexists(target):
            self._copy(entrant, original or Path(entrant.source), target)
        elif hash_entry(target) != entrant.sha256:
            raise ArenaError(f"{target}: this stored entry has changed. Restore it, or remove it.")
        stored = replace(entrant, source=str(target))
        keep_sealed(stored)
        return stored

    def tidy(self) -> None:
        """Removes the half-made copies that killed processes left."""
        remove_abandoned(self.folder, _INCOMING)

    def _copy(self, entrant: Entrant, original: Path, target: Path) -> None:
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        with scratch_folder(self.folder, _INCOMING) as scratch:
            copy = scratch / target.name
            copy_checked(original, copy, entrant.sha256, executable=bool(entrant.command))
            sync_tree(copy)
            target.parent.mkdir(0o700, exist_ok=True)
            try:
                os.rename(copy, target)
            except OSError:
                if not target.exists():  # else another process has just added the same entry
                    raise
            sync(target.parent)
            sync(self.folder)


class _Sealed(msgspec.Struct):
    """The stored schema of what a seal hides."""

    salt: str
    sha256: str | None
    """The entry's. With it, two versions that keep their command still have different seals."""
    command: tuple[str, ...]
    build: tuple[tuple[str, ...], ...]
    options: dict[str, Any]


def new_salt() -> str:
    return secrets.token_hex(16)


def _sealed_text(entrant: Entrant) -> bytes:
    return msgspec.json.encode(msgspec.convert(entrant, _Sealed, from_attributes=True))


def seal_of(entrant: Entrant) -> str | None:
    """None if the entrant was not handed in, or has no command and no options to hide."""
    if entrant.salt is None or not (entrant.command or entrant.options):
        return None
    return hashlib.sha256(_sealed_text(entrant)).hexdigest()


def sealed_file(copy: Path, seal: str) -> Path:
    """Where the text behind a seal lies, for the entry whose stored copy is `copy`."""
    return copy.with_name(f"{seal[:16]}.sealed.json")


def keep_sealed(entrant: Entrant) -> None:
    """Writes the text behind the entrant's seal beside its stored copy, unless it is there already."""
    if seal := seal_of(entrant):
        path, text = sealed_file(Path(entrant.source), seal), _sealed_text(entrant)
        if not path.is_file() or path.read_bytes() != text:
            write_whole(path, text, mode=0o600, durable=True)


def unsealed(entrant: Entrant, seal: str) -> Entrant:
    """The stored entrant with its command, build and options, if their text still has that seal."""
    path = sealed_file(Path(entrant.source), seal)
    what = f"the command and options of {entrant.name}"
    if not path.is_file():
        raise CheckFailed(f"{path}: this file, with {what}, is missing. Put it back beside the entry.")
    text = read_bytes(path, _MAX_SEALED_BYTES)
    if hashlib.sha256(text).hexdigest() != seal:
        raise CheckFailed(f"{path}: these are not {what} as they entered. Put the original file back.")
    try:
        sealed = msgspec.json.decode(text, type=_Sealed)
    except (ValueError, RecursionError):
        raise CheckFailed(f"{path}: this file does not hold {what}. Get the folder again.") from None
    return replace(
        entrant, salt=sealed.salt, command=sealed.command, build=sealed.build, options=sealed.options
    )
