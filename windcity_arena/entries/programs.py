"""Entries that are programs and not Python plugins: a lone source file, a project, or a bot.yaml."""

import json
import os
import shlex
from pathlib import Path

from windcity_arena.base import Entrant, InputError, Node, entry_files, hash_entry, quote, read_yaml
from windcity_arena.building import (
    BUILT_PROGRAM,
    PROJECT_FILES,
    RUNTIMES,
    SOURCE_SUFFIXES,
    Command,
    MissingTool,
    Recipe,
    find_tool,
    find_toolchain,
    lone_file_recipe,
    project_recipe,
    tool_name,
)
from windcity_arena.entries.folder_recipes import folder_recipe
from windcity_arena.entries.layout import COMMAND_FILE
from windcity_arena.referee import find_program, with_interpreter

MAX_BUILD_COMMANDS = 20
_SHELL_WORDS = {"&&", "||", "|", ";", ">", ">>", "<"}


class MissingToolchain(InputError):
    """The entry may be sound, but this machine lacks a program that builds or runs it."""

    def __init__(self, message: str, program: str = "") -> None:
        super().__init__(message)
        self.program = program


def is_program(path: Path) -> bool:
    """Whether `program_entrant` takes this path. It goes by the names of files alone."""
    if not os.path.isdir(path):
        return path.suffix.lower() in SOURCE_SUFFIXES and os.path.isfile(path)
    if os.path.isfile(path / COMMAND_FILE):
        return True
    return not os.path.isfile(path / "bot.py") and any(os.path.isfile(path / name) for name in PROJECT_FILES)


def program_entrant(path: Path) -> Entrant | None:
    """The entrant that a file or folder is, or None if it is no program. Nothing is built yet."""
    if not is_program(path):
        return None
    keys = _read_command_file(path) if os.path.isfile(path / COMMAND_FILE) else {}
    if "command" in keys:
        command = read_command(keys["command"])
        if "build" not in keys:
            if command[0] == "node" and find_program(command, str(path)) is None:  # it may be behind a shim
                return _from_source(path, Recipe((), command), keys["command"].place)
            return command_entrant(path, command, keys["command"])
        recipe = Recipe(_read_build(keys["build"]), _built_command(command, path, keys["command"]))
        return _from_source(path, recipe, keys["build"].place)
    if "build" in keys:
        return _from_source(path, Recipe(_read_build(keys["build"]), (BUILT_PROGRAM,)), keys["build"].place)
    return _from_source(path, _usual_recipe(path, keys), str(path))


def _usual_recipe(path: Path, keys: dict[str, Node]) -> Recipe:
    """For an entry that has no `build` and no `command`."""
    if not path.is_dir():
        return lone_file_recipe(path)
    flags = read_command(keys["flags"]) if "flags" in keys else ()
    if recipe := project_recipe(path):
        if flags:
            raise keys["flags"].error(f"these do not reach `{recipe.build[0][0]}`. Remove them.")
        return recipe
    if recipe := folder_recipe(path, str(path), flags=flags):
        return recipe
    raise InputError(
        f"{path / COMMAND_FILE}: `command` is missing, and no source beside it starts a program. Say how the "
        "bot starts, as in `command: [ruby, bot.rb]`."
    )


def program_summary(path: Path) -> str:
    """The `summary` in a program's bot.yaml, if it has one."""
    keys = _read_command_file(path) if os.path.isfile(path / COMMAND_FILE) else {}
    return keys["summary"].text() if "summary" in keys else ""


def declared_options(path: Path) -> list[str] | None:
    """The names under `options` in a program's bot.yaml. None if it does not say which options it reads."""
    keys = _read_command_file(path) if os.path.isfile(path / COMMAND_FILE) else {}
    if "options" not in keys:
        return None
    if keys["options"].is_mapping:
        raise keys["options"].error(
            "list only the options' names, as in `options: [depth, greed]`. Their defaults go in the code."
        )
    names = keys["options"].items(0, 1000) if keys["options"].is_list else [keys["options"]]
    return [name.strip() for node in names for name in node.text().split(",")]


def infer_command_file(folder: Path, label: str, main: str) -> str:
    """The text of a bot.yaml for the program that starts at the file `main`. Messages call it `label`."""
    recipe = folder_recipe(folder, label, main)
    assert recipe is not None
    keys = {key: value for key, value in recipe._asdict().items() if value not in ((), (BUILT_PROGRAM,))}
    return "".join(f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in keys.items())


