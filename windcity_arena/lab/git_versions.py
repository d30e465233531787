"""Takes an earlier version of a bot, named as `PATH@REVISION`, out of git."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

from windcity_arena.base import (
    MAX_BYTES,
    MAX_FILES,
    InputError,
    is_litter,
    printable,
    quote,
    shorten,
    typed_path,
)
from windcity_arena.entries import LFS_POINTER, is_paper

_FILE_MODES = {"100644": 0o644, "100755": 0o755}


class CheckedOut(NamedTuple):
    reference: str
    """The copy, as a bot is named on the command line."""
    revision: str


def check_out(typed: str, scratch: Path) -> CheckedOut | None:
    """Copies that version into `scratch`. None if `typed` names no version, or is itself a path."""
    # The last `@`, but for those within a revision: `HEAD@{1}`, and `@~1`, where `@` stands for HEAD.
    marks = [at for at in range(1, len(typed)) if typed[at] == "@" and typed[at + 1 : at + 2] != "{"]
    marks = [at for at in marks if typed[at - 1] != "@"]
    if not marks or os.path.exists(typed):
        return None
    reference, revision = typed[: marks[-1]].strip(), typed[marks[-1] + 1 :].strip()
    plugin, colon, bot = reference.rpartition(":")
    path, suffix = (plugin, colon + bot) if len(plugin) > 1 else (reference, "")
    return CheckedOut(f"{_copy(_locate(path), revision, scratch)}{suffix}", revision)


def _locate(typed: str) -> Path:
    """The path that a bot's name or path means. A path need no longer exist."""
    guesses = [
        typed_path(typed, Path()),
        Path("bots", typed),
        Path("bots", f"{typed}.py"),
        Path(f"{typed}.py"),
    ]
    return Path(os.path.abspath(next(filter(os.path.exists, guesses), guesses[0])))


def _copy(path: Path, revision: str, scratch: Path) -> Path:
    home = next(folder for folder in (path, *path.parents) if folder.is_dir())
    top = Path(os.fsdecode(_git(home, "rev-parse", "--show-toplevel").rstrip(b"\r\n")))
    inner = (home.resolve() / path.relative_to(home)).relative_to(top.resolve())
    try:
        tree = _git(top, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{tree}}").decode().strip()
    except InputError:
        raise InputError(
            f"git knows no revision {quote(revision)} in {top}. `git log --oneline` lists them."
        ) from None
    files, size = [], 0
    for row in _git(top, "ls-tree", "-r", "-l", "-z", tree, "--", inner.as_posix()).split(b"\0")[:-1]:
        facts, _, name = os.fsdecode(row).partition("\t")
        mode, _, blob, length = facts.split()
        within = Path(name).relative_to(inner)
        if not any(map(is_litter, within.parts)):  # `..` counts as litter, so no path leads outside
            if mode not in _FILE_MODES:
                raise InputError(f"{name} is a link or a submodule in {revision}. An entry cannot hold one.")
            files.append((scratch / path.name / within, blob, int(length), _FILE_MODES[mode]))
            size += int(length)
    if not files:
        raise InputError(f"{inner} is not in the revision {quote(revision)}. Was it committed by then?")
    if len(files) > MAX_FILES or size > MAX_BYTES:
        raise InputError(f"{inner} is too large for an entry in {revision}. Name the bot's own folder.")
    blobs = _git(top, "cat-file", "--batch=", stdin="".join(f"{file[1]}\n" for file in files).encode())
    start = 1  # each blob stands between an empty line and a line end
    for target, _, bytes_, permissions in files:
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(blobs[start : start + bytes_])
        if blobs.startswith(LFS_POINTER, start) and not is_paper(target.name):
            _fetch_from_lfs(target, top, revision)
        target.chmod(permissions)
        start += bytes_ + 2
    return scratch / path.name


def _fetch_from_lfs(pointer: Path, top: Path, revision: str) -> None:
    """Replaces the pointer by its file, from the store that Git LFS keeps in the repository."""
    oid = "".join(re.findall(r"oid sha256:([0-9a-f]{64})", pointer.read_text(errors="replace"))[:1])
    store = top / os.fsdecode(_git(top, "rev-parse", "--git-common-dir").rstrip(b"\r\n")) / "lfs/objects"
    if not (file := store / oid[:2] / oid[2:4] / oid).is_file():
        raise InputError(
            f"{pointer.name} is a Git LFS pointer in {revision}, and its file is not on this machine. "
            f"Run `git lfs fetch origin {revision}`."
        )
    shutil.copyfile(file, pointer)


def _git(folder: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    try:
        done = subprocess.run(
            ["git", "--literal-pathspecs", *arguments], cwd=folder, input=stdin, capture_output=True
        )
    except FileNotFoundError:
        raise InputError("A bot named as PATH@REVISION needs git. Install it.") from None
    if done.returncode:
        said = printable(shorten(done.stderr.decode(errors="replace").strip().partition("\n")[0], 200))
        raise InputError(f"A bot named as PATH@REVISION must lie in a git repository. In {folder}, {said}")
    return done.stdout
