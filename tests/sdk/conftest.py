"""What runs in a seat's process is tested with real games and hand-ins."""

import runpy
from pathlib import Path

_TESTS = Path(__file__).parents[1]
_games = runpy.run_path(str(_TESTS / "referee/conftest.py"))
make_job, command_job = _games["make_job"], _games["command_job"]
sandbox, apart_or_inline = _games["sandbox"], _games["apart_or_inline"]
sent = runpy.run_path(str(_TESTS / "entries/conftest.py"))["sent"]
