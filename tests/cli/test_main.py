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
    assert list(listed) == ["random", "greedy", "search", "expert", "broken"]
    assert listed["search"]["options"] == ["rollouts"]
    assert "ZeroDivisionError" in listed["broken"]["error"]


@pytest.mark.parametrize(
    ("folder", "command", "words"),
    [
        ("bots", "new inner", "`cd ..`"),
        ("configs", "submit ../bots/mine.py", "`cd ..`"),
        (".", "run cup.yaml", "Did you mean configs/cup.yaml?"),
        (".", "run configs/cup.yml", "Did you mean configs/cup.yaml?"),
        (".", "play noted random", "noted.py.txt is no entry"),
        (".", "play js random", "Put commas"),
        (".", "verify cup.zip", "Unpack it"),
        (".", "reproduce manifest.json", "Give the folder"),
    ],
)
def test_a_common_slip_gets_its_cure(arena, folder, command, words):
    arena.bot("mine", "pass")
    arena.write("bots/js/bot.yaml", "command: [node bot.js]")
    for name in ("configs/cup.yaml", "bots/noted.py.txt", "cup.zip", "manifest.json"):
        arena.write(name, "x")
    arena.folder /= folder
    flags = ["--no-sandbox"] * command.startswith("submit")
    assert words in arena(*command.split(), *flags, status=2).stderr


def test_a_bare_name_finds_a_file_in_the_working_folder(arena):
    arena.folder = arena.bot("mine", "pass").parent
    assert "mine" in arena("play", "mine", "random").stdout
