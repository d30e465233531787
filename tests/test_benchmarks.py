"""The benchmarks still run. Their figures are not judged here."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks import TOPICS

ROOT = Path(__file__).parents[1]
NAMES = [name for members in TOPICS.values() for name in members]
NEEDS = {
    "rl": ["module:pettingzoo"],
    "c-engine": ["cc"],
    "java": ["javac"],
    "searching": ["c++"],
    "libraries": ["module:pandas"],
    "try": ["module:django", "module:uvicorn"],
    "deadline": ["module:django", "module:uvicorn"],
}


def benchmarks(*arguments):
    command = [sys.executable, "-m", "benchmarks", *arguments]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.slow
@pytest.mark.sandbox
@pytest.mark.parametrize("name", [pytest.param(n, marks=pytest.mark.needs(*NEEDS.get(n, []))) for n in NAMES])
def test_a_benchmark_gives_a_table_of_figures(name):
    assert re.search(r"^\|---.*\n\|.*\w", benchmarks(name, "--quick"), re.M)


@pytest.mark.slow
def test_two_installs_are_compared_where_only_public_names_are_used():
    shown = benchmarks("copy", "playout", "--quick", "--against", sys.executable, "--rounds", "1")
    assert re.search(r"\| Copies a second in mid-game( \| [\d,.]+){3} \|", shown)
    assert "Skipped" in shown.partition("## playout")[2]


def test_the_command_lists_every_benchmark():
    assert re.findall(r"^  (\S+)", benchmarks(), re.M) == NAMES


def test_the_measurements_name_only_benchmarks_that_exist():
    page = (ROOT / "docs/measurements.md").read_text()
    named = set(re.findall(r"make bench ARGS=([a-z-]+)", page))
    assert named
    assert named <= {*NAMES, *TOPICS}
