"""Reads a tournament's config. Finding its bots is for `entries.catalogue`."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from windcity_arena.base import Limits, Node, Warn, composed, cut_by_comments, read_yaml, typed_path
from windcity_arena.base.defaults import ALLOW_BUILTIN, CURRENT, DEALS, TABLE_SIZE, Defaults
from windcity_arena.builtin import windcity_bots
from windcity_arena.entries import BotSpec, read_bot
from windcity_arena.game import Ruleset, built_in_ruleset, ruleset_setting
from windcity_arena.referee import ISOLATIONS
from windcity_arena.results import MAX_BOTS, MAX_GAMES, Setting
from windcity_arena.tournament.limits_reader import read_limits
from windcity_arena.tournament.plugins import known_formats
from windcity_arena.tournament.stage_config import (
    Formats,
    StageConfig,
    format_keys,
    listed,
    read_format,
    read_stages,
)

DEMO = Path(__file__).with_name("demo.yaml")
_KEYS = (
    *("name", "format", "stages", "table_size", "deals", "same_deals", "seed", "secret", "beacon"),
    *("ruleset", "limits", "isolation", "allow_builtin", "check_sizes", "compress", "store", "report"),
    "grading",  # only `grade` and `feedback` read it
)


@dataclass(frozen=True)
class Config:
    path: Path | None
    root: Node
    keys: dict[str, Node]
    """The keys that were typed, with their places for messages."""
    bots: list[BotSpec]
    name: str
    stages: list[StageConfig]
    """A config without `stages` has one stage."""
    is_staged: bool
    table_size: int | None
    deals: int
    same_deals: bool
    seed: str | None
    secret: Path | None
    beacon: str | None
    ruleset: Ruleset
    limits: Limits
    isolation: str | None
    """As typed. `contest_isolation` and `resolve_terms` say what it comes to."""
    compress: bool
    store: Literal["files", "packed"]
    site: bool
    bot_output: bool
    allow_builtin: tuple[str, ...]
    """The built-in bots that a hand-in may build on."""
    check_sizes: tuple[int, ...]
    """The table sizes at which entries are checked, if not those that the tournament seats."""
    defaults: Defaults
    warnings: list[str] = field(default_factory=list)

    @property
    def base(self) -> Path:
        """The folder that paths are relative to."""
        return self.path.parent if self.path else Path()

    @property
    def format(self) -> str:
        return "stages" if self.is_staged else self.stages[0].format

    @property
    def settings(self) -> dict[str, Setting]:
        return {} if self.is_staged else self.stages[0].settings

    @property
    def references(self) -> list[BotSpec]:
        """A benchmark's reference bots."""
        return self.stages[0].references

    def size_of(self, stage: StageConfig) -> int:
        """The stage's table size, given enough bots."""
        default = TABLE_SIZE if stage.kind.is_benchmark else self.defaults.table_size
        return stage.table_size or self.table_size or default

    def node(self, key: str) -> Node:
        """Where `key` stands, or if it was left to its default, the list of bots."""
        return self.keys.get(key, self.keys.get("bots", self.root))


def read_config(source: Mapping[str, Any] | str | os.PathLike[str], defaults: Defaults = CURRENT) -> Config:
    if isinstance(source, Mapping):
        return parse_config(Node(source, "the config"), defaults=defaults)
    return parse_config(read_yaml(Path(source)), Path(source), defaults=defaults)


