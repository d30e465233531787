"""The guides are followed as they are written, and every link leads somewhere."""

import configparser
import csv
import os
import re
import runpy
import subprocess
import sys
import zipfile
from importlib import import_module
from pathlib import Path

import numpy
import pytest
import yaml

from windcity_arena.faces import face_of

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def follow(text, folder):
    """Runs `sh` blocks, writes those that start with a file's name, and expects `text` ones in the output."""
    script, expected = ["set -e"], []
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```", text, re.S | re.M):
        if language == "sh":
            script.append(block)
        elif language == "text":
            expected += block.splitlines()
        elif name := re.match(r"# (\S+\.\w+)\n", block):
            script.append(f"mkdir -p $(dirname {name[1]})\ncat > {name[1]} <<'END'\n{block}END")
    env = os.environ | {"PATH": os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])}
    done = subprocess.run(
        ["bash", "-c", "\n".join(script)], cwd=folder, env=env, input="", capture_output=True, text=True
    )
    shown = done.stdout + done.stderr
    assert done.returncode == 0, shown
    assert [line for line in expected if line not in shown] == []
    return shown


@pytest.mark.sandbox
@pytest.mark.slow
def test_the_tutorial_works(arena):
    shown = follow((ROOT / "docs/author/tutorial.md").read_text(), arena.folder)
    assert "(Pdb)" in shown
    assert "two runs of a seed are the same" in shown
    assert [row["forfeits"] for row in arena.standings("arena/results/tournament")] == [0] * 5


@pytest.mark.sandbox
@pytest.mark.slow
def test_the_organisers_guide_works(arena):
    shown = follow((ROOT / "docs/organiser/organising.md").read_text(), arena.folder)
    assert "the seed follows from the secret" in shown
    teams = {"gale", "squall", "zephyr", "bora"}
    assert {row["bot"] for row in arena.standings("contest/results/winter")} == teams ^ {
        "squall",
        "greedy",
        "random",
    }


@pytest.mark.sandbox
@pytest.mark.slow
def test_the_guide_to_a_course_works(arena):
    follow((ROOT / "docs/organiser/course.md").read_text(), arena.folder)
    runs = [arena.standings(f"course/results/{name}") for name in ("course", "course-2")]
    assert [sorted(row["bot"] for row in run) for run in runs] == [["Adams, Amy", "Chen, Li"], ["Silva, Sam"]]
    with open(arena.folder / "course/grades.csv", newline="") as file:
        grades = {row[0]: float(row[-1]) for row in list(csv.reader(file))[2:]}
    scale = yaml.safe_load((arena.folder / "course/configs/course.yaml").read_text())["grading"]["scale"]
    due = {
        row["bot"]: numpy.interp(row["mark"], list(scale), list(scale.values())) for row in runs[0] + runs[1]
    }
    due |= {"Silva, Sam": max(0, due["Silva, Sam"] - 2), "Diaz, Dan": 0}
    assert grades == pytest.approx(due, abs=0.01)
    assert len(zipfile.ZipFile(arena.folder / "course/feedback/upload-to-canvas.zip").namelist()) == 3


def test_the_readmes_first_bot_plays(arena):
    section = (ROOT / "README.md").read_text().partition("## A first bot")[2].partition("\n## ")[0]
    assert "OK: " in follow(section, arena.folder)


def links(page):
    """The file and the anchor of each link within the repository."""
    return re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for target, anchor in links(page):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in headings]


def test_the_readme_or_a_readers_first_page_links_to_every_page():
    first_pages = [page for page in PAGES if page.name == "README.md"]
    linked = {(page.parent / target).resolve() for page in first_pages for target, _ in links(page)}
    assert [page for page in PAGES[1:] if page.resolve() not in linked] == []
    assert {str(page.relative_to(ROOT)) for page in first_pages[1:]} <= dict(links(PAGES[0])).keys()


def test_the_architecture_names_real_paths_and_the_enforced_layers():
    text = (ROOT / "docs/architecture.md").read_text()
    for path in re.findall(r"`([\w/]+(?:/|\.py))`", text.replace("`__init__.py`", "")):
        assert (ROOT / "windcity_arena" / path).exists() or (ROOT / path).exists(), path
    rows = re.findall(r"^\| (`.*?) \|", text.partition("## Packages")[2].partition("\n## ")[0], re.M)
    contracts = configparser.ConfigParser()
    contracts.read(ROOT / ".importlinter")
    layers = contracts["importlinter:contract:layers"]["layers"].strip().splitlines()
    assert [re.findall(r"`(\w+)", row) for row in rows] == [layer.split(" | ") for layer in layers]


def test_the_reference_of_the_commands_is_current():
    script = runpy.run_path(str(ROOT / "docs/reference/write_commands.py"))
    assert script["PAGE"].read_text("utf-8") == script["page"](), "run docs/reference/write_commands.py"


def test_the_api_page_lists_just_the_public_names():
    listed, module = {}, None
    for row in (
        (ROOT / "docs/reference/api.md")
        .read_text()
        .partition("|---|---|---|\n| `windcity_arena` ")[2]
        .splitlines()
    ):
        source, names = f"| `windcity_arena` {row}".split("|")[1:3] if module is None else row.split("|")[1:3]
        module = source.strip(" `") or module
        listed.setdefault(module, set()).update(re.findall(r"`(\w+)`", names))
    assert listed.pop("windcity_arena.cli") == {"main"}
    assert listed.pop("windcity_arena") == face_of("windcity_arena").keys() - {"season"}
    assert set(listed) == {f"windcity_arena.{name}" for name in ("season", "builtin", "testing", "rl")}
    for module, names in listed.items():
        assert names == set(import_module(module).__all__), module
