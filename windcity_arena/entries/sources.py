"""Reads sources in languages other than Python: which file starts the bot, and which others that one uses.

It goes by patterns, since the code is a stranger's and may not even compile.
"""

import json
import posixpath
import re
from collections import defaultdict
from functools import cache, cached_property
from typing import NamedTuple

from windcity_arena.base import InputError
from windcity_arena.building import PACKAGE_FILE, without_comments
from windcity_arena.entries.hand_in import (
    Files,
    folders_above,
    is_test,
    is_within,
    side_words,
    source_text,
    stem,
    suffix,
)

C_SOURCES = (".c", ".cpp", ".cc", ".cxx")
TYPESCRIPT = (".ts", ".mts", ".cts")
LANGUAGES = {
    **dict.fromkeys((*C_SOURCES, ".h", ".hpp", ".hh", ".hxx", ".inl", ".ipp", ".tpp"), "c"),
    **dict.fromkeys((".js", ".mjs", ".cjs", *TYPESCRIPT), "js"),
    **{".rs": "rust", ".go": "go", ".java": "java"},
}
MAX_SEARCHED = 32 * 2**20
_MAX_COMPARED = 50
_COST_OF_A_LOOK = 100  # what it costs to look at one file's name, counted as bytes read
_NOT_THE_AUTHORS = {"node_modules", "CMakeFiles"}
_USUAL_NAMES = ("bot", "main", "index")

_MAIN_FUNCTION = re.compile(r"\b(?:int|int32_t|signed|auto|void|fn|func)\s+main\s*\(")
_READS_INPUT = re.compile(r"[sS]tdin|System\.in\b|\bcin\b|\b(?:scanf|getchar)\(|readline|Sync\(0")
_STARTS_A_KIT = re.compile(r"\bplay\(\)|(?<![.>\w])[pP]lay\((?=[&{|A-Z]|new )")
_SAYS_READY = re.compile(r"""\bready\\?["':]""")
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*(["<])([^">\n]{1,300})', re.MULTILINE)
_JS_IMPORT = re.compile(
    r"""(?:(?:require\(|from|import\(?)[ \t]*['"`](?=\.)|__dirname[ ,+]{1,4}['"]/?)([^'"`\n]{1,300})"""
)
_JS_ENDINGS = ("", ".js", ".ts", ".cjs", ".mjs", "/index.js", "/index.ts")


def language_of(name: str) -> str | None:
    return LANGUAGES.get(suffix(name))


class Include(NamedTuple):
    file: str
    folder: str | None
    """What must be on the include path for it; None if it lies beside the file that includes it."""
    is_quoted: bool


