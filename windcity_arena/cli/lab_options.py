"""Options that `compare` and `tune` share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from windcity_arena.cli import common

Command = TypeVar("Command", bound=Callable[..., Any])

_OPTIONS = [
    click.option(
        "--table-size",
        type=click.IntRange(2, 5),
        help="[default: the config's or the arena's, else 2; or as many as --fill needs]",
    ),
    click.option(
        "--fill",
        metavar="BOT",
        multiple=True,
        help="A bot for the other seats; repeatable.  [default: greedy]",
    ),
    click.option("--seed", metavar="S", help="[default: a fresh one]"),
    common.workers_option,
    click.option("--cluster", metavar="ADDRESS", help="Play on the workers of this Dask scheduler."),
    common.ruleset_option,
    common.config_option,
    common.isolation_option,
    common.json_option,
]


def table_options(command: Command) -> Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command
