"""Finds the config of the arena that a command is typed in. `init` leaves a marker file that names it."""

import os
from pathlib import Path

from windcity_arena.base import read_yaml, typed_path

MARKER = ".windcity-arena"
MARKER_TEXT = """\
# In this folder and below it, `run` plays this config, and `play`, `check` and `compare` use its terms.
config: configs/tournament.yaml
"""


def arena_root(folder: Path) -> Path | None:
    """The nearest folder at or above `folder` that has the marker. None outside an arena."""
    folder = folder.resolve()
    return next((at for at in (folder, *folder.parents) if os.path.isfile(at / MARKER)), None)


def arena_config(folder: Path) -> Path | None:
    """The config that the marker of `folder`'s arena names."""
    root = arena_root(folder)
    return root and typed_path(read_yaml(root / MARKER).fields(["config"])["config"].text(), root)
