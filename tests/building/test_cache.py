"""One build for each hash and toolchain, and whose fault it is when there is none."""

import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from windcity_arena.base import ArenaError, Fault
from windcity_arena.building import toolchains
from windcity_arena.building.builder import Builder, toolchain_here
from windcity_arena.building.cache import cache_folder
from windcity_arena.building.runner import EntryRunner
from windcity_arena.entries import program_entrant
from windcity_arena.entries.programs import MissingToolchain


@pytest.fixture
def counted(script, tmp_path):
    """An entry whose unconfined builds are counted, and a function that gives the count."""

    def make(then=""):
        return script(f"echo >> {tmp_path}/count; {then}"), lambda: (tmp_path / "count").stat().st_size

    return make


@pytest.fixture
def tools(tmp_path, monkeypatch):
    """Writes a shell script into a new folder at the front of PATH."""

    def write(folder, name, text):
        path = tmp_path / folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)
        monkeypatch.setenv("PATH", f"{path.parent}{os.pathsep}{os.environ['PATH']}")
        return path

    return write


def test_many_workers_build_once_and_so_does_a_copy_under_another_name(counted, build, tmp_path):
    entrant, builds = counted("sleep 0.3")
    with ThreadPoolExecutor(6) as workers:
        folders = set(workers.map(lambda _: build(entrant, False).folder, range(6)))
    copy = shutil.copytree(entrant.source, tmp_path / "copy")
    assert {build(program_entrant(copy), False).folder} == folders
    assert builds() == 1


def test_a_new_source_or_compiler_is_built_anew(entry, build, tools):
    tools("old", "cc", 'case $1 in --version) echo "cc (old) 1";; -O2) echo 1 > bot.out;; esac')
    entrant = entry({"a.c": "one"})
    first = build(entrant, False)
    assert entrant.toolchain == "gcc (old) 1"
    assert build(entry({"a.c": "two"}, "other"), False).folder != first.folder
    tools("new", "cc", 'case $1 in --version) echo "cc (new) 2";; -O2) echo 2 > bot.out;; esac')
    assert toolchain_here(entrant) == "gcc (new) 2"
    assert Path(build(entrant, False).command[0]).read_text() == "2\n"


@pytest.mark.sandbox
def test_the_sandbox_never_plays_an_unconfined_build(script, build):
    entrant = script("true")
    assert build(entrant, False).folder != build(entrant, True).folder


def test_a_changed_source_is_not_kept_under_its_old_hash(script, build, cache):
    entrant = script("true")
    Path(entrant.source, "build").write_text("echo poison")
    with pytest.raises(ArenaError, match="changed"):
        build(entrant, False)
    assert not list(cache.glob("*/*"))


def test_a_failure_is_kept_for_a_while_and_then_tried_again(counted, build, monkeypatch):
    entrant, builds = counted("echo 'line 3: oops'; exit 1")
    builder = Builder(False)
    for later, expected in ((0, 1), (0, 1), (3600, 2), (-86400, 3)):
        monkeypatch.setattr(time, "time", lambda now=time.time() + later: now)  # noqa: B008
        for program in (builder.program, lambda entrant: build(entrant, False)):
            with pytest.raises(Fault, match="line 3: oops"):
                program(entrant)
            assert builds() == expected


def test_a_file_that_a_cleaner_takes_between_games_is_built_again(counted):
    entrant, builds = counted("mkdir data; echo weights > data/net")
    builder = Builder(False)
    net = Path(builder.program(entrant).folder, "data/net")
    os.utime(net.parent, (1, 1))
    builder.program(entrant)
    net.unlink()
    builder.program(entrant)
    assert (net.read_text(), builds()) == ("weights\n", 2)


def test_a_fault_does_not_count_if_the_build_was_damaged_or_replaced_in_the_game(counted, build):
    entrant, _ = counted("echo whole > made")
    with EntryRunner("process") as runner:
        for is_rebuilt_by_another in (False, True):
            made = Path(runner.program(entrant).folder, "made")
            runner.require_files(entrant)
            made.write_text("")
            if is_rebuilt_by_another:
                build(entrant, False)
            with pytest.raises(ArenaError, match="lost files during a game"):
                runner.require_files(entrant)


def test_a_build_that_a_cleaner_disturbs_is_not_the_entrys_failure(counted, build):
    entrant, _ = counted("find .. -type f -delete; exit 1")
    with pytest.raises(ArenaError, match="could not be built"):
        build(entrant, False)


def test_a_compiler_that_is_replaced_or_removed_in_place_is_noticed(entry, build, tools, monkeypatch):
    compiler = 'case $1 in --version) echo "cc (same) 1";; -dumpmachine);; *) %s;; esac'
    path = tools("bin", "cc", compiler % "echo 1 > bot.out")
    entrant = entry({"a.c": "one"})
    build(entrant, False)
    path.write_text("#!/bin/sh\n" + compiler % "exit 1")
    with pytest.raises(Fault, match="the build failed"):
        build(entrant, False)
    monkeypatch.setenv("PATH", str(path.parent))
    toolchains.find_tool("cc")
    path.unlink()
    with pytest.raises(toolchains.MissingTool):
        toolchains.find_tool("cc")


