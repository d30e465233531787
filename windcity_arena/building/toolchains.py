"""Finds the compilers that a build needs, and names their versions.

A version manager's shim (rustup, asdf, jenv and so on) needs the user's home, which a build may not read. So
each known compiler is asked, outside the sandbox, where it is really installed. Only the fixed commands in
this file are run for that, and never in an entry's folder, where a `rust-toolchain.toml` can name anything.
"""

import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path, PurePosixPath

from windcity_arena.base import file_stamp, printable, quote, shorten


class MissingTool(Exception):
    """This machine lacks a program that a build needs. The message names it, and says what to install."""

    name = ""
    """The name of the program."""


@dataclass(frozen=True)
class Tool:
    path: str
    """The real program, and not a shim."""
    version: str
    readable: tuple[str, ...] = ()
    """Where it is installed."""
    stamp: tuple[int, int] | None = None
    """The `file_stamp` of the program. An upgrade changes it, even one that keeps the version."""


@dataclass(frozen=True)
class Toolchain:
    """The tools of one build, by the names that it calls them."""

    tools: dict[str, Tool]

    @property
    def description(self) -> str:
        """As a manifest records it. It has no paths, so it is the same wherever the versions are."""
        return "; ".join(sorted({tool.version for tool in self.tools.values()}))

    @property
    def readable(self) -> list[str]:
        return sorted({path for tool in self.tools.values() for path in (tool.path, *tool.readable)})


_C_COMPILERS = re.compile(r"(cc|c\+\+|gcc|g\+\+|clang|clang\+\+)(-\d+)?")
_BY_SUFFIX = {
    ".c": ["cc"],
    **{suffix: ["c++"] for suffix in (".cpp", ".cc", ".cxx")},
    ".rs": ["cargo", "rustc", "cc"],
    ".go": ["go"],
    ".java": ["javac", "java"],
    ".js": ["node"],
    ".ts": ["tsc", "node"],
}
_COMPANIONS = {
    "cargo": ["rustc", "cc"],
    "rustc": ["cc"],
    "javac": ["java"],
    "cmake": ["make"],
    "tsc": ["node"],
}
_PACKAGES = {
    **dict.fromkeys(("cc", "c++", "gcc", "g++", "make"), "build-essential"),
    **dict.fromkeys(("java", "javac", "jar"), "default-jdk-headless"),
    **dict.fromkeys(("cargo", "rustc"), "cargo"),
    "go": "golang-go",
    "node": "nodejs",
    "cmake": "cmake",
    "tsc": "node-typescript",
}
LANGUAGES = {
    "C": "cc",
    "C++": "c++",
    "Rust": "cargo",
    "Go": "go",
    "Java": "javac",
    "JavaScript": "node",
}


def languages() -> dict[str, str | None]:
    """For each language, the toolchain that this machine has for it, or None."""
    found: dict[str, str | None] = {}
    for language, name in LANGUAGES.items():
        try:
            found[language] = find_toolchain([[name]], []).description
        except MissingTool:
            found[language] = None
    return found


def is_language_tool(name: str) -> bool:
    """Whether one of `LANGUAGES` needs this program."""
    return name in _PACKAGES and name not in ("cmake", "tsc")


def find_toolchain(commands: Sequence[Sequence[str]], files: Iterable[str]) -> Toolchain:
    """The tools that `commands` name, and those that they may call for an entry with these `files`."""
    names = [name for command in commands if (name := tool_name(command[0]))]
    required = names + [companion for name in names for companion in _COMPANIONS.get(name, [])]
    tools = {name: find_tool(name) for name in required}
    # `make` or a script can call any compiler, and Go calls the C compiler for cgo.
    if len(names) < len(commands) or any(name == "go" or not _finder(name) for name in names):
        suffixes = {PurePosixPath(file).suffix.lower().replace(".h", ".c") for file in files}
        for name in (name for suffix in sorted(suffixes) for name in _BY_SUFFIX.get(suffix, [])):
            if shutil.which(name):
                tools[name] = find_tool(name)
    return Toolchain(tools)


def has_tool(name: str) -> bool:
    """Whether this machine has the program, and those that it needs in turn."""
    try:
        find_toolchain([[name]], [])
    except MissingTool:
        return False
    return True


def tool_name(word: str) -> str | None:
    """The name on PATH that a command's first word stands for; None if it is a file of the entry."""
    folder, name = os.path.split(word)
    return name if not folder or os.path.isabs(folder) else None


def find_tool(name: str) -> Tool:
    """The answer is remembered only until the program is upgraded or removed."""
    key = name, os.environ.get("PATH", os.defpath), file_stamp(shutil.which(name))
    # A version manager now gives another program.
    if file_stamp((tool := _find_tool(*key)).path) != tool.stamp:
        _find_tool.cache_clear()
        return _find_tool(*key)
    return tool


@cache
def _find_tool(name: str, search_path: str, stamp: object) -> Tool:
    """The first one on PATH that works: a shim may be there with nothing installed behind it."""
    problem = "is not on PATH"
    for folder in filter(os.path.isabs, search_path.split(os.pathsep)):
        if program := shutil.which(name, path=folder):
            try:
                tool = (_finder(name) or _other)(name, program)
                return replace(tool, stamp=file_stamp(tool.path))
            except (OSError, subprocess.SubprocessError, LookupError, MissingTool) as error:
                problem = f"does not work ({program}: {printable(shorten(str(error), 200))})"
    package = f"; Debian and Ubuntu call it {_PACKAGES[name]}" if name in _PACKAGES else ""
    missing = MissingTool(f"the program {quote(name)} {problem}. Install it{package}.")
    missing.name = name
    raise missing


