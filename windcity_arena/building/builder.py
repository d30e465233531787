"""Turns an entrant into a program that can run, building it once for each hash and toolchain."""

import hashlib
import json
import os
import shlex
import shutil
import time
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from msgspec.structs import replace

from windcity_arena.base import (
    MB,
    ArenaError,
    Entrant,
    Fault,
    Program,
    entry_files,
    printable,
    quote,
    shorten,
)
from windcity_arena.building import cache
from windcity_arena.building.build_files import BUILT_PROGRAM, NoSingleProgram, built_program, programs_in
from windcity_arena.building.cache import BuildRecord
from windcity_arena.building.cures import with_cure
from windcity_arena.building.recipes import RUNTIMES, Command, lone_file_name
from windcity_arena.building.toolchains import (
    MissingTool,
    Toolchain,
    find_tool,
    find_toolchain,
    processor,
    tool_name,
)
from windcity_arena.building.workspace import (
    GO_CACHE,
    copy_source,
    needs_package_file,
    prepare,
    readable_paths,
)
from windcity_arena.referee import find_program, with_interpreter
from windcity_arena.sandbox import FILES, SCRATCH, BuildLimits, BuildOutcome, run_build

_GO_LIBRARY = "bufio bytes container/heap encoding/json errors fmt io log math math/rand os sort strings time"
_NO_SPACE = ("no space left", "quota exceeded")
_NEARLY_FULL = 16 * MB
_DISK_ADVICE = f"Make room, or name another folder for builds in {cache.CACHE_VARIABLE}."
_GO_LIBRARY_LIMITS = BuildLimits(cpu=1200)  # the library is trusted, and a slow machine must get through it


def needs_building(entrant: Entrant) -> bool:
    """Also true of a program that only has to be copied: a lone script, or one that lacks something."""
    if entrant.build or os.path.isfile(entrant.source) or needs_package_file(entrant):
        return True
    program = find_program(with_interpreter(entrant.command, entrant.source), entrant.source)
    return bool(program and Path(program).is_relative_to(entrant.source) and not os.access(program, os.X_OK))


def toolchain_here(entrant: Entrant) -> str:
    """What this machine would record as the entrant's toolchain. Raises `ArenaError` if it lacks a part."""
    return _toolchain(entrant).description


def readable_by_build(entrant: Entrant) -> list[str]:
    """The files and folders that the entrant's build may read, besides its source."""
    return readable_paths(_toolchain(entrant)) if entrant.build else []


def _toolchain(entrant: Entrant) -> Toolchain:
    commands = entrant.build or [entrant.command][: entrant.command[0] in RUNTIMES]
    try:
        return find_toolchain(commands, entry_files(Path(entrant.source)))
    except MissingTool as error:
        raise ArenaError(f"{entrant.name} cannot be built here: {error}") from None


