"""The `final` in a season's settings: a tournament's config, without the keys that the season decides."""

from dataclasses import replace
from pathlib import Path

from windcity_arena.base import Node, fold
from windcity_arena.base.defaults import CURRENT, Defaults
from windcity_arena.season.layout import SETTINGS
from windcity_arena.season.state import State
from windcity_arena.tournament import Config, parse_config

_DECIDED = {
    "bots": "the teams' current versions play",
    "seed": "the seed comes from the season's secret",
    "secret": "the seed comes from the season's secret",
    "ruleset": "the final has the season's ruleset",
    "isolation": "the final has the season's isolation",
    "allow_builtin": "entries are checked under the season's own `allow_builtin`",
    "report": "the final always gets a site, without what bots printed",
}


def check_final(node: Node) -> Node:
    """Gives `node` as a mapping. A bare name, such as `knockout`, is short for `{format: knockout}`."""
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


def final_config(folder: Path, state: State) -> Config:
    """The final that has started, or else the one that would. What it leaves out is the season's."""
    settings, path = state.settings, folder / SETTINGS
    final = state.final_started.config if state.final_started else state.announced_final()
    config = _parse(Node(final, str(path), path="final"), path, state.final_defaults)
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
