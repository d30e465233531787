"""The options and set-up that `submit` and `intake` share."""

import signal
from pathlib import Path

import click

from windcity_arena.base import InputError
from windcity_arena.cli import common
from windcity_arena.cli.terminal.output import warn
from windcity_arena.referee import Terms, sandbox_obstacle
from windcity_arena.season import is_season
from windcity_arena.tournament import Config, read_config, resolve_terms

config_option = click.option(
    "--config", type=common.PATH, help="Check under this tournament's ruleset, limits and other terms."
)
no_sandbox_option = click.option(
    "--no-sandbox", is_flag=True, help="Check unconfined. Only for bots that you trust."
)


def allows_no_sandbox(asked: str | None) -> bool:
    """Whether this isolation, as an organiser typed it, lets a stranger's code run unconfined."""
    return asked in ("process", "none")


def entry_terms(arena: Path, config: Path | None, no_sandbox: bool) -> tuple[Terms, Config | None]:
    """The config's terms, or else the arena's. Where there is a sandbox, only `no_sandbox` turns it off."""
    parsed = None if config is None else read_config(config)
    obstacle = None if no_sandbox else sandbox_obstacle()
    if obstacle and not allows_no_sandbox(parsed.isolation if parsed else None):
        raise InputError(f"There is no sandbox here: {obstacle}. If you trust this code, pass --no-sandbox.")
    if is_season(arena):
        warn(f"{arena} is a season, whose ladder does not look in bots/. Use `windcity season enter`.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that temporary files are removed
    isolation = "process" if no_sandbox or obstacle else "sandbox"
    return resolve_terms(parsed, warn, isolation=isolation, near=arena), parsed
