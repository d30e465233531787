"""Unpacks a stranger's archive: only plain files, only inside the target, and only so many bytes."""

import errno
import re
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from windcity_arena.base import MAX_BYTES, MAX_DEPTH, MAX_FILES, InputError, composed, printable, quote
from windcity_arena.entries.hand_ins.archive_formats import (
    DAMAGE,
    Bounds,
    Member,
    TooLarge,
    UnreadFormat,
    read_index,
)
from windcity_arena.entries.hand_ins.leftovers import Parts, wanted_names
from windcity_arena.entries.layout import ARCHIVE_SUFFIX

_MAX_PATH, _MAX_PART = 1000, 255
_HAND_IN = Bounds(packed=MAX_BYTES, index=12 * 2**20, members=60_000, unpacked=4 * MAX_BYTES)
_TOO_LARGE = (
    f"an entry may have {MAX_FILES:,} files and folders and {MAX_BYTES // 2**20} MB, packed or unpacked. "
    "Remove what the bot does not need."
)


@dataclass
class Allowance:
    """What may still be unpacked of one hand-in. Archives within it draw on the same allowance."""

    files: int = MAX_FILES
    size: int = MAX_BYTES


def is_archive(name: str) -> bool:
    return ARCHIVE_SUFFIX.search(name) is not None


def unpack(archive: Path, target: Path, allowance: Allowance | None = None, label: str = "") -> None:
    """Nothing is written unless every name is safe. Messages call the archive `label`, or by its path."""
    label = label or str(archive)
    with opened(archive, label) as members:
        extract(members, target, label, allowance or Allowance())


@contextmanager
def opened(
    archive: Path, label: str, bounds: Bounds = _HAND_IN, too_large: str = _TOO_LARGE
) -> Iterator[list[Member]]:
    with ExitStack() as cleanup:
        with _explaining(label, too_large):
            members = read_index(archive, bounds, cleanup)
        yield members


def extract(members: Sequence[Member], target: Path, label: str, allowance: Allowance) -> None:
    """Writes the members that may belong to a bot into the new folder `target`."""
    files = _wanted_files(members, label, allowance)
    target.mkdir(parents=True)
    with _explaining(label, _TOO_LARGE):
        for parts, member in files.items():
            path = target.joinpath(*parts)
            path.parent.mkdir(parents=True, exist_ok=True)
            # A member is never read past the size that it declares.
            with member.open() as source, open(path, "xb") as copy:
                shutil.copyfileobj(source, copy, 2**16)


def path_parts(name: str) -> Parts:
    return tuple(part for part in name.split("/") if part not in ("", "."))


def refuse_escape(member: Member, label: str) -> None:
    parts = path_parts(member.name)
    if member.name.startswith("/") or ".." in parts or any(re.match("[A-Za-z]:", part) for part in parts):
        raise InputError(
            f"{label}: {quote(member.name)} leads outside the archive. Pack the bot's folder by a relative "
            "path."
        )


@contextmanager
def _explaining(label: str, too_large: str) -> Iterator[None]:
    try:
        yield
    except TooLarge:
        raise InputError(f"{label}: {too_large}") from None
    except UnreadFormat as error:
        raise InputError(f"{label}: {error} archives are not read. Pack it as .zip or .tar.gz.") from None
    except (*DAMAGE, OSError) as error:
        if isinstance(error, PermissionError) and error.filename == label:
            raise InputError(f"{label}: cannot be read ({error.strerror}). Check its permissions.") from None
        if not isinstance(error, DAMAGE) and error.errno != errno.EINVAL:  # EINVAL: a seek before the start
            raise
        raise InputError(f"{label}: this is not a whole zip or tar file ({error}). Pack it again.") from None


def _wanted_files(members: Sequence[Member], label: str, allowance: Allowance) -> dict[Parts, Member]:
    for member in members:
        refuse_escape(member, label)
        parts, encoded = path_parts(member.name), member.name.encode(errors="replace")
        too_long = len(encoded) > _MAX_PATH or any(len(part) > _MAX_PART for part in encoded.split(b"/"))
        if too_long or len(parts) > MAX_DEPTH:
            raise InputError(
                f"{label}: {quote(member.name)} is too long or over {MAX_DEPTH} folders deep. Shorten it."
            )
    wanted = _wanted_paths(members, label, allowance)
    files: dict[Parts, Member] = {}
    seen: dict[str, tuple[Parts, bool]] = {}  # as a Mac or Windows would see each path
    for member in members:
        parts, is_file = path_parts(member.name), not member.name.endswith("/")
        if parts not in wanted:
            continue
        if printable(member.name) != member.name:
            raise InputError(f"{label}: {quote(member.name)} has a control character in its name. Rename it.")
        if member.problem:
            raise InputError(f"{label}: {quote(member.name)} {member.problem}")
        for depth in range(1, len(parts) + 1):
            key = composed("/".join(parts[:depth])).casefold()
            here = parts[:depth], is_file and depth == len(parts)
            if key in seen and (here[1] or seen[key] != here):
                raise InputError(f"{label}: it holds {quote('/'.join(here[0]))} twice. Keep only one.")
            seen[key] = here
        if is_file:
            files[parts] = member
    size = sum(member.size for member in files.values())
    if size > allowance.size:
        raise InputError(f"{label}: {_TOO_LARGE}")
    allowance.files -= len(wanted)
    allowance.size -= size
    return files


def _wanted_paths(members: Sequence[Member], label: str, allowance: Allowance) -> set[Parts]:
    """Every file and folder that is neither a leftover nor in one."""
    names: dict[Parts, set[str]] = defaultdict(set)
    for member in members:
        parts = path_parts(member.name)
        while parts and parts[-1] not in names[parts[:-1]]:
            names[parts[:-1]].add(parts[-1])
            parts = parts[:-1]
        if len(names) > _HAND_IN.members:
            raise InputError(f"{label}: {_TOO_LARGE}")
    wanted: set[Parts] = set()
    pending: list[Parts] = [()]
    while pending:
        folder = pending.pop()
        inner = [(*folder, name) for name in wanted_names(folder, lambda parts: names.get(parts, ()))]
        wanted.update(inner)
        pending += [parts for parts in inner if parts in names]
        if len(wanted) > allowance.files:
            raise InputError(f"{label}: {_TOO_LARGE}")
    return wanted
