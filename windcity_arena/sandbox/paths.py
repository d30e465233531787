"""The files that a bot may read."""

import os
import sys
from functools import cache
from pathlib import Path

from windcity_arena.sandbox.installed import library_folders, packages_elsewhere

_SYSTEM = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/local/lib64 /nix/store /etc/ld.so.cache
    /usr/share/nodejs /usr/share/perl /usr/share/perl5 /usr/share/lua /usr/share/ruby /usr/share/php
    /usr/share/zoneinfo /etc/ssl/openssl.cnf /dev/urandom /dev/random
    /proc/cpuinfo /sys/devices/system/cpu
"""


@cache
def libraries() -> list[str]:
    """What every bot may read. Not a virtual environment's root: that can be the arena itself."""
    packages = [file.removesuffix(os.sep + "__init__.py") for file in packages_elsewhere().values()]
    wanted = [*_SYSTEM.split(), os.path.join(sys.base_prefix, "lib"), *library_folders(), *packages]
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
