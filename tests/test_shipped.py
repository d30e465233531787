"""The configs and the stored tournament that come with the project, and the two builds of the engine."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from windcity_arena import load_results

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "results/example"
EXAMPLES_COMMITMENT = "e0269ca7a0075b5efb26fee41f5ab9d1a0896e230bb0fc21c5f4a5da6cbdc7b3"


@pytest.mark.parametrize("config", sorted(ROOT.glob("configs/*.yaml")), ids=lambda path: path.stem)
@pytest.mark.slow
def test_a_config_runs_without_a_forfeit_and_verifies(arena, config):
    if "node" in config.read_text() and not shutil.which("node"):
        pytest.skip("`node` is not installed")
    arena("run", config, "--out", "out", "--no-report")
    assert not any(row["forfeits"] for row in arena.standings("out"))
    arena("verify", "out")


def test_the_example_of_the_first_release_still_verifies_and_opens_whole(arena):
    """If this fails, mend the code. The folder stands for everyone's, and is never made again."""
    arena("verify", EXAMPLE, "--commitment", EXAMPLES_COMMITMENT)
    results = load_results(EXAMPLE)
    assert [row["bot"] for row in results.standings] == [
        "surveyor",
        "thrifty",
        "careful",
        "forgetful",
        "random",
    ]
    assert len(results.games) == len(list(EXAMPLE.glob("games/*/*"))) == 12
    assert set(results.times()) == set(results.manifest.bots)
    arena("report", shutil.copytree(EXAMPLE, arena.folder / "copy"))


@pytest.mark.sandbox
def test_the_examples_bots_still_play_as_they_did(arena):
    assert "played the same" in arena("reproduce", EXAMPLE).stdout


@pytest.mark.skipif("WINDCITY_PLAIN" not in os.environ, reason="`make test-compiled` runs it")
@pytest.mark.parametrize("size", [2, 3, 4, 5])
def test_the_compiled_engine_writes_the_plain_ones_logs(arena, size):
    def plain(*arguments):
        command = [os.environ["WINDCITY_PLAIN"], *arguments]
        return subprocess.run(command, cwd=arena.folder, capture_output=True, check=True)

    if size == 2:  # once, since `doctor` builds a bot in each language
        engines = [json.loads(run("doctor", "--json").stdout)["engine"] for run in (plain, arena)]
        assert engines == ["plain", "compiled"]
    search = {"bot": "search", "options": {"rollouts": 20}}
    bots = ["random", "greedy", search, str(ROOT / "bots/careful.py"), str(ROOT / "bots/breeze")]
    config = arena.config(bots, table_size=size, deals=2)
    plain("run", config, "--out", "plain")
    arena("run", config, "--out", "compiled")
    assert arena.fixed_bytes("compiled") == arena.fixed_bytes("plain")
