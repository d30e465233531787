"""An organiser's own package, with the format and the reporter that the docs give as examples."""

import os
import re
import subprocess
import sys
from pathlib import Path
from typing import ClassVar

import pytest

from windcity_arena import Format, InputError, Round, load_results, run_tournament
from windcity_arena.tournament import methods, plugins, read_config
from windcity_arena.tournament.formats import BUILT_IN

DOCS = Path(__file__).parents[2] / "docs"


def example(page, having):
    return next(
        code for code in re.findall(r"```python\n(.*?)```", (DOCS / page).read_text(), re.S) if having in code
    )


@pytest.fixture
def env(arena):
    arena.write("lib/windcity_ladder.py", example("organiser/formats.md", "windcity_formats"))
    arena.write("lib/podium.py", example("reference/api.md", "windcity_reporters"))
    arena.write("lib/extras-1.dist-info/METADATA", "Name: extras\nVersion: 1")
    arena.write(
        "lib/extras-1.dist-info/entry_points.txt", "[windcity.plugins]\na = windcity_ladder\nb = podium"
    )
    return os.environ | {
        "PYTHONPATH": os.pathsep.join([str(arena.folder / "lib"), os.environ.get("PYTHONPATH", "")])
    }


@pytest.mark.slow
def test_a_plugins_format_runs_resumes_and_verifies_and_its_reporter_writes(arena, env):
    config = arena.config(
        ["greedy", *({"name": name, "bot": "random"} for name in "abc")], format="Ladder", table_size=2
    )
    arena("run", config, "--out", "out", env=env)
    whole = arena.fixed_bytes("out")
    assert (arena.folder / "out/podium.txt").read_text().startswith("1. " + arena.standings("out")[0]["bot"])

    arena.write("out/seed.secret", "a-seed-that-is-long-enough")
    for log in sorted(arena.folder.glob("out/games/*/*"))[3:]:
        log.unlink()
    assert "Resuming" in arena("run", config, "--out", "out", env=env).stdout
    assert arena.fixed_bytes("out") == whole
    arena("verify", "out", env=env)
    assert "Install or upgrade" in arena("verify", "out", status=2).stderr


def test_a_reporter_that_fails_does_not_lose_the_run(arena, env):
    arena.write(
        "lib/podium.py",
        example("reference/api.md", "windcity_reporters").replace("results.standings", "results.oops"),
    )
    assert (
        "reporter 'podium' failed"
        in arena("run", arena.config(["greedy", "random"]), "--out", "out", env=env).stderr
    )
    arena("verify", "out", env=env)


def test_the_api_example_runs_as_a_script_without_a_main_guard(arena):
    script = arena.write("script.py", example("reference/api.md", "run_tournament"))
    done = subprocess.run(
        [sys.executable, script], cwd=arena.folder, capture_output=True, text=True, check=True
    )
    assert done.stdout.startswith("greedy ")


class Resit(Format):
    """A benchmark that gives everybody two rounds, with the reference listed first."""

    settings: ClassVar = {"references": list}
    is_benchmark = True

    def seats(self):
        return 4 * len(self.field.bots)

    def pair(self, number, tallies):
        [reference] = self.field.settings["references"]
        return Round([(reference, bot) for bot in self.field.bots]) if number <= 2 else None


def test_a_plugin_can_be_a_benchmark_and_its_name_comes_before_ours(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        for module in (plugins, methods):
            patch.setattr(module, "plugin_formats", lambda: {"round-robin": Resit})
        config = {"bots": ["random"], "deals": 1, "isolation": "none", "report": False}
        results = run_tournament(
            config | {"format": "round-robin", "references": "greedy"}, tmp_path, workers=1
        )
        assert [row["bot"] for row in results.standings] == ["random"]
        assert [(row["bot"], row["reference"], row["games"]) for row in results.marks] == [
            ("random", "greedy", 4)
        ]
        for keys in ({}, {"format": "builtin:Round Robin"}):
            assert read_config(config | keys).stages[0].kind is BUILT_IN["round-robin"]
    with pytest.raises(InputError, match="Install or upgrade"):
        load_results(tmp_path)
