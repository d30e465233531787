"""The script that a bot's interpreter starts with. It imports nothing of ours until the path is set.

The interpreter runs without `site`, so no `.pth` file puts a checkout's root, and with it the configs and
every rival's source, on its path. Packages that live elsewhere are found by name instead.
"""

import json
import os
import site
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from types import ModuleType


class _ByName:
    def __init__(self, files: dict[str, str]) -> None:
        self._files = files

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        file = self._files.get(name)
        if file is None or not os.path.isdir(file):
            return spec_from_file_location(name, file) if file else None
        namespace = ModuleSpec(name, None, is_package=True)
        namespace.submodule_search_locations = [file]
        return namespace


if __name__ == "__main__":
    role, paths, files, arguments = json.loads(sys.argv.pop())
    sys.path[:] = paths
    sys.meta_path.insert(0, _ByName(files))
    site.setquit()
    import_module(f"windcity_arena.referee.processes.{role}").main(*arguments)
