"""docs/organiser/entries.md is followed as it is written."""

import runpy
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
follow = runpy.run_path(ROOT / "tests/test_docs.py")["follow"]

pytestmark = pytest.mark.sandbox


@pytest.fixture(scope="module")
def followed(new_arena):
    arena = new_arena()
    follow((ROOT / "docs/organiser/entries.md").read_text(), arena.folder)
    return arena


def shell(script, folder):
    return subprocess.run(["bash", "-ec", script], cwd=folder, capture_output=True, text=True)


@pytest.mark.slow
def test_the_guide_enters_its_bots(followed):
    assert sorted(path.name for path in followed.folder.glob("contest/bots/*.py")) == [
        "Böe & Sons.py",
        "gale.py",
    ]


@pytest.mark.parametrize(
    ("file", "words"),
    [
        ("configs/tournament.yaml", "tournament.yaml differ"),
        ("bots/.receipts/gale.json", "gale.json differ"),
        ("bots/lone.cpp", "add a .py file or a folder"),
    ],
)
@pytest.mark.slow
def test_the_script_refuses_other_changes(followed, arena, file, words):
    for copy in ("base", "proposed"):
        shutil.copytree(followed.folder / "contest", arena.folder / copy)
    arena.write(f"proposed/{file}", "changed")
    done = shell("bash base/check-entries.sh base proposed", arena.folder)
    assert (done.returncode, words in done.stdout + done.stderr) == (1, True)


@pytest.mark.needs("git")
@pytest.mark.slow
def test_the_job_accepts_a_request_whose_base_branch_has_moved_on(followed, arena):
    shutil.copytree(followed.folder / "contest", arena.folder / "origin")
    history = """
        export GIT_AUTHOR_NAME=t GIT_AUTHOR_EMAIL=t@example.org
        export GIT_COMMITTER_NAME=t GIT_COMMITTER_EMAIL=t@example.org GIT_CONFIG_GLOBAL=/dev/null
        cd origin; git init -q -b main; git add -A; git commit -qm arena
        git checkout -qb request; git commit -q --allow-empty -m entry
        git checkout -q main; echo rules > NEWS; git add NEWS; git commit -qm news
        git merge -q --no-ff request -m merge
        git clone -q --depth 2 "file://$PWD" ../proposed
    """
    assert shell(history, arena.folder).returncode == 0
    job = yaml.safe_load((followed.folder / "contest/.github/workflows/entries.yml").read_text())
    steps = [step["run"] for step in job["jobs"]["check"]["steps"] if "pip" not in step.get("run", "pip")]
    done = shell("\n".join(steps), arena.folder)
    assert done.returncode == 0, done.stdout + done.stderr
    assert (arena.folder / "base/NEWS").exists()