class Builder:
    """`confined` builds run in the sandbox. They never use what an unconfined build has left."""

    def __init__(self, confined: bool, limits: BuildLimits | None = None) -> None:
        self._confined = confined
        self._limits = limits or BuildLimits()
        self._known: dict[object, cache.Build] = {}

    def program(self, entrant: Entrant) -> Program:
        """Raises a `Fault` if the entry does not build, and an `ArenaError` if the machine is to blame."""
        identity = _identity(entrant)
        if identity not in self._known or not self._known[identity].is_usable():
            try:
                self._known[identity] = cache.Build(*self._build_entry(entrant))
            except OSError as error:
                raise ArenaError(f"{entrant.name} could not be built: {error}. {_DISK_ADVICE}") from error
        root, record = self._known[identity].root, self._known[identity].record
        if record.failure is not None:
            source = Path(entrant.source)
            renamed = lone_file_name(source) if source.is_file() else source.name
            raise Fault("crash", record.failure.replace(f"{renamed}:", f"{source.name}:"))
        if record.program:
            return Program(str(root / FILES), (str(root / FILES / record.program), *entrant.command[1:]))
        return _program(entrant, root / FILES)

    def discard(self, entrant: Entrant) -> None:
        """Removes the build of an entry that will not play again."""
        known = self._known.pop(_identity(entrant), None)
        root = known.root if known else self._build_entry(entrant)[0]
        with cache.building(root):
            (root / cache.RECORD).unlink(missing_ok=True)
            cache.remove(root)

    def require_whole(self, entrant: Entrant) -> None:
        """Raises an `ArenaError` if the build that `program` last gave has been damaged or replaced."""
        build = self._known.get(_identity(entrant))
        if build and not build.is_whole():
            del self._known[_identity(entrant)]
            raise ArenaError(f"{build.root}: the build of {entrant.name} lost files during a game.")

    def _build_entry(self, entrant: Entrant) -> tuple[Path, BuildRecord]:
        toolchain = _toolchain(entrant)
        self._refuse_exposed_cache(toolchain)
        # Before this build's lock is taken: a process that held two could wait for itself.
        go_cache = self._go_library(toolchain) if "go" in toolchain.tools else None

        finds_program = entrant.command[0] == BUILT_PROGRAM

        def fill(root: Path) -> None:
            copy_source(entrant, root / FILES)
            for stale in programs_in(root / FILES) if finds_program else ():
                stale.unlink()
            if go_cache:
                shutil.copytree(go_cache, root / SCRATCH / GO_CACHE)

        def finish(root: Path, record: BuildRecord) -> BuildRecord:
            if record.failure is not None:
                return replace(record, failure=with_cure(record.failure, entrant, toolchain))
            try:
                return replace(record, program=built_program(root / FILES)) if finds_program else record
            except NoSingleProgram as error:
                return BuildRecord(record.toolchain, failure=str(error), retry_at=time.time() + 600)

        source = Path(entrant.source)
        contents = entrant.sha256, source.is_file() and source.suffix.lower(), needs_package_file(entrant)
        return self._build(entrant.name, (contents, finds_program), entrant.build, toolchain, fill, finish)

    def _go_library(self, toolchain: Toolchain) -> Path | None:
        """From 1.20 Go compiles its standard library on first use, which takes far longer than any bot.

        Builds must not share a cache that they can write to, so each gets a copy of a clean one.
        """
        go = toolchain.tools["go"]
        if any(Path(go.path).parent.parent.glob("pkg/*/fmt.a")):
            return None

        def keep(root: Path, record: BuildRecord) -> BuildRecord:
            if record.failure is None:
                (root / SCRATCH / GO_CACHE).rename(root / FILES / GO_CACHE)
            return record

        commands = (("go", "build", *_GO_LIBRARY.split()),)
        root, record = Builder(self._confined, _GO_LIBRARY_LIMITS)._build(
            "Go's library",
            None,
            commands,
            Toolchain({"go": go}),
            lambda root: (root / FILES).mkdir(),
            keep,
        )
        return root / FILES / GO_CACHE if record.failure is None else None

    def _build(
        self,
        name: str,
        contents: object,
        commands: tuple[Command, ...],
        toolchain: Toolchain,
        fill: Callable[[Path], None],
        finish: Callable[[Path, BuildRecord], BuildRecord],
    ) -> tuple[Path, BuildRecord]:
        """`fill` puts the source, which `contents` identifies, in place. `finish` completes the record."""
        key = [
            contents,
            commands,
            asdict(toolchain),
            asdict(self._limits),
            self._confined,
            processor(),
        ]
        root = cache.cache_folder() / hashlib.sha256(json.dumps(key).encode()).hexdigest()[:32]
        if (record := cache.read_record(root)) and cache.mark_used(root):
            return root, record
        cache.remove_unused(root.parent)
        with cache.building(root) as lock:
            if record := cache.read_record(root):  # another process built it while we waited
                return root, record
            (root / cache.RECORD).unlink(missing_ok=True)
            cache.remove(root)
            try:
                root.mkdir()
                with cache.undisturbed(root):
                    fill(root)
                    task = prepare(root, commands, toolchain, self._limits, lock)
                    outcome = run_build(task, self._confined)
                record = self._judge(name, outcome, commands, toolchain, root)
                record = finish(root, record)
                cache.remove(root / SCRATCH)
                if record.failure is None:
                    record = replace(record, sizes=cache.seal(root / FILES))
                else:
                    cache.remove(root / FILES)
                record = cache.write_record(root, record)
            except BaseException:
                cache.remove(root)
                raise
        return root, record

    def _judge(
        self,
        name: str,
        outcome: BuildOutcome,
        commands: tuple[Command, ...],
        toolchain: Toolchain,
        root: Path,
    ) -> BuildRecord:
        if outcome.trouble:
            raise ArenaError(f"{name} could not be built: {outcome.trouble}.")
        if not outcome.status and not outcome.limit:
            return BuildRecord(toolchain.description)
        if not outcome.limit:
            # A build can print anything, so "no space" is believed only if a whole build would not fit.
            complains = any(words in outcome.output.lower() for words in _NO_SPACE)
            if shutil.disk_usage(root).free < (self._limits.disk if complains else _NEARLY_FULL):
                raise ArenaError(
                    f"{name} could not be built: the disk of {root.parent} is full. {_DISK_ADVICE}"
                )
        cause = self._limits.explain(outcome.limit) if outcome.limit else _ending(outcome.status)
        command = shorten(shlex.join(commands[outcome.command]), 200)
        output = outcome.output.replace(f"{root / FILES}{os.sep}", "").replace(str(root / FILES), ".")
        output = output.replace(str(root), "..").strip()
        failure = printable(f"the build failed at `{command}`: {cause}.\n{output}".strip(), keep="\n\t")
        # The longer it took to fail, the later it is tried again, so that retries use little time.
        return BuildRecord(toolchain.description, {}, failure, time.time() + 60 + 20 * outcome.seconds)

    def _refuse_exposed_cache(self, toolchain: Toolchain) -> None:
        if self._confined:
            from windcity_arena.sandbox import libraries

            folder = cache.cache_folder()
            for path in (*readable_paths(toolchain), *libraries()):
                if folder.is_relative_to(os.path.realpath(path)):
                    raise ArenaError(
                        f"Builds would be kept in {path}, which bots or builds may read. "
                        f"Name another folder in {cache.CACHE_VARIABLE}."
                    )


