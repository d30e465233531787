import json
import textwrap

import pytest

from windcity_arena.building.builder import Builder
from windcity_arena.entries import program_entrant
from windcity_arena.sandbox import BuildLimits


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("WINDCITY_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "builds-1"


@pytest.fixture
def entry(tmp_path):
    """Writes an entry's files, and gives its entrant. One file makes a lone file."""

    def write(files, name="entry"):
        for path, text in files.items():
            (tmp_path / name / path).parent.mkdir(parents=True, exist_ok=True)
            data = text if isinstance(text, bytes) else textwrap.dedent(text).encode()
            (tmp_path / name / path).write_bytes(data)
        is_lone = len(files) == 1 and "bot.yaml" not in files
        return program_entrant(tmp_path / name / next(iter(files)) if is_lone else tmp_path / name)

    return write


@pytest.fixture
def script(entry):
    """An entry whose build is this shell script, or with `program="perl"` this Perl program."""

    def write(text, program="sh", name="entry"):
        command_file = json.dumps({"build": [program, "build"], "command": ["./build"]})
        return entry({"bot.yaml": command_file, "build": text}, name)

    return write


@pytest.fixture
def build():
    return lambda entrant, confined=True, **limits: Builder(confined, BuildLimits(**limits)).program(entrant)
