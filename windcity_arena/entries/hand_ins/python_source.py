"""What patterns can tell of a Python file, which is a stranger's and may not even parse."""

import hashlib
import re
from functools import cached_property

_CLASS = re.compile(r"^[ \t]*class[ \t]+(\w+)[ \t]*\(([^()]{0,500})\)", re.MULTILINE)
_IMPORT = re.compile(r"^[ \t]*import[ \t]+([^\n#;]{1,500})", re.MULTILINE)
_FROM_IMPORT = re.compile(
    r"^[ \t]*from[ \t]+([\w.]+)[ \t]+import[ \t]*(\([^()]{0,2000}\)|[^\n#;]{1,500})", re.MULTILINE
)
_MAIN_GUARD = re.compile(r"^if[ \t]+__name__", re.MULTILINE)
_ARENA_BOTS = {"Bot", "Greedy", "RandomBot", "Search", "Expert", "PolicyBot"}
_STARTERS = {"8ddebddb11414730"}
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
