"""What is started for an entrant: our Python with its fixed environment, or a command bot's own program."""

import json
import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from windcity_arena.base import ArenaError, Entrant, Program, quote
from windcity_arena.referee.processes.child import ChildSpec
from windcity_arena.sandbox import library_folders, packages_elsewhere
from windcity_arena.sdk import EXPERT, PRELOADABLE

_ONE_THREAD = ("OMP", "OPENBLAS", "MKL", "NUMEXPR", "NUMBA", "BLIS", "RAYON")
# What an interpreter may need in order to start at all, and how the organiser pinned NumPy's arithmetic.
_PASSED_ON = ("LD_LIBRARY_PATH", "SYSTEMROOT", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


def environment() -> dict[str, str]:
    return {
        "PYTHONHASHSEED": "0",
        "PATH": os.defpath,
        "HOME": "/nonexistent",
        "USER": "bot",
        "LANG": "C.UTF-8",
        "TZ": "UTC",
        "ORT_DISABLE_TELEMETRY": "1",  # onnxruntime would write to HOME, and report to its maker
        "VECLIB_MAXIMUM_THREADS": "1",
        **{f"{library}_NUM_THREADS": "1" for library in _ONE_THREAD},
        **{name: os.environ[name] for name in _PASSED_ON if name in os.environ},
    }


def command_line(role: str, *arguments: Any) -> list[str]:
    """Runs `main(*arguments)` of the module `role` in this package."""
    flags = ["-S", "-P", "-u", "-X", "utf8", *(["-B"] if sys.dont_write_bytecode else [])]
    order = json.dumps([role, library_folders(), packages_elsewhere(), arguments])
    return [sys.executable, *flags, str(Path(__file__).with_name("boot.py")), order]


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
    # Node does not start if it may not read OpenSSL's settings, and each build of it keeps those elsewhere.
    variables = (("OPENSSL_CONF", os.devnull), *program.environment.items())
    return ChildSpec(program.folder, (path, *command[1:]), (), tuple(program.readable), variables)


def find_program(command: Sequence[str], folder: str) -> str | None:
    """A path is relative to the bot's folder. A bare name is looked up on PATH, and then in that folder."""
    name = command[0]
    folder = os.path.dirname(folder) if os.path.isfile(folder) else folder
    found = None if os.path.dirname(name) else _on_path(name)
    found = found or os.path.join(folder, name)
    return os.path.abspath(found) if os.path.isfile(found) else None


def with_interpreter(command: Sequence[str], folder: str) -> tuple[str, ...]:
    """The command, but a script of the bot's own comes after the interpreter that its `#!` line names.

    The sandbox admits one program, so it must be that interpreter. Only its name is taken, to be found on
    PATH: a bot may read its program, and a script must not pick any file that it likes.
    """
    script = find_program(command, folder)
    if script is None or not script.startswith(os.path.join(os.path.abspath(folder), "")):
        return tuple(command)
    try:
        with open(script, "rb") as file:
            line = file.readline(256).decode("utf-8-sig", "replace").replace("\0", "")
    except OSError:
        return tuple(command)
    words = line[2:].split() if line.startswith("#!") else []
    if words and os.path.basename(words[0]) == "env":
        words = words[2:] if words[1:2] == ["-S"] else words[1:]
    return (os.path.basename(words[0]), *words[1:], script, *command[1:]) if words else tuple(command)


def _on_path(name: str) -> str | None:
    """Looks past the shims of pyenv, asdf and the like: they start processes and need the user's home."""
    found = shutil.which(name)
    if found is None or not _holds_shims(os.path.dirname(found)):
        return found
    if name in ("python", "python3"):
        return sys.executable
    others = [folder for folder in os.get_exec_path() if not _holds_shims(folder)]
    return shutil.which(name, path=os.pathsep.join(others))


def _holds_shims(folder: str) -> bool:
    return os.path.basename(os.path.normpath(folder)) == "shims"
