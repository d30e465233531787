"""YAML to `Node`s: lines are kept, scalars stay as typed, and nothing is ever constructed from a tag."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from windcity_arena.base.errors import InputError
from windcity_arena.base.files import decode, read_bytes
from windcity_arena.base.node import MAX_DEPTH, Bare, Node
from windcity_arena.base.text import printable, quote

MAX_YAML_BYTES = 2**20
MAX_VALUES = 200_000
"""Counted with aliases expanded, as is the text, which may then take `4 * MAX_YAML_BYTES`."""

_TOO_DEEP = f"values are nested more than {MAX_DEPTH} deep. Flatten them."
_COMMENT = re.compile(r"[ \t]+(#.*)")
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def read_yaml(path: Path) -> Node:
    return parse_yaml(read_bytes(path, MAX_YAML_BYTES, pipes=True), str(path))


def tidied(text: str) -> str:
    """Text pasted from a web page has no-break spaces, and editors leave tabs on empty lines."""
    return "\n".join(line.rstrip(" \t") for line in text.replace("\u00a0", " ").split("\n"))


def parse_yaml(data: bytes, source: str) -> Node:
    text = tidied(decode(data, source))
    if bad := re.search("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]", text):
        line = text.count("\n", 0, bad.start()) + 1
        raise InputError(f"{source}, line {line}: the character {quote(bad[0])} is not text. Remove it.")
    try:
        return _Builder(yaml.parse(text, _LOADER), source, text).document()
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text, source) from None
    except (yaml.YAMLError, UnicodeError, OverflowError) as error:
        raise InputError(f"{source}: not valid YAML ({printable(str(error))}). Correct it.") from None


def _syntax_error(error: yaml.MarkedYAMLError, text: str, source: str) -> InputError:
    lines = text.rstrip("\n").split("\n")
    number = min(error.problem_mark.line if error.problem_mark else 0, len(lines) - 1)
    if "nesting" in str(error.problem):  # the parser reads ahead, and may meet its own limit first
        return InputError(f"{source}, line {number + 1}: {_TOO_DEEP}")
    cure = "Check the indentation and brackets, and put text that has `: ` or `#` in quotes."
    if "\t" in lines[number]:
        cure = "Indent with spaces, not tabs."
    elif lines[number].lstrip().startswith("```"):
        cure = "Remove the ``` lines, which came with the text from a page."
    elif "escape" in str(error.problem) or "hex" in str(error.problem):
        cure = "Put text with backslashes in single quotes."
    begun = ""
    if error.context_mark and error.context_mark.line < number:
        begun = f", in what begins on line {error.context_mark.line + 1}"
    problem = printable(str(error.problem))
    return InputError(f"{source}, line {number + 1}: not valid YAML ({problem}{begun}). {cure}")


class _Builder:
    def __init__(self, events: Iterator[Any], source: str, text: str) -> None:
        self._events = events
        self._lines = text.split("\n")
        self._source = source
        self._anchors: dict[str, tuple[Node, int, int]] = {}
        self._values = 0
        self._characters = 0

    def document(self) -> Node:
        root: Node | None = None
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                node = self._node(next(self._events), 0)
                if not node.is_blank:
                    if root is not None:
                        raise node.error("a second YAML document begins here. Remove the `---` above it.")
                    root = node
        if root is None:
            raise InputError(f"{self._source}: the file is empty. Write its `key: value` lines.")
        return root

    def _node(self, event: Any, depth: int) -> Node:
        node = Node(None, self._source, event.start_mark.line + 1)
        if depth > MAX_DEPTH:
            raise node.error(_TOO_DEEP)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise node.error(f"*{event.anchor} refers to no finished `&` anchor. Put text in quotes.")
            target, values, characters = self._anchors[event.anchor]
            self._spend(node, values, characters)
            node.value = target.value
            return node
        if event.tag and not event.tag.endswith((":str", ":int", ":float", ":bool", ":seq", ":map")):
            raise node.error(f"the tag {quote(event.tag)} is not allowed. Remove it, or use quotes.")
        values, characters = self._values, self._characters
        self._spend(node, 1, len(event.value) if isinstance(event, yaml.ScalarEvent) else 0)
        if isinstance(event, yaml.ScalarEvent):
            quoted = event.style or (event.tag or "").endswith(":str")
            node.value = event.value if quoted else Bare(event.value)
            node.comment = "" if quoted else self._comment_at(event.end_mark)
        elif isinstance(event, yaml.SequenceStartEvent):
            node.value = list(self._children(depth))
        else:
            node.value = self._mapping(depth)
        if event.anchor:
            self._anchors[event.anchor] = node, self._values - values, self._characters - characters
        return node

    def _comment_at(self, mark: Any) -> str:
        line = self._lines[mark.line] if mark.line < len(self._lines) else ""
        comment = _COMMENT.match(line, mark.column)
        return comment[1] if comment else ""

    def _spend(self, node: Node, values: int, characters: int) -> None:
        self._values += values
        self._characters += characters
        if self._values > MAX_VALUES or self._characters > 4 * MAX_YAML_BYTES:
            raise node.error(
                f"with its aliases expanded, the file is over the limit of {MAX_VALUES:,} values or 4 MB. "
                "Use fewer."
            )

    def _children(self, depth: int) -> Iterator[Node]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield self._node(event, depth + 1)

    def _mapping(self, depth: int) -> dict[str, Node]:
        merged: dict[str, Node] = {}
        own: dict[str, Node] = {}
        children = self._children(depth)
        for key, value in zip(children, children, strict=False):
            if not isinstance(key.value, str):
                raise key.error("a key must be a word. Put text that starts with `{` or `[` in quotes.")
            if key.value == "<<":
                for base in value.items() if value.is_list else [value]:
                    for name, entry in base.entries():
                        merged.setdefault(name, entry)
            elif key.value in own:
                first = own[key.value].line
                raise key.error(f"the key {quote(key.value)} is repeated (first on line {first}). Keep one.")
            else:
                value.line = key.line
                own[str(key.value)] = value
        return merged | own