def test_a_damaged_or_deleted_build_is_made_again(counted, build, cache):
    entrant, builds = counted("echo whole > made")
    Path(build(entrant, False).folder, "made").write_text("")
    builder = Builder(False)
    assert Path(builder.program(entrant).folder, "made").read_text() == "whole\n"
    shutil.rmtree(cache.parent)
    assert Path(builder.program(entrant).folder, "made").exists()
    assert builds() == 3


def test_builds_that_have_long_been_unused_are_removed(script, build, cache):
    old, recent = (Path(build(script(f"# {name}", name=name), False).folder) for name in ("old", "recent"))
    for path, days in (
        (old.parent / "build.json", 31),
        (recent.parent / "build.json", 29),
        (cache / "last-cleaned", 2),
    ):
        os.utime(path, (time.time() - days * 86400,) * 2)
    build(script("# new"), False)
    assert (old.exists(), recent.exists()) == (False, True)


def test_the_cache_is_private(script, build, cache):
    build(script("true"), False)
    assert cache.stat().st_mode & 0o777 == 0o700
    cache.parent.chmod(0o777)
    with pytest.raises(ArenaError, match="another user could change it"):
        build(script("true"), False)


@pytest.mark.sandbox
def test_a_cache_that_a_build_could_read_is_refused(entry, build, tools, tmp_path, monkeypatch):
    tools("kit/bin", "compile", "true")
    (tmp_path / "kit/lib").mkdir()
    monkeypatch.setenv("WINDCITY_CACHE", str(tmp_path / "kit/lib/cache"))
    with pytest.raises(ArenaError, match="which bots or builds may read"):
        build(entry({"bot.yaml": "build: compile\ncommand: ./bot"}))


def test_a_missing_compiler_is_the_machines_trouble(entry, build, monkeypatch, tmp_path):
    entrant = entry({"bot.yaml": "build: sh -c true\ncommand: ./bot"})
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(MissingToolchain, match=r"'go' is not on PATH.*golang-go"):
        entry({"bot.go": "package main"}, "go")
    with pytest.raises(ArenaError, match="'sh' is not on PATH"):
        build(entrant, False)
    assert set(toolchains.languages().values()) == {None}


def test_a_full_disk_is_the_machines_trouble(counted, build):
    entrant, builds = counted("echo 'ld: No space left on device'; exit 1")
    for _ in range(2):
        with pytest.raises(ArenaError, match="is full"):
            build(entrant, False, disk=2**60)  # more than is free
    assert builds() == 2


def test_a_build_that_makes_no_program_forfeits(entry, build):
    with pytest.raises(Fault, match=r"left no program './gale'"):
        build(entry({"bot.yaml": "build: sh -c true\ncommand: [gale]"}), False)


def test_a_manifest_cannot_name_a_program_outside_the_build(script, build, tmp_path):
    (tmp_path / "private").write_text("")
    for command, error in ((str(tmp_path / "private"), ArenaError), ("../../../../private", Fault)):
        with pytest.raises(error):
            build(replace(script("true"), command=(command,)), False)


def test_a_program_that_lost_its_run_bit_runs_from_a_copy(entry):
    entrant = entry({"bot.yaml": "command: ./bot", "bot": Path(shutil.which("true")).read_bytes()})
    with EntryRunner("process") as runner:
        assert os.access(runner.program(entrant).command[0], os.X_OK)
    assert not os.access(Path(entrant.source, "bot"), os.X_OK)


@pytest.mark.sandbox
@pytest.mark.needs("rustc", "go", "javac", "node", "cc")
def test_compilers_are_found_behind_shims(tools, entry, build):
    real = {name: toolchains.find_tool(name) for name in ("rustc", "go", "java", "javac", "node", "cc")}
    for name, tool in real.items():
        tools("shims", name, f'exec {tool.path} "$@"')
    assert {name: toolchains.find_tool(name).version for name in real} == {
        n: t.version for n, t in real.items()
    }
    assert not any("shims" in toolchains.find_tool(name).path for name in real)
    assert build(entry({"bot.rs": "fn main() {}"}))


def test_a_strangers_tool_is_not_run_to_ask_its_version(tools, entry, tmp_path):
    tools("bin", "format-disk", f"touch {tmp_path}/ran")
    assert entry({"bot.yaml": "build: format-disk\ncommand: ./bot"}).toolchain.startswith("format-disk ")
    assert not (tmp_path / "ran").exists()


@pytest.mark.sandbox
def test_go_builds_share_one_compiled_library_and_cannot_poison_it(tools, entry, build, tmp_path):
    go = f"""case $2 in
        GOROOT) echo {tmp_path}/goroot; echo go1.99;;
        -o) cp $GOCACHE/library bot.out; echo poison > $GOCACHE/library;;
        *) mkdir $GOCACHE; echo compiled by $$ > $GOCACHE/library;;
    esac"""
    tools("goroot/bin", "go", go)
    first, second = (Path(build(entry({"bot.go": name}, name)).command[0]).read_text() for name in "ab")
    assert first == second
    assert first.startswith("compiled by")


def test_only_its_owner_can_open_the_cache_whatever_the_umask(tmp_path, monkeypatch):
    monkeypatch.delenv("WINDCITY_CACHE")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    (tmp_path / "windcity/builds-1").mkdir(parents=True)
    (tmp_path / "windcity/builds-1").chmod(0o755)
    umask = os.umask(0o022)
    try:
        folder = cache_folder()
    finally:
        os.umask(umask)
    assert (folder, folder.stat().st_mode & 0o777) == (tmp_path / "windcity/builds-1", 0o700)
