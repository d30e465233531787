"""The sandbox is tested with real games, which the referee's fixtures start."""

import runpy
from pathlib import Path

_shared = runpy.run_path(str(Path(__file__).parents[1] / "referee/conftest.py"))
make_job, sandbox = _shared["make_job"], _shared["sandbox"]
