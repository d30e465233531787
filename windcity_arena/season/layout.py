"""Where things are in a season's folder."""

import os
from contextlib import suppress
from pathlib import Path

from windcity_arena.base import write_whole

JOURNAL = "journal.jsonl"
SETTINGS = "season.yaml"
ABOUT = "about.md"
SECRET = "season.secret"
LEADERBOARD = "leaderboard.json"
BATCHES = "batches"
FINAL = "final"
HELD = "held"
"""A private folder around a final that is not revealed yet."""
QUEUE = "queue"
"""Has a folder for each upload that is not checked yet. The final waits until it is empty."""
LOCKS = ".locks"
SERVER = "server"
BACKUP_MARK = "backup.txt"
"""Only a backup has this file. A season that finds it takes fresh seeds, and then removes it."""


def is_season(folder: str | os.PathLike[str]) -> bool:
    return os.path.lexists(Path(folder, JOURNAL))


def season_around(results_folder: Path) -> Path | None:
    """The season whose batch or final this is."""
    return next(filter(is_season, results_folder.resolve().parents[:2]), None)


def batch_name(number: int) -> str:
    return f"{BATCHES}/{number:06}"


def write_if_changed(path: Path, data: bytes) -> None:
    with suppress(FileNotFoundError):
        if not path.is_symlink() and path.stat().st_size == len(data) and path.read_bytes() == data:
            return
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, data)
