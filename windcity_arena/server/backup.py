"""A contest in one tar file, taken while it runs. Unpacked, it is a folder that `serve` goes on with.

The database and the queue are copied first, and the season after them. So every upload in the copy is either
still in its queue or already in its journal, and one that is in both is entered only once.

The season may go on and publish more decks after the backup. So the backup has a file that marks it as one,
and a restored season that finds this file takes fresh seeds.
"""

import io
import os
import sqlite3
import tarfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from windcity_arena.base import ArenaError, InputError, scratch_folder, sync
from windcity_arena.season import BACKUP_MARK, Season, is_private
from windcity_arena.server.folders import Folders

_MARK_TEXT = b"""\
This folder was restored from a backup. Leave this file where it is: before its next batch, the season will
take fresh seeds and remove it. Otherwise it would deal decks again that were published after the backup.
"""


def back_up(season: Season, folders: Folders, target: Path) -> None:
    """`target` appears whole or not at all, and only its owner can read it, since it holds the secrets."""
    if os.path.lexists(target):
        raise InputError(f"{target} exists already, and is left as it is. Give another name.")
    if target.resolve().is_relative_to(folders.season):
        raise InputError(
            f"{target} lies in the contest's folder, and would be lost with it. Put it elsewhere."
        )
    target.parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder(target.parent, ".backup-") as scratch, ExitStack() as opened:
        partial = Path(scratch, "partial")
        own = list(_database_and_queue(folders, scratch, opened))
        with open(partial, "wb") as file:
            with tarfile.open(fileobj=file, mode="w:gz", compresslevel=1) as archive:
                for name, content in chain([(BACKUP_MARK, _MARK_TEXT)], own, season.all_files()):
                    _add(archive, name, content)
            file.flush()
            os.fsync(file.fileno())
        partial.chmod(0o600)
        partial.rename(target)
    sync(target.parent)


def _database_and_queue(
    folders: Folders, scratch: Path, opened: ExitStack
) -> Iterator[tuple[str, Path | BinaryIO]]:
    if not folders.database.exists():
        return
    copy = scratch / "database"
    try:
        with (
            closing(sqlite3.connect(folders.database, timeout=60)) as writer,
            closing(sqlite3.connect(folders.database, timeout=60)) as reader,
            closing(sqlite3.connect(copy)) as target,
        ):
            # While this holds the write lock no upload gets its verdict, so none loses its file.
            writer.execute("BEGIN IMMEDIATE")
            reader.backup(target)
            queued = target.execute("SELECT receipt, file_name FROM server_upload WHERE status = 'queued'")
            for receipt, name in queued.fetchall():
                path = folders.queue / receipt / name
                yield str(path.relative_to(folders.season)), opened.enter_context(path.open("rb"))
    except sqlite3.Error as error:
        raise ArenaError(f"{folders.database} could not be copied: {error}. Check the disks.") from error
    yield str(folders.database.relative_to(folders.season)), copy


def _add(archive: tarfile.TarFile, name: str, content: Path | BinaryIO | bytes) -> None:
    member = tarfile.TarInfo(name)
    member.mtime, member.mode = int(time.time()), 0o600 if is_private(name) else 0o644
    if isinstance(content, Path):
        member.mode |= content.stat().st_mode & 0o100  # a command bot's programs must stay executable
        content = content.open("rb")
    with io.BytesIO(content) if isinstance(content, bytes) else content as file:
        member.size = file.seek(0, os.SEEK_END)
        file.seek(0)
        archive.addfile(member, file)
