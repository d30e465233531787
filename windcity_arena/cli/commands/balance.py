from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

import click

from windcity_arena.base import InputError, Node
from windcity_arena.cli import common
from windcity_arena.cli.terminal.output import progress, say, say_json, show_table
from windcity_arena.execution import ProcessPool, default_workers
from windcity_arena.game import Ruleset, ruleset_setting
from windcity_arena.lab import LADDER, Balance, Measurement, TableBalance, measure_balance

_ROWS: list[tuple[str, str, Callable[[TableBalance], Measurement]]] = [
    ("Ended in the north", ".0%", lambda table: table.ends["north"]),
    ("Ended with one seat left", ".0%", lambda table: table.ends["last_player"]),
    ("Ended by the turn limit", ".0%", lambda table: table.ends["turn_limit"]),
    ("Had a bankruptcy", ".0%", lambda table: table.bankruptcy),
    ("Turns", ".0f", lambda table: table.turns),
    ("Turns at sea", ".0f", lambda table: table.turns_at_sea),
    ("Policies bought", ".1f", lambda table: table.policies),
    ("Duplexes built", ".1f", lambda table: table.duplexes),
    ("Points if never insuring", ".2f", lambda table: table.never_insures),
    ("Points if never building", ".2f", lambda table: table.never_builds),
]


@click.command("balance")
@click.argument("ruleset")
@click.option(
    "--players",
    type=click.IntRange(2, 5),
    multiple=True,
    metavar="N",
    help="A table size; may be repeated.  [default: 2 and 4]",
)
@click.option(
    "--games",
    type=click.IntRange(2, 1_000_000),
    metavar="N",
    help="Games for each measurement.  [default: 10 to 100, by their length]",
)
@click.option(
    "--bot",
    type=click.Choice(LADDER, case_sensitive=False),
    default="expert",
    show_default=True,
    help="The bot to judge by.",
)
@click.option("--seed", metavar="S", default="balance", show_default=True)
@common.workers_option
@common.json_option
def command(
    ruleset: str,
    players: tuple[int, ...],
    games: int | None,
    bot: str,
    seed: str,
    workers: int | None,
    as_json: bool,
) -> None:
    """Shows how RULESET plays: `standard`, `classic`, `contest` or a ruleset file.

    A built-in bot plays every seat. You see how its games end, how long they are, whether the seats are fair,
    and what insuring and building are worth. It takes a few minutes.

    \b
    Example:
      windcity balance my-rules.yaml
      windcity balance contest --players 5 --games 1000
    """
    rules = ruleset_setting(Node(ruleset, "RULESET"), Path())
    sizes = _table_sizes(rules, players)
    with ProcessPool(workers or default_workers()) as pool, progress("Measuring") as update:
        found = measure_balance(rules, sizes, bot, games, common.seed_or_fresh(seed), pool, update)
    if as_json:
        say_json(asdict(found) | {"table_size": sizes[0] if len(sizes) == 1 else None})
    else:
        _show(found, rules)


def _table_sizes(rules: Ruleset, asked: tuple[int, ...]) -> list[int]:
    if missing := set(asked) - set(rules.table_sizes):
        sizes = ", ".join(map(str, rules.table_sizes))
        raise InputError(f"The ruleset has no table of {min(missing)}. Give --players one of {sizes}.")
    usual: list[int] = [size for size in (2, 4) if size in rules.table_sizes]
    return sorted(set(asked)) or usual or list(rules.table_sizes)


def _show(found: Balance, rules: Ruleset) -> None:
    tables = found.tables
    say(
        f"The ruleset {found.ruleset}, with {found.judged_by} in every seat. In brackets are 95% intervals.\n"
    )
    rows = [["Games", *(str(table.turns.games) for table in tables)]]
    rows += [[title, *(_figure(read(table), form) for table in tables)] for title, form, read in _ROWS]
    for seat in range(max(table.players for table in tables)):
        points = [_figure(table.seats[seat], ".2f") if seat < table.players else "" for table in tables]
        rows.append([f"Points of seat {seat}", *points])
    show_table(["", *(f"{table.players} seats" for table in tables)], rows, left=[""])
    say("\nPoints run from 0 to 1, and a seat that is as good as its rivals takes 0.50.\n")
    gaps = [
        [gap.bot, f"{gap.players - 1} {gap.against}", str(gap.points.games), _figure(gap.points, ".2f")]
        for gap in found.bots
    ]
    show_table(["Bot", "Against", "Games", "Points"], gaps, left=["Bot", "Against"])
    say(f"\n{_strength(found)} Stronger bots may find faults in the rules that it does not.")
    if others := sorted(set(rules.table_sizes) - {table.players for table in tables}):
        say(f"For the other table sizes, add {' '.join(f'--players {size}' for size in others)}.")
    say("An interval halves with four times the --games.\n")
    for problem in found.warnings:
        say(f"Warning: {problem.text}", fg="yellow")
    if not found.warnings:
        say(
            "No warnings: these games show no stalling, ruin, worthless insurance or unfair seat for certain."
        )


def _strength(found: Balance) -> str:
    for gap in found.bots:
        if gap.bot == found.judged_by:
            return f"The judge, {gap.bot}, took {gap.points.value:.0%} from {gap.against} under these rules."
    return f"The judge, {found.judged_by}, is the weakest of the built-in bots."


def _figure(estimate: Measurement, form: str) -> str:
    return f"{estimate.value:{form}} ({estimate.low:{form}} to {estimate.high:{form}})"
