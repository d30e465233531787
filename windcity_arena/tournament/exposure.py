"""Keeps what is private to the organiser out of the bots' reach."""

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from windcity_arena.base import InputError
from windcity_arena.building import (
    LANGUAGES,
    MissingTool,
    Toolchain,
    find_toolchain,
    readable_by_build,
    readable_paths,
)
from windcity_arena.referee import find_program, with_interpreter
from windcity_arena.tournament.config import DEMO
from windcity_arena.tournament.plan import RunPlan

_INSTALLED = ("bin", "lib", "lib64", "libexec", "include")


def refuse_exposure(plan: RunPlan, folder: Path) -> None:
    """Refuses a run whose folder, config or secret one of its own bots, or that bot's build, could read."""
    private = [path for path in (folder, plan.config.path, plan.config.secret) if path]
    for entrant in plan.originals:
        for path in private if entrant.has_files else ():
            if path.resolve().is_relative_to(entrant.source):
                raise InputError(
                    f"{path} lies inside the folder of the bot {entrant.name}, which could read it. "
                    "Give the bot a folder of its own."
                )
    if plan.draft.isolation == "sandbox":
        programs = {
            find_program(with_interpreter(bot.command, bot.source), bot.source)
            for bot in plan.entrants
            if bot.command and bot.toolchain is None
        }
        builders = {bot.toolchain: bot for bot in plan.entrants if bot.build}.values()
        by_builds = [place for bot in builders for place in readable_by_build(bot)]
        for path in private:
            if path != DEMO:
                _refuse_readable(path, sorted(filter(None, programs)), by_builds)


def refuse_readable_place(folder: Path) -> None:
    """For a contest whose entries are still to come, so it allows for every tool that one could choose."""
    _refuse_readable(folder, [], _readable_by_builds(os.environ.get("PATH", os.defpath)))


def _refuse_readable(path: Path, programs: list[str], by_builds: Iterable[str]) -> None:
    from windcity_arena.sandbox import readable_through  # only Linux has the sandbox

    if place := readable_through(path, programs):
        raise InputError(f"{path} lies in {place}, which every bot may read. Move it elsewhere.")
    real = path.resolve()
    for place in by_builds:
        if real.is_relative_to(place):
            raise InputError(f"{path} lies in {place}, which a build can read. Move it elsewhere.")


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
