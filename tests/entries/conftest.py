"""Hand-ins in the shapes that people send. A dict is a folder, or an archive if its name says so."""

import io
import json
import runpy
import stat
import tarfile
import zipfile
from pathlib import Path

import pytest

from windcity_arena.entries import checking
from windcity_arena.starters import init_arena

BOT = "from windcity_arena import Bot\n\n\nclass Gale(Bot):\n    pass\n"
HELPED = "import helpers\n" + BOT.replace("pass", "depth = helpers.DEPTH")
HELPERS = "DEPTH = 2\n"
TESTS = "from windcity_arena import Bot\nfrom agent import Gale\n\n\nclass Dummy(Bot):\n    pass\n"
PDF = b"%PDF-1.7\n\xe2\xe3"


class Link(str):
    """A symbolic link's target."""


def notebook(*cells):
    cells = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# Our bot"}, *cells], "nbformat": 4})


def flat(tree, prefix=""):
    for name, content in tree.items():
        if isinstance(content, dict) and not name.endswith((".zip", ".gz", ".tar", ".bz2", ".xz")):
            yield from flat(content, f"{prefix}{name}/")
        elif isinstance(content, dict):
            yield prefix + name, packed(name, content)
        else:
            yield prefix + name, content if isinstance(content, bytes | Link) else content.encode()


def packed(name, tree):
    data = io.BytesIO()
    if name.endswith(".zip"):
        with zipfile.ZipFile(data, "w") as archive:
            for path, content in flat(tree):
                member = zipfile.ZipInfo(path)
                member.external_attr = (stat.S_IFLNK if isinstance(content, Link) else stat.S_IFREG) << 16
                archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    else:
        with tarfile.open(fileobj=data, mode="w:" + name.rpartition(".")[2].replace("tar", "")) as archive:
            for path, content in flat(tree):
                member = tarfile.TarInfo(path)
                if isinstance(content, Link):
                    member.type, member.linkname, content = tarfile.SYMTYPE, content, b""
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
    return data.getvalue()


class Sent:
    """What the tests of this folder share."""

    BOT, HELPED, HELPERS, TESTS, PDF, Link = BOT, HELPED, HELPERS, TESTS, PDF, Link
    notebook, packed = staticmethod(notebook), staticmethod(packed)

    @staticmethod
    def write(folder, tree):
        """Returns the path of the tree's first item."""
        for name, content in flat(tree):
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.symlink_to(content) if isinstance(content, Link) else path.write_bytes(content)
        return Path(folder, next(iter(tree)))


@pytest.fixture(autouse=True)
def few_games(monkeypatch):
    """A check in the tests' own process skips most games that only measure strength. A command's does not."""
    monkeypatch.setattr(checking, "DEALS", {"greedy": 1})


@pytest.fixture(scope="session")
def sent():
    return Sent


@pytest.fixture(scope="session")
def program_shapes():
    """By name: the projects in other languages."""
    projects = runpy.run_path(str(Path(__file__).with_name("projects.py")))["projects"]
    return projects(lambda files: packed(".zip", files))


@pytest.fixture(scope="session")
def python_shapes(tmp_path_factory):
    """By name: what a team's folder or archive holds, and the files of the entry that it should become."""
    arena = tmp_path_factory.mktemp("authors-arena")
    init_arena(arena)
    fresh = {
        path.relative_to(arena).as_posix(): path.read_bytes()
        for path in arena.rglob("*")
        if path.is_file() and path.name != ".lock"
    }
    results = {
        "manifest.json": "{}",
        "leaderboard.json": "{}",
        "games/g": "",
        "entrants/0a/old.py": BOT + "#",
    }
    venv = {
        "pyvenv.cfg": "",
        "bin/python": Link("/usr/bin/python3"),
        "lib/python3.11/site-packages/b/bot.py": BOT,
    }
    base = BOT.replace("Gale", "Base")
    child = "\n\nclass Gale(Base):\n    pass\n"
    cells = "%pip install numpy\n!ls", "import no_such_plotter as plt", BOT, "plt.plot(play(Gale))"
    reads_data = 'import os\nopen(os.path.join(os.path.dirname(__file__), "..", "data", "w.txt"))\n' + BOT
    both = ["bot.py", "helpers.py"]
    return {
        "tarball": ({"gale.tar.gz": {"gale": {"bot.py": HELPED, "helpers.py": HELPERS}}}, both),
        "zip in a folder": ({"v3/gale.zip": {"bot.py": BOT}, "report.pdf": PDF}, ["bot.py"]),
        "src": ({"src/bot.py": HELPED, "src/helpers.py": HELPERS, "report.pdf": PDF}, both),
        "agent": ({"agent.py": BOT, "report.pdf": PDF}, [""]),
        "helpers": ({"mybot.py": HELPED, "helpers.py": HELPERS}, [*both, "mybot.py"]),
        "capital": ({"Bot.py": HELPED, "helpers.py": HELPERS}, both),
        "notebook": ({"Untitled3.ipynb": notebook(*cells)}, [""]),
        "notebook and module": ({"a.ipynb": notebook("%pip install x", HELPED), "helpers.py": HELPERS}, both),
        "tests": ({"agent.py": BOT, "test_agent.py": TESTS, "tests/more.py": TESTS}, [""]),
        "arena": ({"arena": {**fresh, "bots/mine.py": BOT, "results/cup": results, ".venv": venv}}, [""]),
        "backslashes": ({"w.zip": {"gale\\bot.py": HELPED, "gale\\helpers.py": HELPERS}}, both),
        "venv": ({"p.zip": {"project": {"bot.py": BOT, "venv": venv}}}, ["bot.py"]),
        "subclass": ({"gale.py": base + child}, [""]),
        "base beside it": (
            {"base.py": base, "gale.py": "from base import Base" + child},
            ["base.py", "bot.py", "gale.py"],
        ),
        "package": (
            {"gale": {"bot.py": HELPED.replace("import", "from gale import", 1), "helpers.py": HELPERS}},
            ["bot.py", "gale/bot.py", "gale/helpers.py"],
        ),
        "data above": (
            {"src/agent.py": reads_data, "data/w.txt": "1"},
            ["bot.py", "data/w.txt", "src/agent.py"],
        ),
        "txt": ({"gale.py.txt": BOT}, [""]),
        "sent twice": (
            {"mybot.py": HELPED, "all.zip": {"mybot.py": HELPED, "helpers.py": HELPERS}},
            [*both, "mybot.py"],
        ),
    }
