"""Works out the `Terms` of games from options, a config, the surrounding arena and the defaults."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from windcity_arena.base import InputError, Node, Warn, fold, read_yaml, typed_path
from windcity_arena.base.defaults import CURRENT, RELEASE_1, Defaults
from windcity_arena.builtin import windcity_bots
from windcity_arena.entries import BotSpec, bot_from_argument
from windcity_arena.game import MARKER, Ruleset, arena_config, arena_root, load_ruleset, ruleset_setting
from windcity_arena.referee import ISOLATIONS, Terms, choose_isolation
from windcity_arena.tournament.config import DEMO, Config, parse_config, read_config, table_sizes
from windcity_arena.tournament.run_folder import default_folder, defaults_in

ConfigSource = Config | Mapping[str, Any] | str | os.PathLike[str]


def config_for_run(
    source: Mapping[str, Any] | str | os.PathLike[str] | None,
    out: Path | None = None,
    isolation: str | None = None,
    bots: Sequence[str | os.PathLike[str]] = (),
) -> tuple[Config, Path]:
    """The config that `windcity run` plays, and its results folder. `isolation` and `bots` override its keys.

    Without a `source`, that is the surrounding arena's config. Outside an arena it is the demo, or just
    `bots`. An unfinished run in the folder keeps the defaults of the release that began it.
    """
    home = Path()
    if source is None and (root := arena_root(home)):
        home = Path(os.path.relpath(root))
        source = os.path.relpath(arena_config(root) or root)
    elif source is None:
        source = {} if bots else DEMO
    path = None if isinstance(source, Mapping) else Path(source)
    folder = out or default_folder(home, path.stem if path else "tournament")
    node = read_yaml(path) if path else Node(source, "the config")
    config = parse_config(node, path, with_bots=not bots, defaults=defaults_in(folder))
    if bots:
        config = replace(config, bots=[_from_working_folder(os.fspath(bot)) for bot in bots])
    if isolation is not None:
        config = replace(config, isolation=Node(isolation, "--isolation").word(ISOLATIONS))
    return config, folder


def _from_working_folder(argument: str) -> BotSpec:
    """A path on the command line starts here, whereas one in a config starts at the config."""
    spec = bot_from_argument(argument)
    if spec.folder:
        return replace(spec, folder=Node(os.path.abspath(typed_path(spec.target, Path())), "--bots"))
    is_path = any(mark in spec.reference for mark in ("/", "\\", ".py"))
    if is_path or (os.path.exists(spec.reference) and fold(spec.reference) not in windcity_bots()):
        return replace(spec, reference=os.path.abspath(typed_path(spec.reference, Path())))
    return spec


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

    Without a config, all but the isolation are those of the arena that `near` lies in, if any.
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
    return Terms(rules, parsed.limits, choose_isolation(asked, warn), size, sizes, parsed.allow_builtin)


def _arena_terms(near: Path, warn: Warn, defaults: Defaults, with_ruleset: bool) -> Config:
    """Only the terms are read from the arena's config, so that a mistake elsewhere in it stops no game."""
    # Release 1 took only the ruleset from an arena, and what it began must go on so.
    others = [] if defaults is RELEASE_1 else ["limits", "table_size", "allow_builtin"]
    wanted = {fold(key) for key in others + ["ruleset"] * with_ruleset}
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
