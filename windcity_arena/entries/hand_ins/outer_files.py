"""A Python bot in a subfolder may import or read files from above it. Then the outer folder is the entry."""

import posixpath
import re
import sys

from windcity_arena.entries.hand_ins.candidate import Candidate
from windcity_arena.entries.hand_ins.file_roles import (
    Files,
    folders_above,
    is_paper,
    is_test,
    is_within,
    stem,
    suffix,
    under,
)
from windcity_arena.entries.hand_ins.python_source import PythonSource
from windcity_arena.entries.layout import PYTHON_FILE

_FORWARDER = '''\
"""Written when this bot was entered. It lies in a folder below, and uses files from around that."""

import importlib
import os
import sys

_top = os.path.dirname(__file__)
sys.path.insert(0, os.path.join(_top, {folder!r}))
os.chdir(os.path.join(_top, {working_folder!r}))
_main = importlib.import_module({module!r})
globals().update({{name: getattr(_main, name) for name in {names} if hasattr(_main, name)}})
'''
_ALL_PUBLIC_NAMES = '[name for name in dir(_main) if not name.startswith("_")]'
_CLIMBS = re.compile(r"\.\./|['\"]\.\.['\"]|\.parent\.parent|\.parents\[|dirname\([\w.]{0,20}dirname")
_PATH_PART = re.compile(r"(?<=['\"/])[\w .-]{1,100}(?=['\"/])")
_PATH_START = re.compile(r"['\"](?:\./)?([\w .-]{1,100})/")
_PACKAGE_MEMBER = re.compile(r"(?:from|import)[ \t]+(\w+)(?:\.|[ \t]+import[ \t(\n]+)(\w+)")


def with_outer_files(
    main: str, classes: list[str], files: Files, sources: dict[str, PythonSource]
) -> Candidate | None:
    """The nearest outer folder that the bot needs, with a bot.py that starts it; None if it needs none."""
    folder, *above = folders_above(main)
    own = _names_in(files, folder)
    code = [source for name, source in sources.items() if is_within(name, folder) and not is_test(name)]
    text = "\n".join(source.text for source in code) if above else ""
    imports = {module for source in code for module in source.imports}
    imports -= {*map(stem, own), "windcity_arena", *sys.stdlib_module_names}
    members = set(_PACKAGE_MEMBER.findall(text))
    climbed_to = set(_PATH_PART.findall(text)) - own if _CLIMBS.search(text) else set()
    opened = set(_PATH_START.findall(text)) - own
    for inner, outer in zip([folder, *above], above, strict=False):
        if posixpath.basename(outer) == "bots":
            break
        package = posixpath.basename(inner)
        beside = {name for name in _names_in(files, outer) if not is_paper(name)} - {package}
        modules = {stem(name) for name in beside if suffix(name) in ("", ".py")}
        # In a folder called `torch`, `import torch` is the library, and `from torch import helpers` is not.
        imports_itself = package in imports and any(
            (package, stem(name)) in members for name in _names_in(files, inner)
        )
        runs_from_outer = bool(opened & {package, *beside})
        if imports_itself or runs_from_outer or imports & modules or climbed_to & beside:
            return _forwarded(main, classes, files, outer, runs_from_outer)
    return None


def _names_in(files: Files, folder: str) -> set[str]:
    return {name.partition("/")[0] for name in under(files, folder)}


def _forwarded(main: str, classes: list[str], files: Files, outer: str, runs_from_outer: bool) -> Candidate:
    inner = main[len(outer) :].lstrip("/")
    text = _FORWARDER.format(
        folder=posixpath.dirname(inner),
        working_folder="." if runs_from_outer else posixpath.dirname(inner),
        module=inner[: -len(".py")].replace("/", "."),
        names=repr([*classes, "windcity_bots"]) if classes else _ALL_PUBLIC_NAMES,
    )
    kept = {name: path for name, path in under(files, outer).items() if not is_paper(name)}
    return Candidate(main, kept, outer, {PYTHON_FILE: text}, note=f"A new {PYTHON_FILE} starts {inner}.")
