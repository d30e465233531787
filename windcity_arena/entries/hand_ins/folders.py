"""Lists the files of a hand-in that is a folder."""

import os
from pathlib import Path

from windcity_arena.base import entry_files
from windcity_arena.entries.hand_ins.leftovers import Parts, wanted_names


def wanted_files(folder: Path) -> dict[str, Path]:
    """As `entry_files`, with its limits, but also without leftovers such as a virtual environment."""

    def list_folder(parts: Parts) -> list[str]:
        try:
            return os.listdir(folder.joinpath(*parts))
        except (FileNotFoundError, NotADirectoryError):
            return []

    return entry_files(folder, lambda path: wanted_names(path.relative_to(folder).parts, list_folder))
