"""Picks the one bot out of a hand-in's files, without running any of them."""

import filecmp
import posixpath
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path

from windcity_arena.base import InputError, entry_files, printable, shorten
from windcity_arena.building import PROJECT_FILES
from windcity_arena.entries.archives import Allowance, is_archive, opened, unpack
from windcity_arena.entries.finding_programs import program_candidate, program_mains
from windcity_arena.entries.finding_python import PythonBots, PythonSource
from windcity_arena.entries.hand_in import (
    LONE,
    Candidate,
    Files,
    folders_above,
    side_words,
    source_text,
    stem,
    suffix,
    under,
)
from windcity_arena.entries.layout import COMMAND_FILE, LONE_SUFFIXES, NOTEBOOK, PYTHON_FILE
from windcity_arena.entries.sources import MAX_SEARCHED, Sources

MAX_NESTING = 3
"""How deep archives may lie within archives."""
MAX_ARCHIVES = 20
_MAX_COMPARED = 20
_COMMAND_FILES = (COMMAND_FILE, "bot.yml")
_SHIPPED_BOTS = {"breeze", "careful.py", "gust", "package-example", "surveyor", "thrifty.py"}

# Kinds of lead, the likeliest first. Leads are ranked by three tests in turn: whether it is an untouched
# starter, how many words such as `old` its path has, and its kind.
_OWN_CODE, _NOTEBOOK, _UNCHANGED_STARTER, _INITS_STARTER = range(4)


@dataclass(frozen=True)
class _Lead:
    """A file at which a bot starts. Only the best are worked out as candidates."""

    main: str
    rank: tuple[bool, int, int]
    candidate: Callable[[], Candidate]


def find_bot_in(files: Files, label: str, scratch: Path, allowance: Allowance) -> Candidate:
    """Archives among the files are unpacked in `scratch`. Messages call the hand-in `label`."""
    search = _Search(label, scratch, allowance)
    leads = search.leads(files, "", 0)
    if not leads and search.problems:
        raise search.problems[0]
    if not leads and len(search.sources) == 1:
        return search.sources[0]  # the check will say what is wrong with it
    if not leads and search.jars and not search.sources:
        raise InputError(f"{label}: {_cure_for_jar(*search.jars[0])}")
    if not leads:
        raise InputError(
            f"{label}: this is no entry: it holds {_listed(search.seen) or 'no files'}, and no bot. A bot is "
            "a Python class that extends Bot, or a program with a `main`, or has a bot.yaml."
        )
    best = min(lead.rank for lead in leads)
    leads = [lead for lead in leads if lead.rank == best]
    if len(leads) <= _MAX_COMPARED:
        candidates = [lead.candidate() for lead in leads]
        fullest = max(candidates, key=lambda candidate: len(candidate.files))
        if all(_is_part_of(candidate, fullest) for candidate in candidates):
            return fullest
    raise InputError(
        f"{label}: it holds {len(leads)} bots ({_listed([lead.main for lead in leads])}), and nothing says "
        f"which one plays. Hand in only that one, or give it a {PYTHON_FILE} or {COMMAND_FILE} at the top."
    )


def _cure_for_jar(name: str, jar: Path) -> str:
    with opened(jar, name) as members:
        is_compiled = any(suffix(member.name) == ".class" for member in members)
    if not is_compiled:
        return (
            f"{name} is a jar of sources, which Java cannot run. Rename it to end in .zip, and hand in that."
        )
    return (
        f"{name} is a compiled program. Hand in its sources, or a folder with the jar and a {COMMAND_FILE} "
        f"that says `command: [java, -jar, {posixpath.basename(name)}]`."
    )


class _Search:
    def __init__(self, label: str, scratch: Path, allowance: Allowance) -> None:
        self._label = label
        self._scratch = scratch
        self._allowance = allowance
        self._archives = count(1)
        self._source_bytes = 0
        self.problems: list[InputError] = []
        """Errors from unpacking inner archives. They matter only if no bot is found: a `.zip` may be data."""
        self.sources: list[Candidate] = []
        """Every source file, as a lone entry."""
        self.seen: list[str] = []
        self.jars: list[tuple[str, Path]] = []

    def leads(self, files: Files, prefix: str, nesting: int) -> list[_Lead]:
        """`prefix` is the path of the archive that the files came in, with a slash."""
        files = _with_proper_names(files)
        declared = _declared_folders(files)
        searched = [
            name
            for name in files
            if declared.keys().isdisjoint(folders_above(name)) and _may_be_the_bot(name, files)
        ]
        if PYTHON_FILE in searched:
            if PythonSource(source_text(files[PYTHON_FILE])).is_unchanged_starter:
                others = {name: path for name, path in files.items() if name != PYTHON_FILE}
                if found := self.leads(others, prefix, nesting):
                    return found
            searched = [PYTHON_FILE]
        self._refuse_too_much_source(files, searched)
        leads: list[_Lead] = []
        for name in [name for name in searched if is_archive(name) and not _beside_a_bot_py(name, files)]:
            if inner := self._leads_in_archive(files[name], prefix + name, nesting + 1):
                leads += inner
                del files[name]
        searched = [name for name in searched if name in files]
        self.seen += [prefix + name for name in files]

        def lead(main: str, kind: int, candidate: Callable[[], Candidate]) -> _Lead:
            rank = kind >= _UNCHANGED_STARTER, side_words(prefix + main), kind
            return _Lead(prefix + main, rank, lambda: _within(prefix, candidate()))

        for folder, main in declared.items():
            if _may_be_the_bot(main, files):
                leads.append(lead(main, _OWN_CODE, partial(_whole_folder, main, folder, files)))
        python = PythonBots(files, searched)
        for main in python.main_files():
            kind = _NOTEBOOK if suffix(main) == NOTEBOOK else _OWN_CODE
            if python.sources[main].is_unchanged_starter:
                kind = _INITS_STARTER if stem(main) == "starter" else _UNCHANGED_STARTER
            leads.append(lead(main, kind, partial(python.candidate, main)))
        sources = Sources(
            {name: files[name] for name in searched if not _beside_a_bot_py(name, files)}, self._label
        )
        for main in program_mains(sources):
            leads.append(lead(main, _OWN_CODE, partial(program_candidate, main, sources, files)))
        self.jars += [(prefix + name, files[name]) for name in searched if suffix(name) == ".jar"]
        for name in searched:
            if suffix(name) in LONE_SUFFIXES:
                self.sources.append(_within(prefix, Candidate(name, {LONE: files[name]}, name)))
        return leads

    def _refuse_too_much_source(self, files: Files, searched: list[str]) -> None:
        sources = [name for name in searched if suffix(name) in LONE_SUFFIXES]
        # Of any file, a megabyte at most is read as code; a notebook is also parsed, so it counts in full.
        self._source_bytes += sum(
            2**20 if suffix(name) == NOTEBOOK else min(files[name].stat().st_size, 2**20) for name in sources
        )
        if self._source_bytes > MAX_SEARCHED:
            raise InputError(
                f"{self._label}: it has too much source code to search for the bot. Remove what the bot does "
                f"not need, or give it a {PYTHON_FILE} or {COMMAND_FILE} at the top."
            )

    def _leads_in_archive(self, archive: Path, name: str, nesting: int) -> list[_Lead]:
        number, label = next(self._archives), f"{self._label}: {name}"
        target = self._scratch / str(number)
        try:
            if nesting > MAX_NESTING or number > MAX_ARCHIVES:
                raise InputError(
                    f"{label}: at most {MAX_ARCHIVES} archives are opened, {MAX_NESTING} deep. "
                    "Pack the bot once."
                )
            unpack(archive, target, self._allowance, label)
            return self.leads(entry_files(target), f"{name}/", nesting)
        except InputError as error:
            self.problems.append(error)
            return []


