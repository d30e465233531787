"""Finds the ruleset of the arena that a command is typed in.

`init` leaves a marker file that names the arena's config. A folder without one has no default of its own,
whatever configs it holds.
"""

import os
from collections.abc import Callable
from pathlib import Path

from windcity_arena.base import InputError, fold, read_yaml, typed_path
from windcity_arena.game.ruleset import Ruleset
from windcity_arena.game.ruleset_reader import built_in_ruleset, ruleset_setting

MARKER = ".windcity-arena"
MARKER_TEXT = """\
# In this folder and below it, commands such as `play`, `check` and `compare` use this config's ruleset.
config: configs/tournament.yaml
"""


def arena_ruleset(folder: Path, warn: Callable[[str], None]) -> Ruleset | None:
    """The ruleset of the nearest marked arena at or above `folder`; None outside one."""
    marker = next((at / MARKER for at in (folder, *folder.parents) if os.path.isfile(at / MARKER)), None)
    if marker is None:
        return None
    try:
        config = typed_path(read_yaml(marker).fields(["config"])["config"].text(), marker.parent)
        if not os.path.exists(config):
            warn(f"{config} is gone, so the ruleset is `contest`. Name the arena's config in {marker}.")
            return built_in_ruleset("contest")
        # Only this key is read, so that a mistake elsewhere in the config does not stop a game.
        for key, setting in read_yaml(config).entries():
            if fold(key) == "ruleset" and not setting.is_blank:
                return ruleset_setting(setting, config.parent)
        return built_in_ruleset("classic")
    except InputError as error:
        raise InputError(f"{error} (It was read to find this arena's ruleset.)") from None
