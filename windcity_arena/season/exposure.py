"""Keeps a season's folder, with its secret and its sources, out of the reach of bots and builds."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path

from windcity_arena.base import InputError
from windcity_arena.building import LANGUAGES, MissingTool, Toolchain, find_toolchain, readable_paths

_INSTALLED = ("bin", "lib", "lib64", "libexec", "include")


def refuse_readable_place(folder: Path) -> None:
    """It allows for every entry that could come, since an entry chooses its own tools."""
    from windcity_arena.sandbox import readable_through  # only Linux has the sandbox

    if place := readable_through(folder, []):
        raise InputError(f"{folder} lies in {place}, which bots can read. Keep the contest elsewhere.")
    real = folder.resolve()
    for place in _readable_by_builds(os.environ.get("PATH", os.defpath)):
        if real.is_relative_to(place):
            raise InputError(f"{folder} lies in {place}, which a build can read. Keep the contest elsewhere.")


@cache
def _readable_by_builds(search_path: str) -> list[str]:
    places = set(readable_paths(Toolchain({})))
    for tool in LANGUAGES.values():
        with suppress(MissingTool):
            places.update(find_toolchain([[tool]], []).readable)
    # A build may name any other program on PATH, and can then read where that is installed.
    homes: set[str] = set()
    for folder in filter(os.path.isabs, search_path.split(os.pathsep)):
        with suppress(OSError), os.scandir(folder) as programs:
            homes.add(os.path.realpath(folder))
            homes.update(os.path.dirname(os.path.realpath(each)) for each in programs if each.is_symlink())
    for home, name in map(os.path.split, homes):
        places.update(os.path.join(home, part) for part in _INSTALLED if name == "bin")
    return sorted(set(map(os.path.realpath, places)))
