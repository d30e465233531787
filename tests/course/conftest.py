"""A course's hand-ins have the shapes that the tests of entries use."""

import runpy
from pathlib import Path

_shared = runpy.run_path(str(Path(__file__).parents[1] / "entries/conftest.py"))
program_shapes = _shared["program_shapes"]
sent, python_shapes, few_games = (_shared[name] for name in ("sent", "python_shapes", "few_games"))
