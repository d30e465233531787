"""Imports libraries into a launcher, and makes sure that its children still have nothing in common."""

import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from windcity_arena.sdk import BUILTIN, EXPERT, MODULES, preload_plugin

LIGHT = ("numpy", BUILTIN, EXPERT)
"""The arena's own dependencies. Every other library is the organiser's, in whatever version."""


def load(libraries: Sequence[str], confined: bool) -> None:
    """Raises if they cannot be loaded, or not safely. Their bots must then load them themselves."""
    if set(libraries) <= set(LIGHT):
        return _import(libraries)
    if confined:
        from windcity_arena.sandbox import confine_launcher

        confine_launcher()
    before = _shared_by_forks()
    _import(libraries)
    gc.collect()
    if shared := _shared_by_forks() - before:
        raise RuntimeError(f"these libraries cannot be loaded ahead of time: {shared}")


def _import(libraries: Sequence[str]) -> None:
    for library in libraries:
        if library == BUILTIN:
            preload_plugin(library)
        else:
            for module in (library, *MODULES[library]):
                import_module(module)
    if "numba" in libraries:  # it loads half of itself when it first compiles
        sys.modules["numba"].njit(lambda number: number + 1)(1)


def _shared_by_forks() -> set[str]:
    """What this process has that a fork would share with the next, or lose: open files, memory, threads."""
    found = {f"thread {thread}" for thread in os.listdir("/proc/self/task")}
    descriptors = (f"/proc/self/fd/{number}" for number in os.listdir("/proc/self/fd"))
    found |= {f"{path} {os.readlink(path)}" for path in descriptors if os.path.lexists(path)}
    with open("/proc/self/maps", errors="replace") as maps:
        # A shared mapping that is read-only counts too, unless a file backs it: `mprotect` may open it up.
        for line in maps:
            rights = line.split()[1]
            if rights.endswith("s") and ("w" in rights or line.rstrip().endswith("(deleted)")):
                found.add(line)
    return found
