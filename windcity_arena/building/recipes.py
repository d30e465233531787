"""How a lone source file, or a Cargo or Go project, is built and started.

An entry in an arena's bots/ gets these commands anew each time, so a change to them needs a new edition.
"""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from windcity_arena.base import MAX_BYTES, InputError, decode, entry_files, printable, read_bytes, shorten

Command = tuple[str, ...]

SOURCE_SUFFIXES = (".c", ".cpp", ".cc", ".cxx", ".rs", ".go", ".java", ".js", ".mjs")
PROJECT_FILES = ("Cargo.toml", "go.mod")
RUNTIMES = ("java", "node")
MAX_PROJECT_FILE = 4 * 2**20

# The JVM sizes its first heap by the machine's memory, and prints its warnings where the replies go.
JAVA = ("java", "-XX:+UseSerialGC", "-Xms16m", "-XX:-UsePerfData", "-Xlog:disable")
JAVAC = ("javac", "-encoding", "UTF-8", "-d", "classes")
_COMMENTS_AND_STRINGS = re.compile(
    r'//[^\n]*|/\*.*?(?:\*/|\Z)|""".*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*"?|\'\\?.\'', re.DOTALL
)
_JAVA_TOKENS = re.compile(
    r"[{};]|\bpublic\b|\b(?:class|record|enum|interface)\s+([\w$]+)|\bvoid\s+main\s*\(|\bpackage\s+([\w.]+)"
)


class Recipe(NamedTuple):
    build: tuple[Command, ...]
    command: Command


def lone_file_name(file: Path) -> str:
    """What a lone file is called while it is built. That follows from its contents, as its hash does."""
    suffix = file.suffix.lower()
    return f"{JavaFile(file).public or 'Bot'}.java" if suffix == ".java" else f"bot{suffix}"


def lone_file_recipe(file: Path) -> Recipe:
    name = lone_file_name(file)
    if name.endswith(".java"):
        main = only_one(JavaFile(file).main_classes, "class with a `main` method", file)
        return Recipe(((*JAVAC, name),), (*JAVA, "-cp", "classes", main))
    if name.endswith((".js", ".mjs")):
        return Recipe((), ("node", name))
    return Recipe((compile_command(file.suffix.lower(), [name]),), ("./bot.out",))


def project_recipe(folder: Path) -> Recipe | None:
    if (folder / "Cargo.toml").is_file():
        name = _cargo_program(folder)
        build = ("cargo", "build", "--release", "--offline", "--quiet", f"--bin={name}")
        return Recipe((build,), (f"./target/release/{name}",))
    if (folder / "go.mod").is_file():
        return Recipe((("go", "build", "-o", "bot.out", _go_package(folder)),), ("./bot.out",))
    return None


def compile_command(language: str, names: Sequence[str], flags: Command = ()) -> Command:
    """Makes `bot.out` of the files `names`. `language` is the suffix of one that is compiled natively."""
    files = as_arguments(names)
    if language == ".rs":
        return ("rustc", "--edition=2021", "-O", *flags, "-o", "bot.out", *files)
    if language == ".go":
        return ("go", "build", *flags, "-o", "bot.out", *files)
    if language == ".c":
        return ("cc", "-O2", "-pthread", "-o", "bot.out", *files, *flags, "-lm")
    return ("c++", "-std=gnu++20", "-O2", "-pthread", "-o", "bot.out", *files, *flags)


def as_arguments(names: Sequence[str]) -> list[str]:
    """File names that no compiler takes for options."""
    return [f"./{name}" if name.startswith(("-", "@")) else name for name in names]


def only_one(candidates: Sequence[str], what: str, place: str | Path) -> str:
    if len(candidates) == 1:
        return candidates[0]
    if not candidates:
        raise InputError(f"{place}: there is no {what}. A bot is a whole program: add one.")
    raise InputError(
        f"{place}: there is more than one {what} ({printable(shorten(', '.join(candidates), 200))}). "
        "Keep one, or name it in a bot.yaml with `build` and `command`."
    )


