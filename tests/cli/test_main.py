"""The command as a whole."""

import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from windcity_arena import __version__
from windcity_arena.cli import COMMANDS, main


@pytest.mark.parametrize("name", [name for section in COMMANDS.values() for name in section])
def test_each_help_has_an_example(name):
    shown = CliRunner().invoke(main, [name, "--help"]).output
    assert f"windcity {name}" in shown.partition("Example")[2]


def test_the_version_is_shown_and_a_mistyped_command_gets_the_nearest(arena):
    assert __version__ in arena("--version").stdout
    assert "Did you mean 'verify'?" in arena("verfy", status=2).stderr


def test_help_imports_nothing_heavy(arena):
    command = [sys.executable, "-X", "importtime", "-m", "windcity_arena", "--help"]
    imports = subprocess.run(command, cwd=arena.folder, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "click" in loaded
    assert not loaded & {"rich", "numpy", "yaml", "msgspec", "pluggy", "windcity_arena.game"}


def test_run_alone_plays_the_demo(arena):
    arena("run")
    assert arena.standings("results/demo")[-1]["bot"] == "random"
    assert (arena.folder / "results/demo/report/index.html").is_file()


def test_bots_lists_the_built_ins_and_says_what_is_broken(arena):
    arena.bot("broken", "pass", top="1 / 0")
    listed = {row["name"]: row for row in json.loads(arena("bots", "--json").stdout)}
    assert list(listed) == ["random", "greedy", "search", "broken"]
    assert listed["search"]["options"] == ["rollouts"]
    assert "ZeroDivisionError" in listed["broken"]["error"]
