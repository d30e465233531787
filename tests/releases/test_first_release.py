"""What package 1.0.0 stored and promised. If a test fails, mend the code: the data is never made again."""

import gzip
import json
import shutil
from pathlib import Path

import pytest

from windcity_arena import load_results

RELEASE = Path(__file__).parents[1] / "data/release-1.0.0"
FINISHED = ["round-robin", "swiss", "gauntlet", "knockout", "compressed", "secret"]


@pytest.fixture
def stored(arena):
    """A copy of the release's bots, configs and folders, as the working folder."""
    shutil.copytree(RELEASE, arena.folder, dirs_exist_ok=True)
    return arena


def logs(folder):
    files = sorted(folder.glob("games/*/*"))
    return {f.name: gzip.decompress(f.read_bytes()) if f.suffix == ".gz" else f.read_bytes() for f in files}


@pytest.mark.parametrize("name", FINISHED)
def test_a_folder_verifies_and_rebuilds_unchanged(stored, name):
    folder = stored.folder / "folders" / name
    before = stored.fixed_bytes(folder)
    stored("verify", folder, "--commitment", json.loads((folder / "manifest.json").read_text())["commitment"])
    assert len(load_results(folder).games) == len(logs(folder))
    for path in [*folder.glob("leaderboard.*"), folder / "games.csv"]:
        path.unlink()
    stored("report", folder)
    assert stored.fixed_bytes(folder) == before
    assert (folder / "manifest.json").read_bytes() == (
        RELEASE / "folders" / name / "manifest.json"
    ).read_bytes()
    stored("verify", folder)


@pytest.mark.sandbox
@pytest.mark.parametrize("name", FINISHED)
def test_a_folder_reproduces(stored, name):
    assert "played the same, decision for decision" in stored("reproduce", f"folders/{name}").stdout


@pytest.mark.parametrize("name", FINISHED)
def test_a_config_gives_the_same_logs_after_the_changelogs_upgrade_step(stored, name):
    with open(stored.folder / f"configs/{name}.yaml", "a") as config:
        config.write("ruleset: classic\nsame_deals: false\n")
    stored("run", f"configs/{name}.yaml", "--out", "anew", "--no-report")
    assert logs(stored.folder / "anew") == logs(RELEASE / "folders" / name)


@pytest.mark.sandbox
def test_the_unfinished_folder_resumes_to_the_bytes_of_the_finished_one(stored):
    assert "Resuming" in stored("run", "configs/swiss.yaml", "--out", "folders/unfinished").stdout
    assert stored.fixed_bytes("folders/unfinished") == stored.fixed_bytes("folders/swiss")
    resumed, whole = (stored.folder / "folders" / name / "manifest.json" for name in ("unfinished", "swiss"))
    assert resumed.read_bytes() == whole.read_bytes()


def test_a_later_field_cannot_be_slipped_into_its_manifest(stored):
    path = stored.folder / "folders/swiss/manifest.json"
    path.write_text(path.read_text().replace('"tables": 1', '"tables": 1, "scoring": 2'))
    assert "not those that it committed to" in stored("verify", path.parent, status=1).text
