"""From an entrant to the `ChildSpec` of its process."""

import os

from windcity_arena.base import ArenaError, Entrant, Program, quote
from windcity_arena.referee.processes.child import ChildSpec
from windcity_arena.referee.processes.programs import find_program, with_interpreter
from windcity_arena.sdk import EXPERT, PRELOADABLE


def python_spec(entrant: Entrant) -> ChildSpec:
    wanted = entrant.preload
    if entrant.kind == "builtin" and entrant.bot == "expert":
        wanted = (*wanted, "numpy", EXPERT)
    preload = tuple(library for library in PRELOADABLE if library in wanted)
    return ChildSpec(entrant.source if entrant.has_files else None, (), preload)


def command_spec(name: str, program: Program) -> ChildSpec:
    command = with_interpreter(program.command, program.folder)
    path = find_program(command, program.folder)
    if path is None:
        raise ArenaError(f"{name} needs the program {quote(command[0])}. Install it here.")
    if not os.access(path, os.X_OK):
        raise ArenaError(f"{path} may not be executed. Use `chmod +x`, on a disk that is not `noexec`.")
    variables = tuple(program.environment.items())
    return ChildSpec(program.folder, (path, *command[1:]), (), tuple(program.readable), variables)
