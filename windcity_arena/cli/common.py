"""Options and set-up that several commands share."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from windcity_arena.base import CheckFailed, InputError, Node
from windcity_arena.cli.terminal.output import warn
from windcity_arena.entries import Catalogue, inspection_runner
from windcity_arena.execution import MAX_WORKERS
from windcity_arena.referee import ISOLATIONS, Terms
from windcity_arena.tournament import resolve_terms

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


@contextmanager
def local_catalogue(terms: Terms | None = None) -> Iterator[Catalogue]:
    """The bots that can be named in the working folder. They are loaded under `terms`, or the defaults."""
    terms = terms or resolve_terms(None, warn, ruleset="builtin:standard")
    with inspection_runner(terms.isolation) as runner:
        yield Catalogue(runner, Path(), terms.limits, warn)


def seed_or_fresh(seed: str | None) -> str:
    return secrets.token_hex(16) if seed is None else Node(seed, "--seed").text()


def refuse_what_is_no_log(path: Path) -> None:
    """A good folder must not fail an audit because its archive, or another of its files, was named."""
    name = path.name.lower()
    if path.is_file() and name.endswith((".zip", ".tar", ".tar.gz", ".tgz")):
        raise InputError(f"{path}: this is an archive. Unpack it, and give the folder.")
    if path.is_file() and name.startswith(("manifest.", "leaderboard.", "games.csv")):
        raise InputError(f"{path}: this is no game's log. Give the folder that it is in.")


@contextmanager
def as_bad_input() -> Iterator[None]:
    """To a command that is not checking it, a wrong log is bad input."""
    try:
        yield
    except CheckFailed as error:
        raise InputError(f"{error} `windcity verify` tells more; get a whole copy.") from None
