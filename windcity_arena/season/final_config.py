"""The `final` of a season's settings: a tournament's config, less what the season itself decides."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from windcity_arena.base import Node, fold
from windcity_arena.base.defaults import CURRENT, Defaults
from windcity_arena.season.events import Settings
from windcity_arena.season.layout import FINAL, SETTINGS
from windcity_arena.tournament import Config, defaults_in, parse_config

_DECIDED = {
    "bots": "the teams' current versions play",
    "seed": "the seed comes from the season's secret",
    "secret": "the seed comes from the season's secret",
    "ruleset": "the final has the season's ruleset",
    "isolation": "the final has the season's isolation",
    "report": "the final always gets a site, without what bots printed",
}


def check_final(node: Node) -> Node:
    """Gives `node` as a mapping, which a bare format's name is short for."""
    if not node.is_mapping and not node.is_list:
        node = Node({"format": node}, node.source, node.line, node.path)
    _parse(node, None, CURRENT)
    return node


def _parse(node: Node, path: Path | None, defaults: Defaults) -> Config:
    entries, beacon = {}, None
    for key, value in node.entries():
        if fold(key) in _DECIDED:
            raise value.error(f"{_DECIDED[fold(key)]}. Remove this key.")
        if fold(key) != "beacon":
            entries[key] = value
        elif not value.is_blank:
            beacon = value.text()
    return replace(
        parse_config(Node(entries, node.source, node.line, node.path), path, False, defaults), beacon=beacon
    )


def final_config(folder: Path, settings: Settings, final: dict[str, Any]) -> Config:
    """With the season's terms wherever `final` gives none."""
    config = _parse(
        Node(final, str(folder / SETTINGS), path="final"), folder / SETTINGS, defaults_in(folder / FINAL)
    )
    limits = config.keys["limits"].entries() if "limits" in config.keys else []
    given = {fold(key) for key, value in limits if not value.is_blank}
    kept = {key: value for key, value in vars(settings.game_limits()).items() if fold(key) not in given}
    return replace(
        config,
        name=config.name if "name" in config.keys else f"{settings.name}: the final",
        table_size=config.table_size or settings.table_size,
        ruleset=settings.rules(),
        limits=replace(config.limits, **kept),
        store=config.store if {"store", "compress"} & config.keys.keys() else settings.store,
    )
