"""A value that remembers where it was written, so that every complaint can name the place."""

import math
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from windcity_arena.base.errors import InputError
from windcity_arena.base.text import fold, printable, quote, shorten, suggest

MAX_DEPTH = 20

_INTEGER = re.compile(r"[+-]?[0-9]{1,30}")
_GROUPED = re.compile(r"[+-]?[0-9]{1,3}(_[0-9]{3}){1,9}")
_REAL = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,3})?")
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NOTHING = ("", "~", "null", "Null", "NULL")


class Bare(str):
    """An unquoted YAML scalar as it was typed. What it means depends on who asks."""


class Node:
    """A mapping, list or scalar from YAML, JSON or Python. Each accessor checks one type."""

    def __init__(self, value: Any, source: str, line: int = 0, path: str = "", strict: bool = True) -> None:
        self.value = value
        self.source = source
        self.line = line
        self.path = path
        self.strict = strict
        """Whether an unknown key is a mistake. In stored files it is a later release's addition."""
        self.comment = ""
        """A YAML comment that follows this unquoted value on its line, from its `#`."""

    @property
    def place(self) -> str:
        return f"{self.source}, line {self.line}" if self.line else self.source

    def error(self, message: str) -> InputError:
        return InputError(f"{self.place}: {self.path + ': ' if self.path else ''}{message}")

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.value, Mapping)

    @property
    def is_list(self) -> bool:
        return isinstance(self.value, list | tuple)

    @property
    def is_blank(self) -> bool:
        return self.value is None or (isinstance(self.value, Bare) and not self.value)

    def _found(self) -> str:
        if self.is_mapping or self.is_list:
            return "`key: value` pairs" if self.is_mapping else "a list"
        return "nothing" if self.is_blank else quote(self.value)

    def _child(self, value: Any, path: str) -> "Node":
        if isinstance(value, Node):
            child = Node(value.value, self.source, value.line, path, self.strict)
            child.comment = value.comment
            return child
        return Node(value, self.source, self.line, path, self.strict)

    def entries(self) -> list[tuple[str, "Node"]]:
        if not self.is_mapping:
            hint = " Put a space after each colon." if re.search(r"\w:\S", str(self.value)) else ""
            raise self.error(f"expected `key: value` pairs, but found {self._found()}.{hint}")
        prefix = f"{self.path}." if self.path else ""
        return [
            (str(key), self._child(value, prefix + printable(shorten(str(key), 40))))
            for key, value in self.value.items()
        ]

    def fields(self, required: Collection[str] = (), optional: Collection[str] = ()) -> dict[str, "Node"]:
        """The entries by their proper keys, however those were typed. A blank value counts as absent."""
        proper = {fold(key): key for key in (*required, *optional)}
        found: dict[str, Node] = {}
        for typed, node in self.entries():
            key = proper.get(fold(typed))
            if key is None:
                if self.strict:
                    raise node.error(f"unknown key. {suggest(typed, proper.values())}")
            elif key in found:
                first = f" (first on line {found[key].line})" if found[key].line else ""
                raise node.error(f"the key is repeated{first}. Keep one.")
            else:
                found[key] = node
        for key in required:
            if key not in found or found[key].is_blank:
                raise found.get(key, self).error(f"`{key}` is missing. Add it, with a value.")
        return {key: node for key, node in found.items() if not node.is_blank}

    def items(self, least: int = 0, most: int = 1_000_000) -> list["Node"]:
        if not self.is_list:
            raise self.error(f"expected a list, but found {self._found()}. Start each item with `- `.")
        if not least <= len(self.value) <= most:
            raise self.error(f"the list has {len(self.value)} items. Give {least} to {most:,}.")
        return [self._child(item, f"{self.path}[{n}]") for n, item in enumerate(self.value, 1)]

    def text(self, most: int = 1000) -> str:
        """A scalar exactly as typed: `no` and `007` stay what they are."""
        if self.is_blank or isinstance(self.value, bool) or not isinstance(self.value, str | int | float):
            raise self.error(f"expected text, but found {self._found()}. Put the text in quotes.")
        text = str(self.value)
        if len(text) > most:
            raise self.error(f"the text has {len(text):,} characters. Use at most {most:,}.")
        if re.search("[\x00\ud800-\udfff]", text):
            raise self.error(f"{quote(text)} is not valid text. Type it again, in UTF-8.")
        return text

    def word(self, choices: Collection[str]) -> str:
        typed = self.text()
        for choice in choices:
            if fold(choice) == fold(typed):
                return choice
        raise self.error(f"{quote(typed)} is not known. {suggest(typed, choices)}")

    def integer(self, least: int, most: int) -> int:
        value = self.value
        if isinstance(value, str) and self.strict:
            typed = value.strip().removesuffix(".0")
            if _INTEGER.fullmatch(typed) or _GROUPED.fullmatch(typed):
                value = int(typed)
        if type(value) is not int or not least <= value <= most:
            raise self.error(f"expected a whole number from {least} to {most:,}, but found {self._found()}.")
        return value

    def truth(self) -> bool:
        value = _TRUTHS.get(self.value.strip().lower()) if isinstance(self.value, str) else self.value
        if not isinstance(value, bool):
            raise self.error(f"expected true or false, but found {self._found()}.")
        return value

    def data(self, depth: int = 0) -> Any:
        """Plain JSON data, with unquoted scalars read as numbers, truths and nulls where they look so."""
        if depth > MAX_DEPTH:
            raise self.error(f"values are nested more than {MAX_DEPTH} deep. Flatten them.")
        if self.is_mapping:
            pairs = {self._child(key, self.path).text(): node for key, node in self.entries()}
            return {key: pairs[key].data(depth + 1) for key in sorted(pairs)}
        if self.is_list:
            return [node.data(depth + 1) for node in self.items()]
        value = _guess(self.value) if isinstance(self.value, Bare) else self.value
        if isinstance(value, str):
            return self.text(1_000_000)
        if value is None or isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
            return value
        raise self.error(f"{quote(value)} is not plain data. Use text, numbers, lists and mappings.")


def cut_by_comments(node: Node, key: str = "") -> Iterator[str]:
    """A warning for each name, seed or beacon that a `#` has cut short, as in `name: Cup #3`.

    A `#` that is followed by a space is taken for the comment that it looks like.
    """
    if node.is_mapping:
        for name, child in node.entries():
            yield from cut_by_comments(child, fold(name))
    elif node.is_list:
        for child in node.items():
            yield from cut_by_comments(child)
    elif key in ("name", "seed", "beacon", "challenger") and re.match(r"#[^\s#]|# [0-9]+$", node.comment):
        whole = quote(f"{node.value} {node.comment}")
        message = (
            f"`#` starts a comment, so this is only {quote(node.value)}. To keep all of it, write {whole}."
        )
        yield str(node.error(message))


def _guess(typed: str) -> Any:
    if typed in _NOTHING:
        return None
    if _INTEGER.fullmatch(typed) or _GROUPED.fullmatch(typed):
        return int(typed)
    if len(typed) < 100 and _REAL.fullmatch(typed):
        return float(typed)
    return _TRUTHS.get(typed.lower(), typed)
