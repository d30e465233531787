"""Gives a new season the accounts of an earlier one, without Django. The first `serve` migrates them."""

import sqlite3
from collections.abc import Callable, Collection
from contextlib import closing
from pathlib import Path

from windcity_arena.base import ArenaError, sync
from windcity_arena.entries import same_name_key
from windcity_arena.server.folders import Folders

_KEPT_TABLES = ("server_account", "django_migrations", "sqlite_sequence")


def carry_accounts(
    old: Path, new: Path, left_out: Collection[str], present_name: Callable[[str], str]
) -> None:
    """Teams keep their tokens. Sessions, links, uploads and the organiser's account stay behind."""
    source, target = Folders(old), Folders(new)
    if not source.database.exists() or target.database.exists():
        return
    target.make()
    partial = target.scratch / "accounts"
    partial.unlink(missing_ok=True)
    partial.touch(0o600)
    try:
        with (
            closing(sqlite3.connect(source.database, timeout=60)) as original,
            closing(sqlite3.connect(partial, isolation_level=None)) as copy,
        ):
            original.backup(copy)
            for (table,) in copy.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
                if table not in _KEPT_TABLES:
                    copy.execute(f'DELETE FROM "{table}"')
            # A rename reaches the accounts only when the server next needs them.
            for number, name in copy.execute(
                "SELECT id, name FROM server_account WHERE key != ''"
            ).fetchall():
                renamed = present_name(name), same_name_key(present_name(name)), number
                copy.execute("UPDATE OR IGNORE server_account SET name = ?, key = ? WHERE id = ?", renamed)
            if "accepted_rules" in (row[1] for row in copy.execute("PRAGMA table_info(server_account)")):
                copy.execute("UPDATE server_account SET accepted_rules = NULL")  # the rules may be new
            keys = ["", *map(same_name_key, left_out)]  # the organiser's key is empty
            copy.executemany("DELETE FROM server_account WHERE key = ?", zip(keys, strict=True))
            copy.executescript("UPDATE server_account SET last_sign_in = NULL; VACUUM")
    except sqlite3.Error as error:
        raise ArenaError(f"{source.database} could not be copied: {error}. Check the disks.") from error
    partial.rename(target.database)
    sync(target.private)
