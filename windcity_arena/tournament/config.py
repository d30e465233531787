"""Reads a tournament's config. Finding its bots is for `catalogue`."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from windcity_arena.entries.spec import BotSpec, read_bot
from windcity_arena.game.ruleset import Ruleset
from windcity_arena.game.ruleset_reader import load_ruleset, read_ruleset
from windcity_arena.inputs.files import typed_path
from windcity_arena.inputs.node import Node
from windcity_arena.inputs.text import composed, fold, quote
from windcity_arena.inputs.yaml_file import read_yaml
from windcity_arena.records.limits import Limits
from windcity_arena.referee.isolation import ISOLATIONS
from windcity_arena.results.manifest import MAX_BOTS, MAX_GAMES
from windcity_arena.tournament.formats.base import Format
from windcity_arena.tournament.limits_reader import read_limits
from windcity_arena.tournament.plugins import known_formats

DEMO = Path(__file__).with_name("demo.yaml")
_KEYS = "name format table_size deals seed secret beacon ruleset limits isolation compress report"


@dataclass(frozen=True)
class Config:
    path: Path | None
    keys: dict[str, Node]
    """For messages about a key's value."""
    bots: list[BotSpec]
    name: str
    format: str
    settings: dict[str, int | str]
    table_size: int | None
    deals: int
    seed: str | None
    secret: Path | None
    beacon: str | None
    ruleset: Ruleset
    limits: Limits
    isolation: str
    compress: bool
    site: bool
    bot_output: bool
    warnings: list[str] = field(default_factory=list)

    @property
    def base(self) -> Path:
        """The folder that paths are relative to."""
        return self.path.parent if self.path else Path()

    def node(self, key: str) -> Node:
        """Where `key` stands, or if it was left to its default, the list of bots."""
        return self.keys.get(key, self.keys["bots"])


def read_config(source: Mapping[str, Any] | str | os.PathLike[str]) -> Config:
    if isinstance(source, Mapping):
        return _config(Node(source, "the config"), None)
    return _config(read_yaml(Path(source)), Path(source))


def _config(root: Node, path: Path | None) -> Config:
    base = path.parent if path else Path()
    formats = known_formats()
    format_keys = {key for format_ in formats.values() for key in format_.settings}
    keys = root.fields(["bots"], [*_KEYS.split(), *sorted(format_keys)])
    format_ = keys["format"].word(formats) if "format" in keys else "round-robin"
    ignored = [keys[key] for key in sorted(format_keys - set(formats[format_].settings)) if key in keys]
    if "seed" in keys and "secret" in keys:
        raise keys["secret"].error(
            "the seed is made from the secret, so give only one of `seed` and `secret`."
        )
    if "beacon" in keys and "secret" not in keys:
        raise keys["beacon"].error(
            "a beacon is mixed with a secret. Add `secret`; see `windcity secret --help`."
        )
    site, bot_output = _report(keys["report"]) if "report" in keys else (True, False)
    return Config(
        path=path,
        keys=keys,
        bots=[read_bot(item) for item in keys["bots"].items(1, MAX_BOTS)],
        name=" ".join(composed(keys["name"].text(200)).split()) if "name" in keys else "Wind City tournament",
        format=format_,
        settings=_settings(formats[format_], keys),
        table_size=keys["table_size"].integer(2, 5) if "table_size" in keys else None,
        deals=keys["deals"].integer(1, MAX_GAMES) if "deals" in keys else 10,
        seed=keys["seed"].text() if "seed" in keys else None,
        secret=typed_path(keys["secret"].text(), base) if "secret" in keys else None,
        beacon=keys["beacon"].text() if "beacon" in keys else None,
        ruleset=_ruleset(keys["ruleset"], base) if "ruleset" in keys else load_ruleset(),
        limits=read_limits(keys["limits"]) if "limits" in keys else Limits(),
        isolation=keys["isolation"].word(ISOLATIONS) if "isolation" in keys else "auto",
        compress="compress" in keys and keys["compress"].truth(),
        site=site,
        bot_output=bot_output,
        warnings=[str(node.error(f"this has no effect in the format {format_}.")) for node in ignored],
    )


def _settings(format_: type[Format], keys: dict[str, Node]) -> dict[str, int | str]:
    settings: dict[str, int | str] = {}
    for key, kind in format_.settings.items():
        if key in keys and isinstance(kind, tuple):
            settings[key] = keys[key].word(kind)
        elif key in keys:
            settings[key] = keys[key].integer(0, 10**9) if kind is int else composed(keys[key].text().strip())
    return settings


def _report(node: Node) -> tuple[bool, bool]:
    if not node.is_mapping:
        return node.truth(), False
    keys = node.fields(optional=["bot_output"])
    return True, "bot_output" in keys and keys["bot_output"].truth()


def _ruleset(node: Node, base: Path) -> Ruleset:
    if node.is_mapping:
        return read_ruleset(node)
    if fold(node.text()) == "classic":
        return load_ruleset()
    path = typed_path(node.text(), base)
    if not os.path.isfile(path):
        raise node.error(
            f"there is no file {quote(str(path))}. Give `classic`, or a path relative to the config."
        )
    return load_ruleset(path)
