import platform
import subprocess
from importlib.metadata import version

import pytest

from windcity_arena.base import Entrant
from windcity_arena.entries import BUILTIN
from windcity_arena.execution.environment import describe_environment, differences


def test_only_the_libraries_that_a_game_can_reach_are_described(arena):
    arena.write(
        "owl/bot.py",
        '''
        """A docstring.
        import duties are no import
        """
        import os, numpy.linalg as la
        from . import (
            helper,
        )
        try: import no_such_library
        except ImportError: pass

        if __name__ == "__main__":
            import rich
        ''',
    )
    arena.write("owl/helper.py", "def late():\n    from deep.down import yaml")
    arena.write("owl/deep/down.py", "\ufeffimport yaml\r\n")
    arena.write("owl/test_owl.py", "import pytest")
    assert describe_environment([BUILTIN, Entrant("owl", "folder", str(arena.folder / "owl"))]) == {
        "library no_such_library": "not installed",
        "library numpy": version("numpy"),
        "library yaml": version("pyyaml"),
        "python": platform.python_version(),
    }


@pytest.mark.needs("node")
def test_a_known_runtime_is_asked_its_version_but_no_other_program_is_run(arena, monkeypatch):
    trap = arena.write("path/trap", f"#!/bin/sh\ntouch {arena.folder}/sprung")
    trap.chmod(0o755)
    monkeypatch.setenv("PATH", str(trap.parent), prepend=":")
    arena.write("bot/run", "#!/usr/bin/env node")
    commands = [("./run",), ("trap",), (str(trap),), ("no-such-program",)]
    found = describe_environment(
        Entrant("b", "command", str(arena.folder / "bot"), command=c) for c in commands
    )
    assert f"v{found['program node']}" == subprocess.check_output(["node", "-v"], text=True).strip()
    assert (found["program trap"], found["program no-such-program"]) == ("installed", "not installed")
    assert not (arena.folder / "sprung").exists()


@pytest.mark.parametrize(
    ("key", "stored", "here", "said"),
    [
        ("python", "3.12.3", "3.11.9", ["python is 3.11.9 here, not 3.12.3"]),
        ("python", "3.12.3", "3.12.8", []),
        ("library torch", "2.5.1+cpu", "2.5.1", []),
        ("library torch", "2.5.1", "not installed", ["library torch is not installed here, but was 2.5.1"]),
        ("program node", "20.11.1", "20.19.0", []),
        ("program node", "20.11.1", "22.1.0", ["program node is 22.1.0 here, not 20.11.1"]),
        ("program odd", "installed", "1.0", []),
    ],
)
def test_only_differences_that_can_change_play_are_named(key, stored, here, said):
    assert differences({key: stored}, {key: here}) == said
