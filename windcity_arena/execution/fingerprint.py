"""Notices that this machine has changed under an entrant, even where no version number shows it."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from hashlib import sha256
from pathlib import Path, PurePosixPath

from windcity_arena.base import Entrant, InputError, entry_files, file_stamp
from windcity_arena.building import Command, MissingTool, find_toolchain, tool_name
from windcity_arena.referee import find_program, with_interpreter
from windcity_arena.sandbox import library_folders
from windcity_arena.version import __version__

_SYSTEM_LIBRARIES = "/etc/ld.so.cache"
"""It is rewritten whenever a shared library is installed, upgraded or removed."""


class Machine:
    """This machine at one moment. Make another to look again."""

    def __init__(self) -> None:
        self._toolchain: Callable[..., object] = cache(_toolchain)

    def fingerprint(self, entrant: Entrant) -> str:
        """A hash of all that the entrant runs on. It does not depend on where the entrant's files lie."""
        parts = [__version__, file_stamp(_SYSTEM_LIBRARIES)]
        if not entrant.command:
            return _hash(*parts, self._python)
        program = with_interpreter(entrant.command, entrant.source)[0]
        installed = tool_name(program) and find_program([program], os.devnull)
        kinds_of_file: tuple[str, ...] = ()
        with suppress(InputError):  # whoever plays the entry reports that
            kinds_of_file = _one_file_of_each_kind(entrant.source) if entrant.build else ()
        tools = tuple(command[:1] for command in entrant.build)
        return _hash(*parts, file_stamp(installed), self._toolchain(tools, kinds_of_file))

    @cached_property
    def _python(self) -> str:
        """All installed packages count, since an entry's source does not show what its libraries import."""
        names, libraries = set(), library_folders()
        for folder in filter(os.path.isdir, map(os.path.abspath, sys.path)):
            with suppress(OSError):
                found = os.listdir(folder)
                names |= {name for name in found if folder in libraries or name.endswith(".dist-info")}
        return _hash(sys.version, sorted(names - {"__pycache__"}))


def _toolchain(commands: tuple[Command, ...], files: tuple[str, ...]) -> object:
    try:
        tools = find_toolchain(commands, files).tools
    except MissingTool:
        return None
    return sorted((name, tool.version, tool.stamp) for name, tool in tools.items())


@lru_cache(maxsize=4096)
def _one_file_of_each_kind(source: str) -> tuple[str, ...]:
    """A made-up file name for each ending in the entry.

    The endings decide which compilers its `make` may call.
    """
    return tuple(sorted({f"file{PurePosixPath(name).suffix}" for name in entry_files(Path(source))}))


def _hash(*parts: object) -> str:
    return sha256(repr(parts).encode()).hexdigest()
