"""Works out the `Terms` of games from options, a config, the surrounding arena and the defaults."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from windcity_arena.base import InputError, Node, Warn, fold, read_yaml
from windcity_arena.base.defaults import CURRENT, Defaults
from windcity_arena.game import MARKER, Ruleset, arena_config, load_ruleset, ruleset_setting
from windcity_arena.referee import ISOLATIONS, Terms, choose_isolation
from windcity_arena.tournament.config import Config, parse_config, read_config, table_sizes

ConfigSource = Config | Mapping[str, Any] | str | os.PathLike[str]


def resolve_terms(
    config: ConfigSource | None,
    warn: Warn,
    *,
    ruleset: Ruleset | Mapping[str, Any] | str | os.PathLike[str] | None = None,
    isolation: str | None = None,
    table_size: int | None = None,
    near: Path = Path(),
    defaults: Defaults = CURRENT,
) -> Terms:
    """Each term is the keyword's if that is given, else the config's, else the default.

    Without a config, the ruleset, limits and table size are those of the arena that `near` lies in, if any.
    The isolation defaults to `auto`, which suits an author's own bots. For other people's, pass what
    `contest_isolation` gives. `defaults` is for going on with what an earlier release began.
    """
    if config is None:
        parsed = _arena_terms(near, warn, defaults, with_ruleset=ruleset is None)
    else:
        parsed = config if isinstance(config, Config) else read_config(config, defaults)
    if ruleset is None:
        rules = parsed.ruleset
    elif isinstance(ruleset, str):
        rules = ruleset_setting(Node(ruleset, "--ruleset"), Path())
    else:
        rules = load_ruleset(ruleset)
    asked = Node(isolation or parsed.isolation or "auto", "isolation").word(ISOLATIONS)
    if table_size is None:
        size = parsed.size_of(parsed.stages[0])
        sizes = () if config is None else table_sizes(parsed)
    else:
        size = Node(table_size, "--table-size").integer(2, 5)
        sizes = (size,)
    return Terms(rules, parsed.limits, choose_isolation(asked, warn), size, sizes)


def _arena_terms(near: Path, warn: Warn, defaults: Defaults, with_ruleset: bool) -> Config:
    """Only the terms are read from the arena's config, so that a mistake elsewhere in it stops no game."""
    wanted = {fold(key) for key in ["limits", "table_size"] + ["ruleset"] * with_ruleset}
    try:
        path = arena_config(near)
        if path and not os.path.exists(path):
            warn(f"{path} is gone, so the defaults apply. Name the arena's config in {MARKER}.")
            path = None
        entries = read_yaml(path).entries() if path else []
        root = Node({key: node for key, node in entries if fold(key) in wanted}, str(path))
        return parse_config(root, path, with_bots=False, defaults=defaults)
    except InputError as error:
        raise InputError(f"{error} (It was read to find this arena's terms.)") from None
