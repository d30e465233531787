"""What package 1.0.0 stored and promised. If a test fails, mend the code: the data is never made again."""

import dataclasses
import gzip
import inspect
import json
import shutil
from importlib import import_module
from pathlib import Path

import click
import pytest

from windcity_arena import load_results
from windcity_arena.audit import audit_folder
from windcity_arena.cli import main
from windcity_arena.tournament import read_config

RELEASE = Path(__file__).parents[1] / "data/release-1.0.0"
PUBLIC = json.loads((RELEASE / "public.json").read_text())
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
def test_a_config_gives_the_same_logs(stored, name):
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
    assert "not those that it committed to" in audit_folder(path.parent).problems[0]


def starts_with(function, parameters):
    now = [name for name in inspect.signature(function).parameters if name not in ("self", "cls")]
    return now[: len(parameters)] == parameters


@pytest.mark.parametrize("module", PUBLIC["python"])
def test_the_python_names_are_still_there(module):
    for name, shape in PUBLIC["python"][module].items():
        value = getattr(import_module(module), name)
        if parameters := shape.get("parameters"):
            assert starts_with(value, parameters), name
        fields = (
            [field.name for field in dataclasses.fields(value)] if dataclasses.is_dataclass(value) else []
        )
        for member, parameters in shape.get("members", {}).items():
            assert member in fields or hasattr(value, member), (name, member)
            if parameters and inspect.isfunction(
                getattr(value, member)
            ):  # a compiled method has no signature
                assert starts_with(getattr(value, member), parameters), (name, member)


@pytest.mark.parametrize("name", PUBLIC["commands"])
def test_the_flags_are_still_there(name):
    command = main.get_command(click.Context(main), name)
    flags = {flag for option in command.params for flag in option.opts + option.secondary_opts}
    assert set(PUBLIC["commands"][name]) <= flags


def test_the_config_keys_are_still_read():
    keys = PUBLIC["config"]
    blank = dict.fromkeys(keys["keys"])  # a blank value counts as absent, but an unknown key is refused
    config = read_config(
        blank
        | {
            "bots": [dict.fromkeys(keys["bot"]) | {"bot": "greedy"}],
            "limits": dict.fromkeys(keys["limits"], 64),
            "report": dict.fromkeys(keys["report"], True),
        }
    )
    assert config.limits.idle == 64
    assert config.bot_output
