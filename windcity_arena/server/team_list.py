"""The names of the server's teams, for the `season` commands. These work without the server's extra."""

import sqlite3
from contextlib import closing
from pathlib import Path

from windcity_arena.base import ArenaError
from windcity_arena.server.folders import Folders


def invited_teams(season: Path) -> list[str]:
    """Empty if the season has never been served."""
    database = Folders(season).database
    if not database.exists():
        return []
    try:
        with closing(sqlite3.connect(database, timeout=60)) as connection:
            return [name for (name,) in connection.execute("SELECT name FROM server_account WHERE key != ''")]
    except sqlite3.Error as error:
        raise ArenaError(
            f"{database}: {error}. Check the disk; if the file is damaged, restore a backup."
        ) from error
