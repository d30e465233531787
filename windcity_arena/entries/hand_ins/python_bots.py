"""Finds the Python bots among a hand-in's files, and shapes each as an entry."""

import posixpath
import re

from windcity_arena.base import InputError, read_bytes
from windcity_arena.entries.hand_ins.candidate import LONE, Candidate
from windcity_arena.entries.hand_ins.file_roles import (
    Files,
    folders_above,
    is_paper,
    is_test,
    side_words,
    source_text,
    stem,
    suffix,
    under,
)
from windcity_arena.entries.hand_ins.outer_files import with_outer_files
from windcity_arena.entries.hand_ins.python_source import PythonSource, bot_classes
from windcity_arena.entries.layout import NOTEBOOK, PYTHON_FILE
from windcity_arena.sdk import MAX_NOTEBOOK, notebook_source

_MAX_COMPARED = 100


class PythonBots:
    """`files` is all of a hand-in, and `searched` those of its paths at which a bot may lie."""

    def __init__(self, files: Files, searched: list[str]) -> None:
        self._files = files
        self.sources = {
            name: PythonSource(self._code(name)) for name in searched if suffix(name) in (".py", NOTEBOOK)
        }
        self._classes = bot_classes(self.sources)

    def _code(self, name: str) -> str:
        if suffix(name) != NOTEBOOK:
            return source_text(self._files[name])
        try:
            return notebook_source(read_bytes(self._files[name], MAX_NOTEBOOK), name)
        except (InputError, SyntaxError):
            return ""  # if it is all that there is, the check says what is wrong with it

    def main_files(self) -> list[str]:
        """The files that define a bot, but for those that are only a part of another bot."""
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
            if suffix(user) == NOTEBOOK:  # which may well be there only to try a bot out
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
            del files[name]
            note = f"The code of {name} plays as {PYTHON_FILE}."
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
