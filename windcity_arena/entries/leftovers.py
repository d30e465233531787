"""What tools leave in an author's folder and no bot needs: environments, build caches and results.

These are dropped before any limit applies, since a virtual environment alone holds links and thousands of
files.
"""

import os
from collections.abc import Callable, Collection
from pathlib import Path

from windcity_arena.base import entry_files, is_litter
from windcity_arena.entries.layout import COMMAND_FILE

Parts = tuple[str, ...]
ListFolder = Callable[[Parts], Collection[str]]
"""The names in a folder of the hand-in; none for a file."""

_VENV_PARTS = {"pyvenv.cfg", "bin", "lib", "lib64", "include", "share", "etc", "scripts", "cachedir.tag"}
_CARGO_CACHES = {"deps", "build", "incremental", "examples"}
_JAVA_PROJECT_FILES = ("pom.xml", "build.gradle", "build.gradle.kts")
_CMAKE_FILES = {"CMakeFiles", "CMakeCache.txt", "cmake_install.cmake", "Makefile", "build.ninja", "_deps"}
_MAC_FOLDER_ICON = "Icon\r"


def wanted_names(folder: Parts, list_folder: ListFolder) -> list[str]:
    """The names in `folder` that may belong to a bot."""
    names = {name for name in list_folder(folder) if not is_litter(name) and name != _MAC_FOLDER_ICON}
    is_results = {"manifest.json", "games"} <= names and bool({"leaderboard.json", "seed.secret"} & names)
    if is_results or "conda-meta" in names:
        return []
    if _is_venv(folder, names, list_folder):  # `python -m venv .` puts these beside the author's own files
        names = {name for name in names if name.lower() not in _VENV_PARTS}
    if "Cargo.toml" in names and COMMAND_FILE not in names:  # a bot.yaml may name a program in there
        names.discard("target")
    if COMMAND_FILE not in names and not names.isdisjoint(_JAVA_PROJECT_FILES):
        names -= {"target", "build"}
    if "CMakeFiles" in names:  # CMake has built here
        may_be_named = any(COMMAND_FILE in list_folder(folder[:depth]) for depth in range(len(folder) + 1))
        names = names - _CMAKE_FILES if may_be_named or "CMakeLists.txt" in names else set()
    if "target" in folder[-3:-1] and {"deps", "incremental"} <= names:
        names -= _CARGO_CACHES
    return sorted(names)


def _is_venv(folder: Parts, names: set[str], list_folder: ListFolder) -> bool:
    if "pyvenv.cfg" in names:
        return True
    if not folder or "env" not in folder[-1].lower():  # elsewhere, libraries were put there on purpose
        return False
    libraries = [(*folder, "Lib"), *((*folder, "lib", python) for python in list_folder((*folder, "lib")))]
    return any("site-packages" in list_folder(library) for library in libraries)


def wanted_files(folder: Path) -> dict[str, Path]:
    """As `entry_files`, with its limits, but also without leftovers such as a virtual environment."""

    def list_folder(parts: Parts) -> list[str]:
        try:
            return os.listdir(folder.joinpath(*parts))
        except (FileNotFoundError, NotADirectoryError):
            return []

    return entry_files(folder, lambda path: wanted_names(path.relative_to(folder).parts, list_folder))
