"""Finding the program of a command bot."""

import os
import shutil
import sys
from collections.abc import Sequence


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
