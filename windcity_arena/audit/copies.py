"""Holds the copies in `entrants/` to the manifest's hashes."""

import os
from pathlib import Path

from windcity_arena.base import CheckFailed, entry_files, hash_entry, quote
from windcity_arena.results import ENTRANTS, MANIFEST, inside


def check_copy(folder: Path, name: str, source: str, sha256: str | None) -> Path:
    """The path of an entrant's stored copy, if that is as it played."""
    if not source.startswith(f"{ENTRANTS}/"):
        raise CheckFailed(
            f"{folder / MANIFEST}: the path of {name}, {quote(source)}, leads outside {ENTRANTS}/."
        )
    path = inside(folder, source)
    if not os.path.exists(path):
        raise CheckFailed(f"{path}: the copy of {name} is missing.")
    if hash_entry(path) != sha256:
        crlf = any(b"\r\n" in _start_of(file) for file in entry_files(path).values())
        hint = " It has Windows line ends: if git put them in, clone with `-c core.autocrlf=false`." * crlf
        raise CheckFailed(f"{path}: this is not {name} as it played; its hash is not the manifest's.{hint}")
    return path


def _start_of(path: Path) -> bytes:
    with open(path, "rb") as file:
        return file.read(200)
