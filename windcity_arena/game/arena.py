"""Finds the config of the arena that a command is typed in. `init` leaves a marker file that names it."""

import os
from pathlib import Path

from windcity_arena.base import read_yaml, typed_path

MARKER = ".windcity-arena"
MARKER_TEXT = """\
# In this folder and below it, `run` plays this config, and `play`, `check` and `compare` use its terms.
config: configs/tournament.yaml
"""


def arena_config(folder: Path) -> Path | None:
    """The config that the nearest marker at or above `folder` names. None outside an arena."""
    folder = folder.resolve()
    marker = next((at / MARKER for at in (folder, *folder.parents) if os.path.isfile(at / MARKER)), None)
    return marker and typed_path(read_yaml(marker).fields(["config"])["config"].text(), marker.parent)