def _bot_among(programs: list[str]) -> list[str]:
    """Of a project's several programs, the one that is called `bot`, if there is one."""
    return [name for name in programs if PurePosixPath(str(name)).name == "bot"] or programs


def without_comments(source: str, or_strings: bool = False) -> str:
    """For the languages whose comments and strings are written as in C."""
    return _COMMENTS_AND_STRINGS.sub(
        lambda match: " " if or_strings or match[0][0] == "/" else match[0], source
    )


def _code(file: Path) -> str:
    return without_comments(decode(read_bytes(file, MAX_BYTES), str(file)), or_strings=True)


class JavaFile:
    """The name of a file's public class, and the full names of its classes that have a `main`."""

    def __init__(self, file: Path) -> None:
        self.public: str | None = None
        self.main_classes: list[str] = []
        package, is_public, declared = "", False, None
        blocks: list[str | None] = []  # for each open brace, the class that it opened
        for token in _JAVA_TOKENS.finditer(_code(file)):
            if token[0] == "public":
                is_public = True
            elif token[1]:
                declared = token[1][:200]
                if is_public and not blocks:
                    self.public = declared
            elif token[2]:
                package = token[2][:200] + "."
            elif token[0].startswith("void"):
                name = package + ("$".join(filter(None, blocks[:10])) or "Bot")
                if name not in self.main_classes[-1:]:
                    self.main_classes.append(name)
            else:
                if token[0] == "{":
                    blocks.append(declared)
                elif token[0] == "}" and blocks:
                    blocks.pop()
                is_public, declared = False, None
        if package + (self.public or "") in self.main_classes:
            self.main_classes = [package + (self.public or "")]


def read_toml(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(decode(read_bytes(file, MAX_PROJECT_FILE), str(file)))
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file}: this is not valid TOML ({printable(str(error))}). Correct it.") from None


def _cargo_program(folder: Path) -> str:
    file = folder / "Cargo.toml"
    names = _cargo_programs(folder)
    if not names:  # a workspace, whose members lie below it
        members = [path.parent for name, path in entry_files(folder).items() if name.endswith("/Cargo.toml")]
        own = [member for member in members if "vendor" not in member.relative_to(folder).parts]
        names = [name for member in own for name in _cargo_programs(member)]
    name = only_one(_bot_among(names), "program (src/main.rs or [[bin]])", file)
    if not isinstance(name, str) or not re.fullmatch(r"[\w-]{1,200}", name):
        raise InputError(f"{file}: the program has no proper `name`. Use letters, digits, `-` and `_`.")
    return name


def _cargo_programs(folder: Path) -> list[str]:
    file = folder / "Cargo.toml"
    manifest = read_toml(file)
    try:
        package = manifest.get("package", {})
        if "default-run" in package:
            return [package["default-run"]]
        declared = {str(program.get("path", "")): program["name"] for program in manifest.get("bin", [])}
        if (folder / "src/main.rs").is_file() and package:
            return [declared.get("src/main.rs") or declared.get("") or package["name"]]
    except (KeyError, TypeError, AttributeError):
        raise InputError(f"{file}: [package] and each [[bin]] need a `name`. Add it.") from None
    return [*map(str, declared.values())] or sorted(path.stem for path in (folder / "src/bin").glob("*"))


def _go_package(folder: Path) -> str:
    """The package `main`: the module's top folder, or else the only one, such as ./cmd/bot."""
    packages = {
        str(PurePosixPath(name).parent)
        for name, path in entry_files(folder).items()
        if name.endswith(".go")
        and not name.endswith("_test.go")
        and not name.startswith("vendor/")
        and re.match(r"\s*package\s+main\b", _code(path))
    }
    if "." in packages:
        return "."
    return "./" + only_one(_bot_among(sorted(packages)), "package `main`", folder / "go.mod")