def _with_proper_names(files: Files) -> Files:
    """Windows and some course sites add `.txt` to a source file's name."""
    proper = dict(files)
    for name in files:
        bare = name[: -len(".txt")]
        is_source = suffix(bare) in LONE_SUFFIXES or posixpath.basename(bare).lower() in _COMMAND_FILES
        if suffix(name) == ".txt" and is_source and bare not in files:
            marks = (
                posixpath.join(at, mark) for at in folders_above(name) for mark in (PYTHON_FILE, COMMAND_FILE)
            )
            if files.keys().isdisjoint(marks):  # nothing is renamed in a folder that is already an entry
                proper[bare] = proper.pop(name)
    return proper


def _declared_folders(files: Files) -> dict[str, str]:
    """The outermost folders that a bot.yaml, a Cargo.toml or a go.mod makes one program, with that file."""
    found: dict[str, str] = {}
    for name in sorted(files, key=lambda name: (name.count("/"), posixpath.basename(name) != COMMAND_FILE)):
        folder, base = posixpath.split(name)
        if base.lower() not in _COMMAND_FILES and base not in PROJECT_FILES:
            continue
        above = folders_above(name)[1:] if base == COMMAND_FILE else folders_above(name)
        in_a_python_bot = any(posixpath.join(outer, PYTHON_FILE) in files for outer in above)
        if not in_a_python_bot and found.keys().isdisjoint(folders_above(name)):
            found[folder] = name
    return found


def _whole_folder(main: str, folder: str, files: Files) -> Candidate:
    inner, name = under(files, folder), posixpath.basename(main)
    if name in (COMMAND_FILE, *PROJECT_FILES):
        return Candidate(main, inner, folder)
    inner[COMMAND_FILE] = inner.pop(name)
    return Candidate(main, inner, folder, note=f"{name} was renamed {COMMAND_FILE}.")


def _beside_a_bot_py(name: str, files: Files) -> bool:
    """Whether it is in or below a folder with a bot.py, and so a part of that bot."""
    return any(posixpath.join(folder, PYTHON_FILE) in files for folder in folders_above(name))


def _may_be_the_bot(name: str, files: Files) -> bool:
    """False for a file of a library, and for one that came with a copy of the arena's repository."""
    parts = name.split("/")
    if "node_modules" in parts or "site-packages" in parts:
        return False
    for depth in range(len(parts)):
        top, inner = "/".join(parts[:depth]), parts[depth:]
        if posixpath.join(top, "windcity_arena/__init__.py") in files:
            is_repository = posixpath.join(top, "bots/careful.py") in files
            is_added = len(inner) == 1 or (inner[0] == "bots" and inner[1] not in _SHIPPED_BOTS)
            return is_added if is_repository else inner[0] != "windcity_arena"
    return True


def _within(prefix: str, candidate: Candidate) -> Candidate:
    return replace(candidate, main=prefix + candidate.main, top=(prefix + candidate.top).rstrip("/"))


def _is_part_of(part: Candidate, whole: Candidate) -> bool:
    """Whether `whole` is the same bot, perhaps with more files: it was handed in twice."""
    if part is whole:
        return True
    if LONE in part.files:
        main = whole.files.get(LONE) or whole.files.get(whole.main[len(whole.top) :].lstrip("/"))
        main = main or whole.files.get(PYTHON_FILE)
        return main is not None and filecmp.cmp(part.files[LONE], main, shallow=False)
    return part.written == whole.written and all(
        name in whole.files and filecmp.cmp(path, whole.files[name], shallow=False)
        for name, path in part.files.items()
    )


def _listed(names: list[str]) -> str:
    return printable(shorten(", ".join(sorted(names)[:50]), 200))
