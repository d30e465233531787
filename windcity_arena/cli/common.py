"""Options and set-up that several commands share."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import click

from windcity_arena.base import CheckFailed, InputError, Node
from windcity_arena.cli.terminal.output import warn
from windcity_arena.entries import Catalogue, inspection_runner
from windcity_arena.execution import MAX_WORKERS
from windcity_arena.referee import ISOLATIONS, Terms
from windcity_arena.tournament import resolve_terms

Command = TypeVar("Command", bound=Callable[..., Any])
PATH = click.Path(path_type=Path, readable=False)
json_option = click.option("--json", "as_json", is_flag=True, help="Print only JSON on standard output.")
workers_option = click.option(
    "--workers",
    type=click.IntRange(1, MAX_WORKERS),
    metavar="N",
    help="Games at a time.  [default: one a core]",
)
config_option = click.option(
    "--config", type=PATH, help="Use this tournament's ruleset, limits, table size and isolation."
)
ruleset_option = click.option(
    "--ruleset",
    metavar="RULES",
    help="A ruleset's name or file.  [default: the config's or the arena's, else standard]",
)
isolation_option = click.option(
    "--isolation", type=click.Choice(ISOLATIONS, case_sensitive=False), help="[default: auto]"
)


class GroupInOrder(click.Group):
    """Its help lists the commands as they are defined, and not by the alphabet."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


def grading_options(command: Callable[..., None]) -> Callable[..., None]:
    roster = click.option(
        "--roster", type=PATH, metavar="CSV", help="A course's students.  [default: the one given to intake]"
    )
    config = click.option(
        "--config",
        type=PATH,
        help="Where a course's `grading` and bots are.  [default: the one that was run]",
    )
    return config(roster(command))


_TABLE_OPTIONS = [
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
    workers_option,
    click.option("--cluster", metavar="ADDRESS", help="Play on the workers of this Dask scheduler."),
    ruleset_option,
    config_option,
    isolation_option,
    json_option,
]


def table_options(command: Command) -> Command:
    """Adds the options that `compare` and `tune` share."""
    for option in reversed(_TABLE_OPTIONS):
        command = option(command)
    return command


@contextmanager
def local_catalogue(terms: Terms | None = None) -> Iterator[Catalogue]:
    """The bots that can be named in the working folder. They are loaded under `terms`, or the defaults."""
    terms = terms or resolve_terms(None, warn, ruleset="builtin:standard")
    with inspection_runner(terms.isolation) as runner:
        yield Catalogue(runner, Path(), terms.limits, warn)


def seed_or_fresh(seed: str | None) -> str:
    return secrets.token_hex(16) if seed is None else Node(seed, "--seed").text()


def refuse_what_is_no_log(path: Path) -> None:
    """Says what to name instead, if `path` is a results folder's archive or one of its other files."""
    name = path.name.lower()
    if path.is_file() and name.endswith((".zip", ".tar", ".tar.gz", ".tgz")):
        raise InputError(f"{path}: this is an archive. Unpack it, and give the folder.")
    if path.is_file() and name.startswith(("manifest.", "leaderboard.", "games.csv")):
        raise InputError(f"{path}: this is no game's log. Give the folder that it is in.")


@contextmanager
def as_bad_input() -> Iterator[None]:
    """Reports a damaged log as bad input, for commands whose job is not to audit it."""
    try:
        yield
    except CheckFailed as error:
        raise InputError(f"{error} `windcity verify` tells more; get a whole copy.") from None
