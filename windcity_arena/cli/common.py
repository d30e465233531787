"""Options and set-up that several commands share."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import click

from windcity_arena.base import CheckFailed, InputError, Limits, Node
from windcity_arena.cli.terminal.output import warn
from windcity_arena.entries import Catalogue, Offer, bot_from_argument, inspection_runner
from windcity_arena.execution import MAX_WORKERS
from windcity_arena.game import Ruleset
from windcity_arena.referee import ISOLATIONS, Isolation
from windcity_arena.tournament import Config, read_config, resolve_terms

PATH = click.Path(path_type=Path, readable=False)
json_option = click.option("--json", "as_json", is_flag=True, help="Print only JSON on standard output.")
workers_option = click.option(
    "--workers",
    type=click.IntRange(1, MAX_WORKERS),
    metavar="N",
    help="Games at a time.  [default: one a core]",
)
config_option = click.option(
    "--config", type=PATH, help="Use this tournament's ruleset, limits and isolation."
)
ruleset_option = click.option(
    "--ruleset",
    metavar="RULES",
    help="A ruleset's name or file.  [default: the config's or the arena's, else standard]",
)
isolation_option = click.option(
    "--isolation", type=click.Choice(ISOLATIONS, case_sensitive=False), help="[default: auto]"
)


@dataclass(frozen=True)
class Conditions:
    """What games outside a tournament are played under."""

    ruleset: Ruleset
    limits: Limits
    isolation: Isolation
    config: Config | None = None

    @contextmanager
    def catalogue(self) -> Iterator[Catalogue]:
        with inspection_runner(self.isolation) as runner:
            yield Catalogue(runner, Path(), self.limits, warn)

    def find(self, arguments: Sequence[str]) -> list[Offer]:
        """One bot for each argument."""
        with self.catalogue() as catalogue:
            return [catalogue.one(bot_from_argument(argument)) for argument in arguments]

    def check_table(self, size: int) -> None:
        if size not in self.ruleset.table_sizes:
            sizes = ", ".join(map(str, self.ruleset.table_sizes))
            raise InputError(
                f"The ruleset has no table of {size}. Seat one of these numbers of bots: {sizes}."
            )


def conditions(config: Path | None, isolation: str | None, ruleset: str | None = None) -> Conditions:
    """The defaults, or those of `--config`; `--isolation` and `--ruleset` override either."""
    parsed = None if config is None else read_config(config)
    terms = resolve_terms(parsed, warn, ruleset=ruleset, isolation=isolation)
    return Conditions(terms.ruleset, terms.limits, terms.isolation, parsed)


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
