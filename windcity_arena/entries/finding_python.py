"""Finds the Python bots among a hand-in's files, and shapes each as an entry.

It goes by patterns, since the code is a stranger's and may not even parse.
"""

import hashlib
import posixpath
import re
import sys
from functools import cached_property

from windcity_arena.base import InputError, read_bytes
from windcity_arena.entries.hand_in import (
    LONE,
    Candidate,
    Files,
    folders_above,
    is_paper,
    is_test,
    is_within,
    side_words,
    source_text,
    stem,
    suffix,
    under,
)
from windcity_arena.entries.layout import NOTEBOOK, PYTHON_FILE
from windcity_arena.sdk import MAX_NOTEBOOK, read_notebook

_CLASS = re.compile(r"^[ \t]*class[ \t]+(\w+)[ \t]*\(([^()]{0,500})\)", re.MULTILINE)
_IMPORT = re.compile(r"^[ \t]*import[ \t]+([^\n#;]{1,500})", re.MULTILINE)
_FROM_IMPORT = re.compile(
    r"^[ \t]*from[ \t]+([\w.]+)[ \t]+import[ \t]*(\([^()]{0,2000}\)|[^\n#;]{1,500})", re.MULTILINE
)
_MAIN_GUARD = re.compile(r"^if[ \t]+__name__", re.MULTILINE)
_ARENA_BOTS = {"Bot", "Greedy", "RandomBot", "Search", "Expert", "PolicyBot"}
_STARTERS = {"8ddebddb11414730", "a53a3d33b909ce6b"}
"""The `fingerprint` of the first bot that each release writes. A test holds that today's is among them."""


class PythonSource:
    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def classes(self) -> list[tuple[str, set[str]]]:
        """Each class, with the words among its bases."""
        return [(name, set(re.findall(r"\w+", bases))) for name, bases in _CLASS.findall(self.text)]

    @cached_property
    def imports(self) -> set[str]:
        """The first part of each module that it imports. A relative import gives its leading dots."""
        modules = [module for module, _ in _FROM_IMPORT.findall(self.text)]
        for line in _IMPORT.findall(self.text):
            modules += [item.split()[0] for item in line.split(",") if item.strip()]
        return {match[0] for module in modules if (match := re.match(r"\.+|\w+", module))}

    @cached_property
    def arena_bases(self) -> set[str]:
        """The names under which it may know `Bot` and the built-in bots."""
        names = set(_ARENA_BOTS) if "windcity_arena" in self.imports else set()
        for module, imported in _FROM_IMPORT.findall(self.text):
            if module.partition(".")[0] == "windcity_arena":
                renamed = re.findall(r"\b(\w+)\s+as\s+(\w+)", imported)
                names |= {alias for name, alias in renamed if name in _ARENA_BOTS}
        return names | {"Bot"}

    @property
    def has_hook(self) -> bool:
        return re.search(r"\bdef[ \t]+windcity_bots\b", self.text) is not None

    @cached_property
    def words_in_play(self) -> set[str]:
        """The words that its code uses when it is imported and plays: not those under `if __name__`."""
        code = _MAIN_GUARD.split(self.text, maxsplit=1)[0]
        code = re.sub(r"#[^\n]*", "", _FROM_IMPORT.sub("", code))
        return set(re.findall(r"\w+", code))

    @property
    def is_unchanged_starter(self) -> bool:
        """Whether it is what `windcity init` or `windcity new` wrote."""
        return fingerprint(self.text) in _STARTERS


def bot_classes(sources: dict[str, PythonSource]) -> dict[str, list[str]]:
    """For each file that has any, its classes that descend from `Bot`, through classes of any file."""
    children: dict[str, list[tuple[str, str]]] = {}
    pending = []
    for path, source in sources.items():
        for name, bases in source.classes:
            for base in bases:
                children.setdefault(base, []).append((path, name))
            if bases & source.arena_bases:
                pending.append((path, name))
    found = set(pending)
    while pending:
        for child in children.pop(pending.pop()[1], []):
            if child not in found:
                found.add(child)
                pending.append(child)
    by_file: dict[str, list[str]] = {}
    for path, name in sorted(found):
        by_file.setdefault(path, []).append(name)
    return by_file


def fingerprint(text: str) -> str:
    """The same for every name of the class, and for any spacing."""
    words = re.sub(r"(?m)^class [\w$]+", "class", text).split()
    return hashlib.sha256(" ".join(words).encode(errors="replace")).hexdigest()[:16]


_MAX_COMPARED = 100