def _finder(name: str) -> Callable[[str, str], Tool] | None:
    if _C_COMPILERS.fullmatch(name):
        return _c_compiler
    finders = {"cargo": _rust, "rustc": _rust, "go": _go, "java": _jdk, "javac": _jdk, "jar": _jdk}
    return (finders | {"node": _node, "tsc": _typescript}).get(name)


def _ask(*command: str, stderr: bool = False) -> str:
    done = subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        cwd=os.path.abspath(os.sep),
        env=os.environ | {"GOTOOLCHAIN": "local", "RUSTUP_AUTO_INSTALL": "0", "LC_ALL": "C"},
        timeout=120,
    )
    if done.returncode:
        raise MissingTool(done.stderr.strip() or f"it exited with status {done.returncode}")
    return (done.stderr if stderr else done.stdout).strip()


def _in_bin(home: str | Path, name: str) -> str:
    if program := shutil.which(name, path=os.path.join(home, "bin")):
        return program
    raise MissingTool(f"{home} has no bin/{name}")


def _parts(home: str | Path, names: str) -> tuple[str, ...]:
    """Never the whole of `home`, which can be /usr or a user's ~/.local."""
    return tuple(os.path.realpath(part) for name in names.split() if (part := Path(home, name)).exists())


def _refuse_shim(program: str) -> Path:
    real = Path(program).resolve()
    if Path(program).parent.name == "shims" or real.name in ("ccache", "sccache", "distcc"):
        raise MissingTool("it is a shim, and the real program is not on PATH")
    return real


def _c_compiler(name: str, program: str) -> Tool:
    real = _refuse_shim(program)
    # GCC starts with the name that it was called by, so `cc` and `gcc` would pass for two compilers.
    version = re.sub(r"^\S+ \(", "gcc (", _ask(program, "--version").splitlines()[0])
    home = real.parent.parent
    parts = f"bin lib lib64 libexec include {_ask(program, '-dumpmachine')}"
    return Tool(program, version, _parts(home, parts) if real.parent.name == "bin" else ())


def _rust(name: str, program: str) -> Tool:
    rustc = shutil.which("rustc", path=os.path.dirname(program)) or find_tool("rustc").path
    home = _ask(rustc, "--print", "sysroot")
    real = shutil.which(name, path=os.path.join(home, "bin")) or str(_refuse_shim(program))
    return Tool(real, _ask(_in_bin(home, "rustc"), "--version"), _parts(home, "bin lib libexec"))


def _go(name: str, program: str) -> Tool:
    home, version = _ask(program, "env", "GOROOT", "GOVERSION").splitlines()[:2]
    # Debian's GOROOT links to folders that lie elsewhere.
    return Tool(_in_bin(home, "go"), version, (home, *_parts(home, "src pkg/include")))


def go_release(version: str) -> str:
    """`1.19` for `go1.19.8`, as a go.mod names it."""
    return ".".join(re.findall(r"\d+", version)[:2])


def _jdk(name: str, program: str) -> Tool:
    if name == "java" and shutil.which("javac"):  # classes must run on the Java that compiled them
        program = find_tool("javac").path
    home = Path(program).resolve().parent.parent
    if not (home / "release").is_file():
        java = os.path.join(os.path.dirname(program), "java")
        settings = _ask(java, "-XshowSettings:properties", "-version", stderr=True)
        home = Path(re.findall(r"java\.home = (.+)", settings)[0])
    version = re.findall(r'JAVA_VERSION="(.+)"', (home / "release").read_text(errors="replace"))[0]
    # Linux distributions keep a JDK's settings in /etc, and link to them.
    settings_files = _parts(home, "conf/security/java.security lib/jvm.cfg")
    in_etc = {str(Path(*Path(file).parts[:3])) for file in settings_files if file.startswith("/etc/")}
    return Tool(_in_bin(home, name), f"java {version}", (str(home), *sorted(in_etc)))


def _node(name: str, program: str) -> Tool:
    if not os.path.basename(os.path.realpath(program)).startswith("node") or _is_script(program):
        program = _ask(program, "--print", "process.execPath")
    home = Path(program).resolve().parent.parent
    return Tool(program, f"node {_ask(program, '--version')}", _parts(home, "lib"))


def _typescript(name: str, program: str) -> Tool:
    """npm and Debian both link to the `bin/tsc` of its package."""
    home = _refuse_shim(program).parent.parent
    version = re.findall(r'"version": *"(.+)"', (home / "package.json").read_text(errors="replace"))[0]
    return Tool(
        program, f"tsc {version}", (str(home.parent if home.parent.name == "node_modules" else home),)
    )


def _is_script(program: str) -> bool:
    with open(program, "rb") as file:
        return file.read(2) == b"#!"


def _other(name: str, program: str) -> Tool:
    """A stranger chose this name, so the program is not run to ask for its version. Its hash stands in."""
    real = _refuse_shim(program)
    with open(real, "rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    home = real.parent.parent
    modules = " ".join(f"share/{folder.name}" for folder in home.glob("share/cmake*") if name == "cmake")
    installed = _parts(home, f"lib libexec {modules}") if real.parent.name == "bin" else ()
    return Tool(program, f"{name} {digest[:12]}", installed)


@cache
def processor() -> str:
    """Tells kinds of processor apart. With `-march=native`, what one has built can crash on another."""
    info = Path("/proc/cpuinfo").read_text(errors="replace") if sys.platform == "linux" else ""
    features = re.findall(r"(?m)^(?:flags|Features|isa)\s*:(.*)", info)
    return " ".join([platform.machine(), *sorted({word for line in features for word in line.split()})])
