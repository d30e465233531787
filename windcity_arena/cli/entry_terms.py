"""The options and set-up that `submit` and `intake` share."""

import signal
from collections.abc import Iterable
from pathlib import Path

import click

from windcity_arena.base import InputError, fold
from windcity_arena.builtin import windcity_bots
from windcity_arena.cli import common
from windcity_arena.cli.terminal.output import warn
from windcity_arena.entries import CheckTerms
from windcity_arena.referee import Isolation, sandbox_obstacle
from windcity_arena.season import is_season
from windcity_arena.tournament import Config, read_config, resolve_terms

config_option = click.option(
    "--config", type=common.PATH, help="Check under this tournament's ruleset, limits and table sizes."
)
no_sandbox_option = click.option(
    "--no-sandbox", is_flag=True, help="Check unconfined. Only for bots that you trust."
)


def entry_terms(arena: Path, config: Path | None, no_sandbox: bool) -> tuple[CheckTerms, Config | None]:
    """The sandbox, whatever the config says. Without a config, the arena's own ruleset."""
    if not no_sandbox and (obstacle := sandbox_obstacle()):
        raise InputError(f"There is no sandbox here: {obstacle}. If you trust this bot, pass --no-sandbox.")
    if is_season(arena):
        warn(f"{arena} is a season, whose ladder does not look in bots/. Use `windcity season enter`.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that temporary files are removed
    isolation: Isolation = "process" if no_sandbox else "sandbox"
    parsed = None if config is None else read_config(config)
    terms = resolve_terms(parsed, warn, isolation=isolation, near=arena)
    return CheckTerms(terms.ruleset, terms.limits, terms.isolation, terms.table_sizes), parsed


def warn_of_hidden_builtins(names: Iterable[str]) -> None:
    """A config that lists a newer built-in bot by its bare name will now get the entry in its place."""
    for name in set(map(fold, names)) & set(windcity_bots()):
        warn(f"In this arena `{name}` now means the entry. The built-in bot is `builtin:{name}`.")
