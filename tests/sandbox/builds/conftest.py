"""The sandbox of a build is tested with real builds."""

import runpy
from pathlib import Path

_shared = runpy.run_path(str(Path(__file__).parents[2] / "building/conftest.py"))
cache, entry, script, build = (_shared[name] for name in ("cache", "entry", "script", "build"))