def command_entrant(folder: Path, command: Command, node: Node) -> Entrant:
    """A program that needs no build. `node` is where the command was written."""
    source = folder.resolve()
    needed = with_interpreter(command, str(source))
    if find_program(needed, str(source)) is None:
        cure = "Install it; a version manager's shim does not count."
        if os.path.dirname(needed[0]) and not os.path.isabs(needed[0]):
            cure = f"If it is compiled from source, add `build` to {COMMAND_FILE}."
        error = node.error(
            f"the program {quote(needed[0])} is neither on PATH nor in {folder}. "
            + ("Put commas between the command's words." if " " in needed[0] else cure)
        )
        raise (
            MissingToolchain(str(error), needed[0])
            if tool_name(needed[0]) and " " not in needed[0]
            else error
        )
    program = find_program(command, str(source)) or ""
    is_own = not os.path.isabs(command[0]) and program == os.path.abspath(source / command[0])
    if is_own and Path(program) not in entry_files(source).values():
        raise node.error(
            f"the program {quote(command[0])} is hidden or outside {folder}, so no part of the entry. "
            "Move it into that folder, under a name that does not start with a dot."
        )
    name = os.path.basename(os.path.abspath(folder))
    return Entrant(name, "command", str(source), command=command, sha256=hash_entry(source))


def read_command(node: Node) -> tuple[str, ...]:
    if node.is_list:
        return tuple(word.text() for word in node.items(1, 1000))
    try:
        words = shlex.split(node.text())
    except ValueError:
        words = []
    if not words:
        raise node.error("write the command as a list, such as `[node, bot.js]`.")
    return tuple(words)


def _read_command_file(folder: Path) -> dict[str, Node]:
    keys = read_yaml(folder / COMMAND_FILE).fields(
        optional=["command", "build", "flags", "summary", "options"]
    )
    if "flags" in keys and ("build" in keys or "command" in keys):
        raise keys["flags"].error(
            "they are for a bot without `build` and `command`. Put them in one of those."
        )
    return keys


def _read_build(node: Node) -> tuple[Command, ...]:
    """One command or a list of them. Each is a list of words, or a line of them."""
    items = node.items(1, 1000) if node.is_list else []
    if items and (any(item.is_list for item in items) or all(" " in item.text().strip() for item in items)):
        commands = node.items(1, MAX_BUILD_COMMANDS)
    else:
        commands = [node]
    return tuple(map(_read_build_command, commands))


def _read_build_command(node: Node) -> Command:
    if node.is_list:
        command = tuple(word.text() for word in node.items(1, 1000))
    elif "\n" in node.text().strip():
        raise node.error("this is several lines. Write a list of commands, with `- ` before each.")
    else:
        command = read_command(node)
    if " " in command[0]:
        raise node.error(f"{quote(command[0])} is no program. Put commas between the command's words.")
    if operator := next((word for word in command if word in _SHELL_WORDS), None):
        raise node.error(
            f"{quote(operator)} needs a shell, and a build has none. Give a list of commands, or "
            '`[sh, -c, "..."]`.'
        )
    return command


def _built_command(command: Command, folder: Path, node: Node) -> Command:
    """The command, with `./` before a program that is not on PATH and so must come from the build.

    Later, a missing `./program` is the entry's fault, and any other missing program is the machine's.
    """
    if " " in command[0]:
        raise node.error(f"{quote(command[0])} is no program. Put commas between the command's words.")
    if ".." in Path(command[0]).parts:
        raise node.error(f"the program {quote(command[0])} lies outside {folder}. Build it in that folder.")
    name = tool_name(command[0])
    if name is None or name in RUNTIMES or find_program([name], os.devnull):
        return command
    return (f"./{name}", *command[1:])


def _from_source(path: Path, recipe: Recipe, place: str) -> Entrant:
    source = path.resolve()
    try:
        toolchain = find_toolchain(recipe.build or [recipe.command], entry_files(source))
        if tool_name(recipe.command[0]) in RUNTIMES:
            find_tool(os.path.basename(recipe.command[0]))
    except MissingTool as error:
        raise MissingToolchain(f"{place}: {error}", error.name) from None
    return Entrant(
        os.path.basename(os.path.abspath(path)) if path.is_dir() else path.stem,
        "command",
        str(source),
        command=recipe.command,
        sha256=hash_entry(source),
        build=recipe.build,
        toolchain=toolchain.description,
    )
