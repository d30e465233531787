"""The files that bots and builds may read, and where Python's libraries are installed."""

import os
import site
import sys
import sysconfig
from collections.abc import Iterable
from functools import cache
from importlib import invalidate_caches
from importlib.util import find_spec
from pathlib import Path

_FOR_BOTS = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/local/lib64 /nix/store /etc/ld.so.cache
    /usr/share/nodejs /usr/share/perl /usr/share/perl5 /usr/share/lua /usr/share/ruby /usr/share/php
    /usr/share/zoneinfo /etc/ssl/openssl.cnf /dev/urandom /dev/random
    /proc/cpuinfo /sys/devices/system/cpu
"""
_FOR_BUILDS = """
    /bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/libexec /usr/include /usr/share /usr/local/bin
    /usr/local/lib /usr/local/lib64 /usr/local/include /nix/store /etc/ld.so.cache /etc/ld.so.conf
    /etc/ld.so.conf.d /etc/ssl/openssl.cnf /dev/urandom /dev/random /dev/zero /proc/cpuinfo /proc/meminfo
"""


def build_paths(toolchain: Iterable[str]) -> list[str]:
    """All that a build may read outside its own folder, given the paths of its toolchain."""
    return [*_FOR_BUILDS.split(), *toolchain]


@cache
def libraries() -> list[str]:
    """What every bot may read. That leaves out a virtual environment's root, which may hold the contest."""
    packages = [file.removesuffix(os.sep + "__init__.py") for file in packages_elsewhere().values()]
    wanted = [*_FOR_BOTS.split(), os.path.join(sys.base_prefix, "lib"), *library_folders(), *packages]
    return list(dict.fromkeys(os.path.realpath(path) for path in wanted if os.path.exists(path)))


def runtime_of(program: str) -> list[str]:
    """An interpreter such as `node`, and the `lib` that was installed beside its `bin`."""
    found = [program]
    for path in (Path(program), Path(program).resolve()):
        if path.parent.name == "bin":
            found += [str(path.parent.parent / name) for name in ("lib", "pyvenv.cfg")]
            if path.name == "java":
                found += _java_settings(path.parent.parent)
    return [path for path in dict.fromkeys(found) if os.path.exists(path)]


def _java_settings(home: Path) -> list[str]:
    """A JVM's `conf`, and the files in /etc to which Linux distributions link from there and from `lib`."""
    if not (home / "lib" / "modules").is_file():
        return []
    linked = [
        path.resolve() for name in ("conf", "lib") for path in (home / name).rglob("*") if path.is_symlink()
    ]
    # Only a JVM's own settings: a link must not open up just any file.
    settings = [
        path
        for path in linked
        if path.parts[1:2] == ("etc",) and path.parts[2:3] and path.parts[2].startswith("java")
    ]
    return [str(path) for path in (home / "conf", home / "release", *settings)]


def readable_through(path: Path, programs: list[str]) -> str | None:
    """The folder through which bots could read `path`, if there is one."""
    real = path.resolve()
    readable = libraries() + [folder for program in programs for folder in runtime_of(program)]
    return next((folder for folder in readable if real.is_relative_to(os.path.realpath(folder))), None)


@cache
def library_folders() -> list[str]:
    """The entries of `sys.path` that hold the standard library and installed packages, and nothing else."""
    standard = [
        sysconfig.get_path("stdlib"),
        sysconfig.get_config_var("DESTSHARED"),
        os.path.dirname(os.__file__),
    ]
    sites = [*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("platlib")]
    known = {os.path.realpath(folder) for folder in standard + sites if folder}
    names = ("lib-dynload", "DLLs", "site-packages", "dist-packages")
    folders = [entry for entry in sys.path if os.path.realpath(entry) in known or Path(entry).name in names]
    return list(dict.fromkeys(os.path.abspath(folder) for folder in folders if os.path.isdir(folder)))


@cache
def packages_elsewhere() -> dict[str, str]:
    """The file of each installed top-level module outside `library_folders`, as an editable one is."""
    names = {"windcity_arena"}
    for entry in sys.path:
        folder = Path(entry).absolute()
        if str(folder) in library_folders():
            records = [url.parent for url in folder.glob("*.dist-info/direct_url.json") if _is_editable(url)]
        else:
            records = [*folder.glob("*.dist-info"), *folder.glob("*.egg-info")] if entry else []
        for record in records:
            names |= _top_level_names(record)
    files = {}
    for name in sorted(filter(str.isidentifier, names)):
        try:
            spec = find_spec(name)  # of a top-level name, so nothing is imported
        except (ImportError, ValueError):
            continue
        if spec is not None:
            file = (
                spec.origin if spec.has_location else next(iter(spec.submodule_search_locations or ()), None)
            )
            if file and not any(Path(file).is_relative_to(folder) for folder in library_folders()):
                files[name] = os.path.abspath(file)
    return files


def forget_libraries() -> None:
    """For a process that has run since before a package was installed or removed."""
    invalidate_caches()
    for remembered in (libraries, library_folders, packages_elsewhere):
        remembered.cache_clear()


def _is_editable(url: Path) -> bool:
    return '"editable":true' in url.read_text(errors="replace").replace(" ", "")


def _top_level_names(record: Path) -> set[str]:
    from importlib.metadata import PathDistribution

    distribution = PathDistribution(record)
    names = set((distribution.read_text("top_level.txt") or "").split())
    names |= {entry.value.partition(":")[0].partition(".")[0].strip() for entry in distribution.entry_points}
    for line in (distribution.read_text("RECORD") or "").splitlines():
        names.add(line.partition("/")[0].partition(".")[0])
    return (names | {record.name.partition("-")[0].partition(".")[0].lower()}) - {"bin", "__pycache__"}