def parse_config(
    root: Node, path: Path | None = None, with_bots: bool = True, defaults: Defaults = CURRENT
) -> Config:
    """Paths start at the folder of `path`. Without `with_bots`, the entrants come from elsewhere."""
    base, formats = path.parent if path else Path(), known_formats()
    warnings: list[str] = []
    keys = root.fields(["bots"] * with_bots, ["bots", *_KEYS, *format_keys(formats)])
    name = " ".join(composed(keys["name"].text(200)).split()) if "name" in keys else "Wind City tournament"
    stages = _stages(name, root, keys, formats, warnings.append)
    _check_seed_keys(keys)
    warnings += cut_by_comments(root) if path else ()
    site, bot_output = _report(keys["report"]) if "report" in keys else (True, False)
    is_packed = "store" in keys and keys["store"].word(["files", "packed"]) == "packed"
    limits = Limits(game_idle=defaults.game_idle)
    return Config(
        path=path,
        root=root,
        keys=keys,
        bots=[read_bot(item) for item in keys["bots"].items(1, MAX_BOTS)] if with_bots else [],
        name=name,
        stages=stages,
        is_staged="stages" in keys,
        table_size=keys["table_size"].integer(2, 5) if "table_size" in keys else None,
        deals=keys["deals"].integer(1, MAX_GAMES) if "deals" in keys else DEALS,
        same_deals=_same_deals(keys.get("same_deals"), stages[0], defaults),
        seed=keys["seed"].text() if "seed" in keys else None,
        secret=typed_path(keys["secret"].text(), base) if "secret" in keys else None,
        beacon=keys["beacon"].text() if "beacon" in keys else None,
        ruleset=ruleset_setting(keys["ruleset"], base)
        if "ruleset" in keys
        else built_in_ruleset(defaults.ruleset),
        limits=read_limits(keys["limits"], limits) if "limits" in keys else limits,
        isolation=keys["isolation"].word(ISOLATIONS) if "isolation" in keys else None,
        compress="compress" in keys and keys["compress"].truth() and not is_packed,
        store="packed" if is_packed else "files",
        site=site,
        bot_output=bot_output,
        allow_builtin=read_allow_builtin(keys["allow_builtin"]) if "allow_builtin" in keys else ALLOW_BUILTIN,
        check_sizes=tuple(item.integer(2, 5) for item in listed(keys["check_sizes"], 4))
        if "check_sizes" in keys
        else (),
        defaults=defaults,
        warnings=warnings,
    )


def _stages(name: str, root: Node, keys: dict[str, Node], formats: Formats, warn: Warn) -> list[StageConfig]:
    if "stages" not in keys:
        return [read_format(name, keys.get("format", keys.get("bots", root)), keys, formats, warn)]
    for key in ("format", *format_keys(formats)):
        if key in keys:
            raise keys[key].error("with `stages`, each stage has its own. Move this key into one.")
    return read_stages(keys["stages"], formats, warn)


def read_allow_builtin(node: Node) -> tuple[str, ...]:
    """An empty list allows none."""
    return tuple(item.word(windcity_bots()) for item in (node.items() if node.is_list else [node]))


def _check_seed_keys(keys: dict[str, Node]) -> None:
    if "seed" in keys and "secret" in keys:
        raise keys["secret"].error(
            "the seed is made from the secret, so give only one of `seed` and `secret`."
        )
    if "beacon" in keys and "secret" not in keys:
        raise keys["beacon"].error(
            "a beacon is mixed with a secret. Add `secret`; see `windcity secret --help`."
        )


def _same_deals(node: Node | None, first: StageConfig, defaults: Defaults) -> bool:
    if node is None:
        return defaults.same_deals or first.kind.is_benchmark
    if first.kind.is_benchmark and not node.truth():
        raise node.error("in a benchmark every entrant plays the same deals. Remove this key.")
    return node.truth()


def _report(node: Node) -> tuple[bool, bool]:
    if not node.is_mapping:
        return node.truth(), False
    keys = node.fields(optional=["bot_output"])
    return True, "bot_output" in keys and keys["bot_output"].truth()


def table_sizes(config: Config) -> tuple[int, ...]:
    """Every size of table that an entry must be able to play, however many bots enter."""
    sizes: set[int] = set()
    for stage in config.stages:
        size = config.size_of(stage)
        is_exact = stage.kind.is_benchmark or stage.table_size is not None
        if is_exact and stage.kind.full_tables:
            sizes.add(size)
        else:
            sizes.update(range(2, size + 1))
    return tuple(sorted(set(config.check_sizes) or sizes))
