"""Where the libraries that bots can import are installed."""

import os
import site
import sys
import sysconfig
from functools import cache
from importlib.util import find_spec
from pathlib import Path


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
