"""Reads the format of a config, or its `stages`, each of which has one."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from windcity_arena.base import Node, Warn, composed, fold, name_problem, quote
from windcity_arena.entries import BotSpec, read_bot
from windcity_arena.results import MAX_BOTS, MAX_GAMES, MAX_STAGES, Setting
from windcity_arena.tournament.formats import BUILT_IN, DEFAULT_FORMAT
from windcity_arena.tournament.formats.base import Format

Formats = Mapping[str, type[Format]]
_MAX_REFERENCES = 50


@dataclass(frozen=True)
class StageConfig:
    name: str
    node: Node
    keys: dict[str, Node]
    format: str
    kind: type[Format]
    settings: dict[str, Setting]
    references: list[BotSpec]
    table_size: int | None
    deals: int | None
    groups: int = 1
    advance: int | None = None


def format_keys(formats: Formats) -> list[str]:
    return sorted({key for format_ in formats.values() for key in format_.settings})


def read_format(name: str, node: Node, keys: dict[str, Node], formats: Formats, warn: Warn) -> StageConfig:
    """From the keys of a whole config, or of one stage."""
    format_, kind = _named_format(keys.get("format"), formats)
    unused = [key for key in format_keys(formats) if key not in kind.settings]
    for key in unused + ["deals"] * (kind.sets_deals):
        if key in keys:
            warn(str(keys[key].error(f"this has no effect in the format {format_}.")))
    has_references = kind.is_benchmark and "references" in keys
    return StageConfig(
        name=name,
        node=node,
        keys=keys,
        format=format_,
        kind=kind,
        settings=_settings(kind, keys),
        references=list(map(read_bot, listed(keys["references"], _MAX_REFERENCES))) if has_references else [],
        table_size=keys["table_size"].integer(2, 5) if "table_size" in keys else None,
        deals=keys["deals"].integer(1, MAX_GAMES) if "deals" in keys else None,
    )


def _named_format(node: Node | None, formats: Formats) -> tuple[str, type[Format]]:
    if node is None:
        return DEFAULT_FORMAT, BUILT_IN[DEFAULT_FORMAT]
    if fold(node.text()).startswith("builtin:"):
        formats = {f"builtin:{name}": kind for name, kind in BUILT_IN.items()}
    name = node.word(formats)
    return name.removeprefix("builtin:"), formats[name]


def listed(node: Node, most: int) -> list[Node]:
    """A single item needs no brackets."""
    return node.items(1, most) if node.is_list else [node]


def _settings(format_: type[Format], keys: dict[str, Node]) -> dict[str, Setting]:
    settings: dict[str, Setting] = {}
    for key, kind in format_.settings.items():
        if key not in keys or (format_.is_benchmark and key == "references"):  # bots, which are read apart
            continue
        if isinstance(kind, tuple):
            settings[key] = keys[key].word(kind)
        elif kind is list:
            settings[key] = [composed(item.text().strip()) for item in listed(keys[key], MAX_BOTS)]
        else:
            settings[key] = keys[key].integer(0, 10**9) if kind is int else composed(keys[key].text().strip())
    return settings


def read_stages(node: Node, formats: Formats, warn: Warn) -> list[StageConfig]:
    stages: list[StageConfig] = []
    items = node.items(1, MAX_STAGES)
    for number, item in enumerate(items, 1):
        own = ["name", "format", "table_size", "deals", "groups", "advance"]
        keys = item.fields(optional=[*own, *format_keys(formats)])
        name = " ".join(composed(keys["name"].text()).split()) if "name" in keys else f"Stage {number}"
        if problem := name_problem(name):
            raise keys["name"].error(problem)
        if any(fold(stage.name) == fold(name) for stage in stages):
            raise item.error(f"two stages are called {quote(name)}. Rename one.")
        stage = read_format(name, item, keys, formats, warn)
        groups = keys["groups"].integer(1, MAX_BOTS) if "groups" in keys else 1
        advance = keys["advance"].integer(1, MAX_BOTS) if "advance" in keys else None
        if advance is not None and number == len(items):
            warn(str(keys["advance"].error("this has no effect in the last stage.")))
            advance = None
        if stage.kind.is_benchmark and (number > 1 or groups > 1):
            raise keys["format"].error(
                "a benchmark can only be the first stage, with no groups. Move it there."
            )
        for role in stage.kind.roles:
            if role in keys and (number > 1 or groups > 1):
                raise keys[role].error("that bot may not be in this group. Leave the key out.")
        stages.append(replace(stage, groups=groups, advance=advance))
    return stages