def _identity(entrant: Entrant) -> object:
    return entrant.sha256, entrant.build, entrant.command, entrant.edition, os.path.isfile(entrant.source)


def _ending(status: int) -> str:
    return f"it exited with status {status}" if status > 0 else f"it died of signal {-status}"


def _program(entrant: Entrant, folder: Path) -> Program:
    """A bot may read its program, so that is one of its own files or a name on PATH, and never any path."""
    first, *arguments = entrant.command
    name = tool_name(first)
    if name in RUNTIMES:
        try:
            return Program(str(folder), (find_tool(name).path, *arguments))
        except MissingTool as error:
            raise ArenaError(f"{entrant.name} cannot be run here: {error}") from None
    own = next(
        (path for end in ("", ".exe") if os.path.isfile(path := folder / f"{name or first}{end}")), None
    )
    if own and ".." not in Path(first).parts:
        command = with_interpreter((str(own), *arguments), str(folder))
        if find_program(command, str(folder)):
            return Program(str(folder), (str(own), *arguments))
        raise Fault(
            "crash", f"the build made {quote(first)} a script for {quote(command[0])}, which is not on PATH."
        )
    if name and find_program([name], str(folder)):
        return Program(str(folder), (name, *arguments))
    if name:
        raise ArenaError(f"{entrant.name} needs the program {quote(name)}. Install it here.")
    raise Fault(
        "crash", f"the build left no program {quote(first)}. Make `command` name what `build` writes."
    )
