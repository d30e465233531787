"""A team's own name for its file. The store calls every entry `entry`, so that equal ones share a copy.

The names are private, and lie beside the copies: `entrants/names/PLAYER`.
"""

import re
from functools import partial
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from msgspec import structs

from windcity_arena.base import write_whole
from windcity_arena.results import ENTRANTS
from windcity_arena.season.values import Version

if TYPE_CHECKING:
    from windcity_arena.report import SeatOutput

NAMES = f"{ENTRANTS}/names"


def keep_file_name(folder: Path, version: Version, name: str) -> None:
    (folder / NAMES).mkdir(0o700, exist_ok=True)
    write_whole(folder / NAMES / str(version.player), name.encode(errors="replace"), mode=0o600)


def file_name(folder: Path, version: Version) -> str:
    """What the team called the file of a one-file version.

    Release 1.1.0 kept no name, so there it is the stored one.
    """
    path = folder / NAMES / str(version.player)
    return (
        path.read_text("utf-8", "replace") if path.is_file() else PurePosixPath(version.entrant.source).name
    )


def in_own_names(outputs: "dict[int, SeatOutput]", folder: Path, version: Version) -> "dict[int, SeatOutput]":
    """Rewrites the paths in a bot's output to start at what its team handed in."""
    if not version.entrant.has_files:
        return outputs
    own = partial(_with_own_paths, folder, version)
    return {
        seat: structs.replace(output, printed=own(output.printed), fault=own(output.fault))
        for seat, output in outputs.items()
    }


def _with_own_paths(folder: Path, version: Version, text: str) -> str:
    source = PurePosixPath(version.entrant.source)
    own = file_name(folder, version) if source.suffix else ""
    # The copy may be the final's own, and the season may have been moved since.
    start = r"""(?:(?<=File ")[^"\n]{0,1000}|(?<![^\s"'(])[^\s"'(]*)"""
    pattern = rf"{start}/{re.escape(str(source))}" + (r"\b" if own else "/")
    if own:  # a compiled program names the file without its folder
        pattern += rf"|(?<![\w/]){re.escape(source.name)}(?=:\d)"
    return re.sub(pattern, lambda _: own, text.replace(f"{folder.resolve()}/", "/"))
