"""The options and set-up that `submit` and `intake` share."""

import signal
from pathlib import Path

import click

from windcity_arena.api import hand_in_terms
from windcity_arena.cli import common
from windcity_arena.cli.terminal.output import warn
from windcity_arena.referee import Terms
from windcity_arena.tournament import Config, read_config

config_option = click.option(
    "--config", type=common.PATH, help="Check under this tournament's ruleset, limits and other terms."
)
no_sandbox_option = click.option(
    "--no-sandbox", is_flag=True, help="Check unconfined. Only for bots that you trust."
)


def entry_terms(arena: Path, config: Path | None, no_sandbox: bool) -> tuple[Terms, Config | None]:
    parsed = None if config is None else read_config(config)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that temporary files are removed
    return hand_in_terms(arena, parsed, no_sandbox, warn), parsed
