"""What a build finds when it starts: its source, its environment and the files that it may read."""

import codecs
import os
import shutil
import sys
import time
from pathlib import Path

from windcity_arena.base import Entrant, copy_checked, decode
from windcity_arena.building.cargo import restore_vendoring
from windcity_arena.building.recipes import PROJECT_FILES, SOURCE_SUFFIXES, Command, lone_file_name
from windcity_arena.building.toolchains import Toolchain, go_release, tool_name
from windcity_arena.referee import NODE, with_interpreter
from windcity_arena.sandbox import CORES, FILES, SCRATCH, BuildLimits, BuildTask, build_paths

GO_CACHE = "go-cache"
PACKAGE_FILE = "package.json"


def readable_paths(toolchain: Toolchain) -> list[str]:
    """All that a confined build may read outside its own folder."""
    return build_paths(toolchain.readable)


def copy_source(entrant: Entrant, folder: Path) -> None:
    """Copies the entry into the new `folder`, and makes sure that it still is what its hash says."""
    source = Path(entrant.source)
    copy = folder if source.is_dir() else folder / lone_file_name(source)
    copy_checked(source, copy, entrant.sha256, executable=True)
    earlier = time.time() - 120  # not much earlier, or a disk cleaner would take the files for old
    for file in filter(Path.is_file, folder.rglob("*")):
        is_source = file.suffix in (*SOURCE_SUFFIXES, ".h", ".hpp") or file.name in PROJECT_FILES
        if is_source:
            _save_as_utf8(file)
        # make, Cargo and javac go by dates, and must not trust what the author's own last build left here.
        os.utime(file, (earlier + 60 * is_source,) * 2)
    if needs_package_file(entrant):
        (folder / PACKAGE_FILE).write_text("{}")


def needs_package_file(entrant: Entrant) -> bool:
    """Node takes the nearest package.json above a script. An entry without one would get the user's."""
    if os.path.exists(os.path.join(entrant.source, PACKAGE_FILE)):
        return False
    program = with_interpreter(entrant.command, entrant.source)[0]
    name = os.path.basename(program)
    return name in NODE and program in (name, shutil.which(name))  # a copy runs on the Node that is on PATH


def _save_as_utf8(file: Path) -> None:
    """Windows tools save as UTF-16, in a code page or with a byte order mark, and compilers refuse some."""
    data = file.read_bytes()
    has_mark = data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    needs_utf8 = file.suffix in (".java", ".rs", ".go")  # C and Node take any bytes
    if has_mark or (needs_utf8 and not data.isascii()):
        file.write_bytes(decode(data, str(file)).encode())


def prepare(
    root: Path, commands: tuple[Command, ...], toolchain: Toolchain, limits: BuildLimits, lock: int | None
) -> BuildTask:
    """Sets up the scratch folder of a build whose source is in place."""
    scratch = root / SCRATCH
    for name in ("bin", "tmp"):
        (scratch / name).mkdir(parents=True)
    folders = [os.path.dirname(tool.path) for tool in toolchain.tools.values()]
    if sys.platform != "win32":
        # First on PATH, so that a Makefile's `go` is the one that was recorded, whatever else /usr/bin holds.
        for name, tool in toolchain.tools.items():
            if shutil.which(name, path=os.pathsep.join(folders)) != tool.path:
                (scratch / "bin" / name).symlink_to(tool.path)
        folders = [str(scratch / "bin"), *folders, "/usr/local/bin", "/usr/bin", "/bin"]
    if "cargo" in toolchain.tools:
        restore_vendoring(root / FILES, scratch / "cargo")
    readable = readable_paths(toolchain)
    if "go" in toolchain.tools:
        readable.append(_write_outer_module(root, toolchain.tools["go"].version))
    own_workspace = root / FILES / "go.work"
    environment = {
        "PATH": os.pathsep.join(dict.fromkeys(folders)),
        "HOME": str(scratch),
        "TMPDIR": str(scratch / "tmp"),
        "LANG": "C.UTF-8",
        "TZ": "UTC",
        "SOURCE_DATE_EPOCH": "0",  # __DATE__ and __TIME__
        "OPENSSL_CONF": os.devnull,
        # These tools look for their settings in each folder above, and the cache lies in the user's home.
        # For Cargo, this variable is the only way to say where to stop.
        "__CARGO_TEST_ROOT": str(root),
        "GIT_CEILING_DIRECTORIES": str(root),
        "GOWORK": str(own_workspace) if own_workspace.is_file() else "off",
        "GOENV": "off",
        "CARGO_HOME": str(scratch / "cargo"),
        "CARGO_TARGET_DIR": str(root / FILES / "target"),
        "CARGO_NET_OFFLINE": "true",
        "CARGO_BUILD_JOBS": str(CORES),
        "GOCACHE": str(scratch / GO_CACHE),
        "GOPATH": str(scratch / "go"),
        "GOPROXY": "off",
        "GOTOOLCHAIN": "local",
        "GOFLAGS": "-buildvcs=false",
    }
    spelled = [[_path_of(command[0], toolchain), *command[1:]] for command in commands]
    return BuildTask(str(root), spelled, environment, readable, limits, lock)


def _write_outer_module(root: Path, version: str) -> str:
    """For sources without a go.mod, Go finds this one, and so none in the user's home."""
    (root / "go.mod").write_text(f"module entry\n\ngo {go_release(version)}\n")
    return str(root / "go.mod")


def _path_of(word: str, toolchain: Toolchain) -> str:
    name = tool_name(word)
    return toolchain.tools[name].path if name else word
