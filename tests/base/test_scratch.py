import signal
import subprocess
import sys

import pytest

from windcity_arena.base import scratch_folder

KILLED = """
import os, pathlib, signal, sys
from windcity_arena.base import scratch_folder
with scratch_folder(pathlib.Path(sys.argv[1]), ".backup-") as scratch:
    (scratch / "half").write_text("of a backup")
    os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_what_a_killed_process_left_is_removed_but_nothing_in_use_or_the_users_own(tmp_path):
    (own := tmp_path / ".backup-mine/work").mkdir(parents=True)
    with scratch_folder(tmp_path, ".backup-") as in_use:
        assert subprocess.run([sys.executable, "-c", KILLED, tmp_path]).returncode == -signal.SIGKILL
        assert len(list(tmp_path.rglob("half"))) == 1
        with scratch_folder(tmp_path, ".backup-"):
            assert (in_use.exists(), list(tmp_path.rglob("half"))) == (True, [])
    assert sorted(tmp_path.rglob("*")) == [own.parent, own]
