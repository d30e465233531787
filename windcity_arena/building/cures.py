"""The one thing to change, for the ways in which a project that builds at home fails to build here."""

import re
from collections.abc import Iterator
from pathlib import Path

from windcity_arena.base import Entrant, decode, entry_files, read_bytes, shorten
from windcity_arena.building.build_files import BUILT_PROGRAM
from windcity_arena.building.recipes import MAX_PROJECT_FILE
from windcity_arena.building.toolchains import Toolchain, go_release

CURE = "To fix it: "
"""It starts the last line of a fault's detail, if the cure is known."""

_NO_NETWORK = "A build has no network."
_BY_OUTPUT = {
    r"offline mode|--offline|no matching package named|failed to load source for dependency": (
        f"{_NO_NETWORK} Run `cargo vendor`, and hand in vendor/ and Cargo.lock too."
    ),
    r"lock file version \d+|requires rustc|feature `edition\d+` is required|parse the `edition` key": (
        "This machine's Rust is older than yours. Lower `edition` and `rust-version` in Cargo.toml, and "
        "`version` in Cargo.lock."
    ),
    r"GOPROXY=off|missing go\.sum entry|inconsistent vendoring|no required module provides": (
        f"{_NO_NETWORK} Run `go mod tidy` and `go mod vendor`, and hand in go.mod and vendor/ too."
    ),
    r"FetchContent|ExternalProject|Could not resolve host": (
        f"{_NO_NETWORK} Put the library's sources in the project, or take it out of CMakeLists.txt."
    ),
    r"You are running version": "Lower `cmake_minimum_required` in CMakeLists.txt to this machine's version.",
    r"Could NOT find|Could not find a package configuration": (
        "This machine lacks that package. Put its sources in the project, or take it out of CMakeLists.txt."
    ),
    r"make.*: (?:clang|g\+\+|gcc)\S*: (?:No such file|[Cc]ommand not found|not found)": (
        "This machine lacks that compiler. In the Makefile, use $(CC) and $(CXX), and do not set them."
    ),
    r"(?:cannot open output file|can't create|opening dependency file) \S*/.*No such file": (
        "Empty folders are no part of an entry. Have the build make that one, with `mkdir -p`."
    ),
}
_NEEDS_A_MODULE = (
    r"relative import|local import|is not in (?:GOROOT|std)|go\.mod file not found|no required module"
)
_LET_THE_ARENA = "delete `build` and `command` from bot.yaml, and the arena will find all the files itself."
# Cargo's own advice is left out of the report: it says to go online, which a build cannot.
_CARGOS_ADVICE = re.compile(r"(?m)^(?:As a reminder, you're using offline mode|help: .*--offline).*\n?")


def with_cure(failure: str, entrant: Entrant, toolchain: Toolchain) -> str:
    """The message of a failed build, and after it the cure, if that is known."""
    cure = next(_cures(failure, entrant, toolchain), None)
    return f"{_CARGOS_ADVICE.sub('', failure).rstrip()}\n{CURE}{cure}" if cure else failure


def _cures(failure: str, entrant: Entrant, toolchain: Toolchain) -> Iterator[str]:
    files, output = entry_files(Path(entrant.source)), failure.partition("\n")[2]
    if go := toolchain.tools.get("go"):
        if "go.mod" in files:
            yield from _go_line(files["go.mod"], go_release(go.version), output)
        elif re.search(_NEEDS_A_MODULE, output):
            yield "Run `go mod init bot`, import your packages as `bot/NAME`, and hand in the whole folder."
    yield from (cure for pattern, cure in _BY_OUTPUT.items() if re.search(pattern, output))
    if header := re.search(r"fatal error: '?([^\n:']{1,200})(?:: No such file|' file not found)", output):
        yield _missing_header(header[1], list(files))
    commands = " ".join(word for command in entrant.build for word in command)
    left_out = [name for name in files if name not in commands]
    if re.search("undefined reference|Undefined symbols", output) and entrant.command[0] != BUILT_PROGRAM:
        if sources := [name for name in left_out if name.endswith((".c", ".cpp", ".cc", ".cxx"))]:
            names = shorten(", ".join(sources), 100)
            yield f"The build does not name {names}. Add that to `build`, or {_LET_THE_ARENA}"
        elif "c-part.o" in commands:
            yield 'Files that end in .c are compiled as C. In C++, declare their functions `extern "C"`.'
    if re.search(r"error: package \S+ does not exist", output):
        if jars := [name for name in left_out if name.endswith(".jar")]:
            yield f"{shorten(jars[0], 100)} is not on the class path. Add it after `-cp`, or {_LET_THE_ARENA}"
        yield (
            f"{_NO_NETWORK} Hand in that library's jar too; `mvn dependency:copy-dependencies "
            "-DoutputDirectory=lib` fetches a Maven project's."
        )


def _missing_header(header: str, files: list[str]) -> str:
    wanted = "/" + header.replace("\\", "/").lower()
    found = next((name for name in files if f"/{name.lower()}".endswith(wanted)), None)
    if found is None:
        return f"Neither the entry nor this machine has {header}. Hand it in too, or do without it."
    if not found.endswith(header):
        return (
            f"Here letter case and the kind of slash matter. Write `{found[-len(header) :]}` for `{header}`."
        )
    return f"Add `-I{found.removesuffix(header).rstrip('/') or '.'}` to the compiler's command."


def _go_line(go_mod: Path, here: str, output: str) -> Iterator[str]:
    text = decode(read_bytes(go_mod, MAX_PROJECT_FILE), go_mod.name)
    wanted = re.search(r"(?m)^go[ \t]+(1\.(\d{1,4})\S{0,10})", text)
    is_newer = wanted and int(wanted[2]) > int(here.partition(".")[2])
    if wanted and (is_newer or re.search("requires go >=|invalid go version|directive: toolchain", output)):
        yield (
            f"go.mod asks for Go {wanted[1]}, and this machine has {here}. Change that line to `go {here}`, "
            "delete any `toolchain` line, and use nothing that is newer."
        )
