"""Each package offers just what its face lists, and lists just what another package uses."""

import ast
import pkgutil
from collections import defaultdict
from importlib import import_module
from pathlib import Path

import pytest

import windcity_arena
from windcity_arena.faces import face_of

SOURCE = Path(windcity_arena.__file__).parent
PACKAGES = sorted(
    path.parent.name for path in SOURCE.glob("*/__init__.py") if "lazy_face" in path.read_text("utf-8")
)


@pytest.fixture(scope="module")
def imported():
    names = defaultdict(set)
    for path in SOURCE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and (not node.level or path == SOURCE / "__init__.py"):
                names[(node.module or "").removeprefix("windcity_arena.")] |= {one.name for one in node.names}
    return names


@pytest.mark.parametrize("name", PACKAGES)
def test_a_face_lists_what_others_import(name, imported):
    package = import_module(f"windcity_arena.{name}")
    modules = {module.name for module in pkgutil.iter_modules(package.__path__)}
    listed = face_of(package.__name__).keys()
    assert listed & modules == set(), "once such a module is imported, it hides the name"
    assert listed == imported[name] - modules | set(getattr(package, "__all__", ()))


def test_every_public_name_can_be_imported():
    assert all(getattr(windcity_arena, name) for name in face_of("windcity_arena"))
    assert "run_tournament" in dir(windcity_arena)
    with pytest.raises(AttributeError, match="no attribute 'run_tornament'"):
        _ = windcity_arena.run_tornament