class Sources:
    """The sources among `files`. Messages call them `label`."""

    def __init__(self, files: Files, label: str) -> None:
        self.files = {
            name: path for name, path in files.items() if _NOT_THE_AUTHORS.isdisjoint(name.split("/"))
        }
        self._label = label
        self._work = 0
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        for name in self.files:
            self._by_stem[stem(name)].append(name)
        self.text = cache(self._text)
        self._uses = cache(self._find_uses)
        self._reach = cache(self._find_reach)
        self._score = cache(self._find_score)

    def _text(self, name: str) -> str:
        """Without comments, but for JavaScript, where only a parser could tell them from a pattern."""
        text = source_text(self.files[name])
        self._spend(len(text))
        return without_comments(text) if language_of(name) not in ("js", None) else text

    def _spend(self, work: int) -> None:
        """`work` is in bytes read."""
        self._work += work
        if self._work > MAX_SEARCHED:
            raise InputError(
                f"{self._label}: it has too much source code to search for the bot. Remove what the bot does "
                "not need, or give it a bot.yaml with `build` and `command`."
            )

    @cached_property
    def mains(self) -> list[str]:
        """Every file at which a program starts, be it a bot, a test or a tool."""
        compiled = [
            name
            for name in self.files
            if suffix(name) in (*C_SOURCES, ".rs", ".go", ".java") and _MAIN_FUNCTION.search(self.text(name))
        ]
        return compiled + self._scripts_to_start()

    def bots(self) -> list[str]:
        """Those of the `mains` that are likeliest to be the bot. There are several if nothing tells which."""
        if not 1 < len(self.mains) <= _MAX_COMPARED:
            return self.mains
        ranks = {name: (not self._score(name), side_words(name), -self._score(name)) for name in self.mains}
        best = [name for name in self.mains if ranks[name] == min(ranks.values())]
        return [name for name in best if not any(self._is_helper(name, other) for other in best)] or best

    def _find_score(self, main: str) -> int:
        """How much it looks like a bot.

        It scores 2 for starting to play, or else 1 for reading input, and 1 more if it can reply.
        """
        text = self.text(main)
        reads = bool(_READS_INPUT.search(text))
        starts_play = _STARTS_A_KIT.search(text) or (reads and _SAYS_READY.search(text))
        can_reply = any(_SAYS_READY.search(self.text(name)) for name in self._reach(main))
        return (2 if starts_play else reads) + can_reply

    def _is_helper(self, name: str, of: str) -> bool:
        if name == of or name not in self._reach(of):
            return False
        return of not in self._reach(name) or (stem(of).lower() in _USUAL_NAMES)

    def of(self, main: str) -> list[str]:
        """The sources of the program that starts at `main`: all but tests, and other programs' files."""
        home, others = posixpath.dirname(main), set(self.mains) - {main}
        few = len(others) < _MAX_COMPARED
        rivals = [name for name in others if not few or self._score(name) >= self._score(main)]
        rival_folders = set(map(posixpath.dirname, rivals)) - {home}

        def is_own(name: str) -> bool:
            # Only the path from `home` counts, since a team may be called `Test Pilots`.
            if name in others or is_test(posixpath.relpath(f"/{name}", f"/{home}")):
                return False
            nearest = next((at for at in folders_above(name) if at == home or at in rival_folders), home)
            return nearest == home or (is_within(home, nearest) and nearest != posixpath.dirname(name))

        own = {name for name in self.files if language_of(name) == language_of(main) and is_own(name)}
        return sorted(own | {name for name in self._reach(main) if language_of(name)})

    def _find_reach(self, main: str) -> set[str]:
        """The file, those that it uses, those that they use, and so on."""
        found, pending = {main}, [main]
        while pending:
            more = self._uses(pending.pop()) - found
            found |= more
            pending += more
        return found

    def _find_uses(self, name: str) -> set[str]:
        language = language_of(name)
        if language == "js":
            paths = (_joined(name, path) for path in _JS_IMPORT.findall(self.text(name)))
            return {script for path in paths if (script := self._script_at(path))}
        if language == "c":
            bodies = [] if suffix(name) in C_SOURCES else self._nearest(stem(name), C_SOURCES, name)
            linked = {body for body in bodies if not self._always_has_main(body)}
            return linked | {include.file for include in self.includes(name)}
        if language == "go":  # a package's files see each other
            return self._go_packages[posixpath.dirname(name)]
        pattern = r"\bmod\s+(\w+)" if language == "rust" else r"\w+"
        words = re.findall(pattern, without_comments(self.text(name), or_strings=True)) if language else []
        named = self._by_stem.keys() & set(words)
        return {used for word in named for used in self._nearest(word, (suffix(name),), name)}

    @cached_property
    def _go_packages(self) -> dict[str, set[str]]:
        packages = defaultdict(set)
        for name in self.files.keys() - set(self.mains):
            if suffix(name) == ".go" and not name.endswith("_test.go"):
                packages[posixpath.dirname(name)].add(name)
        return packages

    def _nearest(self, file_stem: str, endings: tuple[str, ...], to: str) -> list[str]:
        """At most one file: of those with that stem and such an ending, the one nearest `to`."""
        namesakes = self._by_stem.get(file_stem, [])[:_MAX_COMPARED]
        names = [name for name in namesakes if f"/{name}".endswith(endings)]
        self._spend(_COST_OF_A_LOOK * len(namesakes))
        if len(names) > 1:
            names.sort(key=lambda name: (-len(posixpath.commonpath([name, to])), side_words(name)))
        return names[:1]

    def _always_has_main(self, name: str) -> bool:
        """False also for a `main` under `#ifdef`, as one for debugging is."""
        before = _MAIN_FUNCTION.split(text := self.text(name), maxsplit=1)[0]
        return before != text and len(re.findall(r"#[ \t]*if", before)) <= len(
            re.findall(r"#[ \t]*endif", before)
        )

    def includes(self, name: str) -> list[Include]:
        """The entry's own files that a C or C++ file includes."""
        found = []
        for mark, path in dict.fromkeys(_INCLUDE.findall(self.text(name))):
            if mark == '"' and _joined(name, path) in self.files:
                found.append(Include(_joined(name, path), None, True))
            else:
                for file in self._nearest(stem(path), (f"/{path}",), name):
                    found.append(Include(file, file.removesuffix(path).rstrip("/") or ".", mark == '"'))
        return found

    def _scripts_to_start(self) -> list[str]:
        """JavaScript has no `main`. It starts where package.json says, or at a file that none imports."""
        scripts = [name for name in self.files if language_of(name) == "js" and not name.endswith(".d.ts")]
        readers = {name for name in scripts if _READS_INPUT.search(self.text(name))}
        if not readers:
            return []
        top = posixpath.commonpath(list(map(posixpath.dirname, scripts)))
        users = [name for name in scripts if not side_words(name[len(top) :])] or scripts
        imported = {used for name in users for used in self._uses(name) if used != name}
        roots = [name for name in scripts if name not in imported]
        if len(roots) <= _MAX_COMPARED:
            roots = [name for name in roots if readers & self._reach(name)]
        compiled = {stem(name) for name in roots if suffix(name) not in TYPESCRIPT}
        roots = [name for name in roots if suffix(name) not in TYPESCRIPT or stem(name) not in compiled]
        for folder in sorted({folder for name in readers for folder in folders_above(name)}, reverse=True):
            if declared := self._declared_script(posixpath.join(folder, PACKAGE_FILE), len(roots) > 1):
                roots = [declared, *(name for name in roots if not is_within(name, folder))]
        return roots

    def _declared_script(self, package_file: str, is_needed: bool) -> str | None:
        """The file that `npm start` runs, or else the package's `main`."""
        text = self.text(package_file) if package_file in self.files else "{}"
        try:
            package = json.loads(text)
            paths = [*package.get("scripts", {}).get("start", "").split()[::-1], package.get("main", "")]
            scripts = (self._script_at(_joined(package_file, path.strip("'\""))) for path in paths if path)
            return next(filter(None, scripts), None)
        except (ValueError, AttributeError, TypeError, RecursionError) as error:
            if is_needed:
                raise InputError(
                    f"{self._label}: {package_file} is not valid ({error}). Correct it."
                ) from None
            return None  # Node will say so, if it minds

    def _script_at(self, path: str) -> str | None:
        """As Node finds a module. TypeScript calls a source by the name that it will have once compiled."""
        names = [posixpath.normpath(path + ending) for ending in _JS_ENDINGS] + [re.sub("js$", "ts", path)]
        return next((name for name in names if name in self.files and language_of(name) == "js"), None)


def _joined(file: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(file), path))
