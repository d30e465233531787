"""An install gets the plain engine where the compiled one cannot be made."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.slow
@pytest.mark.needs("module:mypyc", "module:setuptools")
def test_a_complaint_from_mypy_does_not_stop_an_install(tmp_path):
    for name in ("setup.py", "pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, tmp_path)
    for module in [*ROOT.glob("windcity_arena/game/*.py"), *ROOT.glob("windcity_arena/rl/*.py")]:
        (tmp_path / module.relative_to(ROOT)).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / module.relative_to(ROOT)).touch()
    (tmp_path / "windcity_arena/__init__.py").touch()
    shutil.copy(ROOT / "windcity_arena/version.py", tmp_path / "windcity_arena")
    (tmp_path / "windcity_arena/game/board.py").write_text("WIDTH: int = 'wide'")
    done = subprocess.run([sys.executable, "setup.py", "build"], cwd=tmp_path, capture_output=True, text=True)
    assert "Incompatible types" in done.stdout + done.stderr
    assert (done.returncode, "stays plain Python" in done.stderr) == (0, True)
    assert list(tmp_path.glob("build/lib*/windcity_arena/game/board.py"))
