"""Changes one value in a YAML file that a person wrote, and keeps the rest of it, with every comment."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import yaml

from windcity_arena.base.node import Bare, Node
from windcity_arena.base.text import fold
from windcity_arena.base.yaml_file import tidied

_NEEDS_NO_QUOTES = re.compile(r"\w([\w./+-]|[ :](?=[\w+-]))*")


@dataclass
class _Span:
    """Where a value stands in the text. A mapping's children are its keys and values in turn."""

    event: Any
    start: int
    end: int
    children: list["_Span"] = field(default_factory=list)

    @property
    def has_keys(self) -> bool:
        return isinstance(self.event, yaml.MappingStartEvent) and bool(self.children)

    def scalars(self) -> Iterator["_Span"]:
        if isinstance(self.event, yaml.ScalarEvent):
            yield self
        for child in self.children:
            yield from child.scalars()


def one_line(node: Node) -> str:
    """The value as YAML on one line."""
    if node.is_mapping:
        pairs = (f"{_scalar(Bare(key))}: {one_line(child)}" for key, child in node.entries())
        return f"{{{', '.join(pairs)}}}"
    if node.is_list:
        return f"[{', '.join(map(one_line, node.items()))}]"
    return "" if node.is_blank else _scalar(node.value)


def _scalar(value: object) -> str:
    may_be_bare = isinstance(value, Bare) and _NEEDS_NO_QUOTES.fullmatch(value)
    return str(value) if may_be_bare else json.dumps(value, ensure_ascii=False)


def with_value(text: str, keys: Sequence[str], value: Node | str) -> str:
    """`text`, a mapping that `parse_yaml` accepts, with `value` under these nested keys.

    Comments that stood inside the old value move to the lines above its key.
    """
    text = tidied(text)
    new = one_line(value if isinstance(value, Node) else Node(Bare(value), ""))
    events = yaml.parse(text, yaml.SafeLoader)
    root = _span(next(event for event in events if isinstance(event, yaml.MappingStartEvent)), events, text)
    return _set(text, root, keys, new)


def _span(event: Any, events: Iterator[Any], text: str) -> _Span:
    start = event.start_mark.index
    span = _Span(event, start, start + len(text[start : event.end_mark.index].rstrip()))
    if isinstance(event, yaml.CollectionStartEvent):
        while not isinstance(inner := next(events), yaml.CollectionEndEvent):
            span.children.append(_span(inner, events, text))
        # The parser ends a block only at the next key, which is after that key's comments.
        assert inner.end_mark is not None
        span.end = inner.end_mark.index if event.flow_style else span.children[-1].end
    return span


def _set(text: str, mapping: _Span, keys: Sequence[str], new: str) -> str:
    pairs = zip(mapping.children[::2], mapping.children[1::2], strict=True)
    found = next(
        ((key, old) for key, old in pairs if fold(text[key.start : key.end].strip("'\"")) == fold(keys[0])),
        None,
    )
    if found and keys[1:] and found[1].has_keys:
        return _set(text, found[1], keys[1:], new)
    for inner in reversed(keys[1:]):
        new = new and f"{{{inner}: {new}}}"
    if found:
        return _replace(text, *found, new)
    if not new:
        return text
    if mapping.event.flow_style:
        at = mapping.children[-1].end if mapping.children else mapping.end - 1
        return f"{text[:at]}{', ' * bool(mapping.children)}{keys[0]}: {new}{text[at:]}"
    at = (text + "\n").index("\n", mapping.end)
    return f"{text[:at]}\n{' ' * mapping.children[0].event.start_mark.column}{keys[0]}: {new}{text[at:]}"


def _replace(text: str, key: _Span, old: _Span, new: str) -> str:
    edges = [key.end, *(edge for each in old.scalars() for edge in (each.start, each.end)), old.end]
    gaps = (text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    indent = re.match(" *", text[(line := text.rfind("\n", 0, key.start) + 1) :])
    assert indent
    comments = "".join(f"{indent[0]}{comment}\n" for gap in gaps for comment in re.findall("#.*", gap))
    return f"{text[:line]}{comments}{text[line : key.end]}:{' ' * bool(new)}{new}{text[old.end :]}"
