"""Follows a project's CMakeLists.txt or Makefile, and finds the program that the build has made."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from windcity_arena.base import Entrant, decode, entry_files, printable, shorten
from windcity_arena.building.recipes import Recipe
from windcity_arena.building.toolchains import has_tool, tool_name

BUILT_PROGRAM = "./built-program"
"""In a command, it stands for the one program that the build makes, whatever that is called."""
BUILD_FILES = {
    "CMakeLists.txt": "cmake",
    **dict.fromkeys(("GNUmakefile", "makefile", "Makefile"), "make"),
    "pom.xml": "mvn",
    **dict.fromkeys(("build.gradle", "build.gradle.kts"), "gradle"),
}
"""The name of each kind of build file, with the tool that reads it."""

_CMAKE_FOLDER = "arena-build"
_CMAKE_OPTIONS = ("-DCMAKE_BUILD_TYPE=Release", "-DBUILD_TESTING=OFF", "--no-warn-unused-cli")
_BUILDS = {
    "cmake": (
        ("cmake", "-S", ".", "-B", _CMAKE_FOLDER, *_CMAKE_OPTIONS),
        ("cmake", "--build", _CMAKE_FOLDER),
    ),
    "make": (("make",),),
}
_MAKES_A_PROGRAM = {  # a build file without these may only typeset a report, or be a part of a project
    "cmake": re.compile(r"(?i)\b(?:project|add_executable)\s*\("),
    "make": re.compile(
        r"\b(?:CC|CXX|CFLAGS|CXXFLAGS|LDLIBS|gcc|cc|clang|rustc|go build)\b|\+\+|\.(?:o|c|cpp)\b"
    ),
}
_NEED_A_NETWORK = {"mvn": "Maven", "gradle": "Gradle"}
_PROGRAM_STARTS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"MZ\x90\x00")  # on Linux, macOS and Windows
_LIBRARY = re.compile(r"\.(?:o|obj|lo|dylib|dll|so[.\d]*)$")
_READ_AT_MOST = 32 * 2**20


def build_file_recipe(files: Mapping[str, Path]) -> Recipe | None:
    """None unless a build file at the top of `files` makes a program, with a tool that this machine has."""
    for name, tool in BUILD_FILES.items():
        text = decode(_start_of(files[name], 2**20), name) if name in files else ""
        if tool in _BUILDS and _MAKES_A_PROGRAM[tool].search(text) and has_tool(tool):
            return Recipe(_BUILDS[tool], (BUILT_PROGRAM,))
    return None


def unused_build_files(entrant: Entrant) -> Iterator[str]:
    """A sentence for each build file at the top of a program's folder that its build does not follow."""
    files = entry_files(Path(entrant.source)) if entrant.command else {}
    tools = {tool_name(command[0]) for command in entrant.build}
    may_run_any = any(tool is None or tool in ("sh", "bash", "make") for tool in tools)
    for name, tool in BUILD_FILES.items():
        if name in files and tool in _NEED_A_NETWORK:
            yield (
                f"{name} was not followed: {_NEED_A_NETWORK[tool]} needs a network, and a build has none. "
                "Hand in the jars that the bot needs."
            )
        elif name in files and not has_tool(tool):
            yield f"{name} was not followed: this machine has no `{tool}`."
        elif name in files and tool not in tools and not may_run_any:
            yield f"{name} was not followed. To use it, name `{tool}` under `build` in bot.yaml."


def programs_in(folder: Path) -> list[Path]:
    """The native programs in a build's folder, without the ones with which CMake tries the compiler."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(set(folders) - {"CMakeFiles"})
        paths = [Path(parent, name) for name in sorted(names) if not _LIBRARY.search(name)]
        found += [path for path in paths if _is_plain_file(path) and _start_of(path, 4) in _PROGRAM_STARTS]
    return found


class NoSingleProgram(Exception):
    """The message is for the author."""


def built_program(folder: Path) -> str:
    """The path of the bot among the programs that a build has made, which may include tests and tools."""
    programs = {path.relative_to(folder).as_posix(): path for path in programs_in(folder)}
    names = list(programs)
    if 1 < len(names) <= 50:
        # The bot's binary contains the protocol's words. So may a test's, so the names are looked at next.
        names = [name for name in names if _has_protocol(programs[name])] or names
        names = [name for name in names if not re.search("(?i)test|bench|train|tune|debug", name)] or names
        if len({_start_of(programs[name], _READ_AT_MOST) for name in names}) == 1:  # copies of one program
            names = names[:1]
    if len(names) == 1 and names[0].isprintable():
        return names[0]
    made = f"{len(names)} programs ({printable(shorten(', '.join(names), 200))})" if names else "no program"
    raise NoSingleProgram(
        f"the build made {made}. Have it make just the bot, or name that under `command` in bot.yaml."
    )


def _has_protocol(program: Path) -> bool:
    data = _start_of(program, _READ_AT_MOST)
    return b"ready" in data and b"answer" in data


def _is_plain_file(path: Path) -> bool:
    """A build can leave links to anywhere, and pipes that would block a reader."""
    return not path.is_symlink() and path.is_file()


def _start_of(path: Path, size: int) -> bytes:
    with open(path, "rb") as file:
        return file.read(size)
