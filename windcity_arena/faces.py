"""Gives a package its face: the names that other packages may import from it.

A package's `__init__.py` lists them as plain imports under `if TYPE_CHECKING:`, where type checkers and
editors find them. At run time each is imported when it is first used. That way a seat's process, and
`windcity --help`, load only the modules that they need.
"""

import sys
from importlib import import_module

# Until the command has loaded this module it cannot catch Ctrl-C, so nothing slow is imported at the top.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_faces: dict[str, dict[str, str]] = {}


def face_of(package: str) -> dict[str, str]:
    """Each name that the package lists, with the module that it comes from."""
    if package not in _faces:
        import ast

        with open(str(sys.modules[package].__file__), "rb") as file:
            statements = ast.parse(file.read()).body
        listing = next(statement for statement in statements if isinstance(statement, ast.If))
        _faces[package] = {
            alias.name: "." * line.level + (line.module or "")
            for line in listing.body
            if isinstance(line, ast.ImportFrom)
            for alias in line.names
        }
    return _faces[package]


def lazy_face(package: str) -> "tuple[Callable[[str], object], Callable[[], list[str]]]":
    """The package's `__getattr__` and `__dir__`."""
    known = vars(sys.modules[package])

    def find(name: str) -> object:
        if name not in face_of(package):
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        home = face_of(package)[name]
        is_submodule = home == "."
        module = import_module(f".{name}" if is_submodule else home, package)
        known[name] = module if is_submodule else getattr(module, name)
        return known[name]

    return find, lambda: sorted({*known, *face_of(package)})
