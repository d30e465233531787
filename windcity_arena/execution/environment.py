"""The versions of what entrants run on: Python, the libraries that they import, runtimes and compilers.

An environment is a dict like `{"python": "3.12.3", "library numpy": "2.1.0", "program node": "20.11.1"}`.
Manifests store it, `reproduce` names where this machine differs, and a cluster refuses workers that differ.
"""

import os
import platform
import re
import shutil
import subprocess
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

from windcity_arena.base import Entrant, InputError, entry_files, printable, shorten
from windcity_arena.building import MissingTool, find_tool, find_toolchain, tool_name
from windcity_arena.execution.imports import imported_libraries
from windcity_arena.referee import find_program, with_interpreter
from windcity_arena.sandbox import library_folders, packages_elsewhere

MISSING = "not installed"
UNKNOWN = "installed"
"""It is there, but has no version that we can read."""

# Asking for a version runs a program outside the sandbox, and a stranger names it. So only these are run.
_VERSION_FLAGS = {
    **dict.fromkeys(("python", "python3", "pypy3", "node", "nodejs", "deno", "bun"), "--version"),
    **dict.fromkeys(("ruby", "perl", "php", "julia", "Rscript"), "--version"),
    **dict.fromkeys(("lua", "luajit"), "-v"),
    "java": "-version",
}
_ONLY_MAJOR_MATTERS = ("node", "nodejs", "java", "javac", "jar")
_VERSION = re.compile(r"\d+(?:\.\d+)+|\d+")


def describe_environment(entrants: Iterable[Entrant]) -> dict[str, str]:
    """This machine's version of everything that these entrants use. Their `source` paths must be readable."""
    return current_versions({"python"}.union(*map(used_by, entrants)))


def used_by(entrant: Entrant) -> set[str]:
    """The keys of an environment that matter to one entrant. Built-in bots play alike everywhere."""
    if entrant.kind == "builtin":
        return set()
    if entrant.command:
        return _compilers(entrant) | _program(entrant)
    libraries = {name.partition(".")[0] for name in entrant.preload} - {"windcity_arena"}
    if entrant.has_files:
        libraries |= imported_libraries(Path(entrant.source))
    return {"python", *(f"library {name}" for name in libraries)}


def _compilers(entrant: Entrant) -> set[str]:
    names = {name for command in entrant.build if (name := tool_name(command[0]))}
    if entrant.build:
        with suppress(MissingTool, InputError):  # then the names in its commands will do
            names = set(find_toolchain(entrant.build, entry_files(Path(entrant.source))).tools)
    return {f"compiler {name}" for name in names}


def _program(entrant: Entrant) -> set[str]:
    name = with_interpreter(entrant.command, entrant.source)[0]
    found = find_program([name], entrant.source)
    if found and not os.path.isabs(name) and Path(found).is_relative_to(os.path.abspath(entrant.source)):
        return {"processor"}  # it brings a binary
    if entrant.build and not (found and name in _VERSION_FLAGS):
        return set()  # the build makes it
    return {f"program {name}"}


def current_versions(keys: Iterable[str]) -> dict[str, str]:
    """This machine's version for each key."""
    return {key: _current_version(key) for key in sorted(keys)}


def differences(stored: Mapping[str, str], here: Mapping[str, str]) -> list[str]:
    """A phrase for each difference that can change play, such as `python is 3.11.9 here, not 3.12.3`.

    Versions count as equal if their first two numbers are, or the first for Node and Java.
    """
    return [
        printable(f"{shorten(key)} is {shorten(here[key])} here, not {shorten(version)}")
        if MISSING not in (version, here[key])
        else printable(f"{shorten(key)} is {shorten(here[key])} here, but was {shorten(version)}")
        for key, version in stored.items()
        if key in here and not equivalent(key, version, here[key])
    ]


def equivalent(key: str, one: str, other: str) -> bool:
    if UNKNOWN in (one, other):
        return MISSING not in (one, other)
    numbers = 1 if key.partition(" ")[2] in _ONLY_MAJOR_MATTERS else 2
    return one.split(".")[:numbers] == other.split(".")[:numbers]


def _current_version(key: str) -> str:
    kind, _, name = key.partition(" ")
    if kind == "python":
        implementation = platform.python_implementation()
        return ("" if implementation == "CPython" else f"{implementation} ") + platform.python_version()
    if kind == "processor":
        machine = platform.machine().lower()
        return {"amd64": "x86_64", "arm64": "aarch64"}.get(machine, machine)
    if kind == "library":
        return _library_version(name)
    if kind == "compiler":
        return _compiler_version(name)
    return _program_version(name) if kind == "program" else UNKNOWN


def _library_version(module: str) -> str:
    from importlib import machinery

    if module not in packages_elsewhere() and not machinery.PathFinder.find_spec(module, library_folders()):
        return MISSING
    try:
        return _installed_version(module) or UNKNOWN
    except FileNotFoundError:  # a package that is half installed has no metadata
        return UNKNOWN


def _installed_version(module: str) -> str:
    from importlib import metadata

    try:
        return metadata.version(module)  # most distributions are named after their module
    except metadata.PackageNotFoundError:
        owners = set(_distributions().get(module, ()))
        return metadata.version(owners.pop()) if len(owners) == 1 else ""


@cache
def _distributions() -> Mapping[str, list[str]]:
    from importlib.metadata import packages_distributions

    return packages_distributions()


def _compiler_version(name: str) -> str:
    try:
        return _version_in(find_tool(name).version)
    except MissingTool:
        return MISSING


def _program_version(name: str) -> str:
    program = find_program([name], os.devnull)
    if program is None:
        return MISSING
    if name not in _VERSION_FLAGS or shutil.which(name) is None:
        return UNKNOWN
    return _ask_version(os.path.realpath(program), _VERSION_FLAGS[name])


@cache
def _ask_version(program: str, flag: str) -> str:
    try:
        done = subprocess.run(
            [program, flag],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=os.path.dirname(program),
            env={name: value for name, value in os.environ.items() if not name.endswith("_OPTIONS")},
            timeout=30,
        )
    except (OSError, subprocess.TimeoutExpired):
        return UNKNOWN
    return _version_in(done.stdout.decode(errors="replace").strip().partition("\n")[0])


def _version_in(line: str) -> str:
    # Prefer a dotted one: "This is perl 5, version 36, subversion 0 (v5.36.0)". Java may say just "21".
    versions: list[str] = _VERSION.findall(line)
    return next((each for each in versions if "." in each), versions[0] if versions else UNKNOWN)