class PythonBots:
    """`files` is all of a hand-in, and `searched` those of its paths at which a bot may lie."""

    def __init__(self, files: Files, searched: list[str]) -> None:
        self._files = files
        self._left_out: dict[str, str] = {}
        self._refusals: dict[str, InputError] = {}
        self.sources = {
            name: PythonSource(self._code(name)) for name in searched if suffix(name) in (".py", NOTEBOOK)
        }
        self._classes = bot_classes(self.sources)

    def _code(self, name: str) -> str:
        if suffix(name) != NOTEBOOK:
            return source_text(self._files[name])
        try:
            data = read_bytes(self._files[name], MAX_NOTEBOOK)
            try:
                source, self._left_out[name] = read_notebook(data, name)
            except InputError as refusal:  # it must still count as a bot, or another file would play for it
                source, self._refusals[name] = read_notebook(data, name, edition=1).source, refusal
            return source
        except (InputError, SyntaxError):
            return ""  # if it is all that there is, the check says what is wrong with it

    def main_files(self) -> list[str]:
        """The files that define a bot, except those that are only a part of another bot."""
        named = {name for name in self.sources if posixpath.basename(name).lower() == PYTHON_FILE}
        homes = {posixpath.dirname(name) for name in named}
        homes |= {posixpath.dirname(home) for home in homes if posixpath.basename(home) == "src"}
        mains = [name for name in sorted(named) if not self._below_a_bot_py(name, named)]
        for name, source in self.sources.items():
            if (name in self._classes or source.has_hook) and homes.isdisjoint(folders_above(name)):
                mains.append(name)
        parts = self._parts_of_other_bots(mains) if len(mains) <= _MAX_COMPARED else set()
        return [name for name in mains if name not in parts] or mains

    @staticmethod
    def _below_a_bot_py(name: str, named: set[str]) -> bool:
        others = (posixpath.join(folder, PYTHON_FILE) for folder in folders_above(name))
        return any(other != name and other in named for other in others)

    def _parts_of_other_bots(self, mains: list[str]) -> set[str]:
        """A file whose class another bot extends, or plays against in its own search, is part of that bot."""
        files_by_class: dict[str, list[str]] = {}
        for name in mains:
            for bot in self._classes.get(name, ()):
                files_by_class.setdefault(bot, []).append(name)
        parts = set()
        for user in mains:
            source = self.sources[user]
            borrowed = (source.words_in_play & files_by_class.keys()) - set(self._classes.get(user, ()))
            if suffix(user) == NOTEBOOK:  # a notebook may use a bot only to try it out
                borrowed &= {base for _, bases in source.classes for base in bases}
            for name in (name for bot in borrowed for name in files_by_class[bot]):
                if stem(name) in source.text and side_words(user) <= side_words(name):
                    parts.add(name)
        return parts

    def candidate(self, main: str) -> Candidate:
        folder, name = posixpath.split(main)
        files = under(self._files, folder)
        is_in_an_arena = posixpath.basename(folder) == "bots" and name != PYTHON_FILE
        if is_in_an_arena and not any(f"{module}.py" in files for module in self.sources[main].imports):
            return Candidate(main, {LONE: self._files[main]}, main)  # what lies beside it is other bots
        classes = self._classes.get(main, [])
        if suffix(main) == ".py" and (outer := with_outer_files(main, classes, self._files, self.sources)):
            return outer
        if name == PYTHON_FILE:
            return Candidate(main, files, folder)
        files = {path: file for path, file in files.items() if path == name or self._is_needed(path, main)}
        if len(files) == 1:
            return Candidate(main, {LONE: self._files[main]}, main)
        if suffix(main) == NOTEBOOK:
            if main in self._refusals:
                raise self._refusals[main]
            del files[name]
            note = f"The code of {name} plays as {PYTHON_FILE}. {self._left_out[main]}".strip()
            return Candidate(main, files, folder, {PYTHON_FILE: self.sources[main].text}, note=note)
        # As under `python agent.py`, the file is the main module, and can also be imported by its own name.
        files[PYTHON_FILE] = files.pop(name) if name.lower() == PYTHON_FILE else files[name]
        return Candidate(main, files, folder, note=f"{name} plays as {PYTHON_FILE}.")

    def _is_needed(self, path: str, main: str) -> bool:
        """Papers, tests and notebooks are left out, unless the bot's own file names them."""
        source = self.sources[main]
        if is_paper(path) or suffix(path) == NOTEBOOK:
            return re.search(f"{re.escape(posixpath.basename(path))}['\"]", source.text) is not None
        return not (is_test(path) and suffix(path) == ".py") or stem(path.partition("/")[0]) in source.imports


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
    """A bot in a subfolder may import or read files from above it. Then that outer folder is the entry.

    Gives the nearest such folder, with a new bot.py that starts the bot; None if the bot needs none.
    """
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
