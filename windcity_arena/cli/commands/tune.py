import json
import re
from pathlib import Path
from typing import Any

import click

from windcity_arena.cli import common
from windcity_arena.cli.terminal.comparison import show_figures
from windcity_arena.cli.terminal.lab_progress import LabProgress
from windcity_arena.cli.terminal.output import say, say_json, show_table
from windcity_arena.lab import DEFAULT_GAMES, PLOT, Number, Tuning, parse_ranges, tune_bot

_NEAR_THE_EDGE = 0.08  # a choice within this share of its range from a bound is remarked on


@click.command("tune", context_settings={"show_default": True})
@click.argument("bot", metavar="BOT")
@click.option(
    "--option",
    "options",
    metavar="NAME=LOW:HIGH",
    multiple=True,
    required=True,
    help="An option to search; repeatable. Bounds without a decimal point mean a whole number.",
)
@click.option("--against", metavar="BOT", help="Tune for play against this bot.  [default: against itself]")
@click.option(
    "--games",
    type=click.IntRange(min=1),
    default=DEFAULT_GAMES,
    metavar="N",
    help="Games in all. The last fifth measure the choice.",
)
@click.option("--corrected/--raw", default=True, help="Take the luck of the cards out of that measurement.")
@click.option("--out", type=common.PATH, help="The search's folder.  [default: results/tune-BOT-HASH]")
@common.table_options
def command(
    bot: str,
    options: tuple[str, ...],
    out: Path | None,
    ruleset: str | None,
    config: Path | None,
    isolation: str | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Searches a bot's numeric options, and measures its choice against the defaults on fresh deals.

    Stop it at any time: the same command goes on from there.

    \b
    Example:
      windcity tune bots/mine.py --option greed=0.0:3.0 --option reserve=0:30
    """
    bounds = parse_ranges(options)
    with LabProgress() as progress:
        found = tune_bot(
            bot,
            bounds,
            config=config,
            ruleset=ruleset,
            isolation=isolation,
            out=out or True,
            listener=progress,
            **settings,
        )
    if as_json:
        say_json(found.as_dict())
    else:
        _show(found, bounds)


def _show(found: Tuning, bounds: dict[str, tuple[Number, Number]]) -> None:
    rows = [[name, f"{low} to {high}", str(found.options[name])] for name, (low, high) in bounds.items()]
    show_table(["Option", "Range", "Choice"], rows, left=["Option"])
    for name, (low, high) in bounds.items():
        if min(found.options[name] - low, high - found.options[name]) <= _NEAR_THE_EDGE * (high - low):
            say(f"{name} is at the edge of its range. A wider one may do better.")
    if found.difference == found.comparison.raw.value == 0:
        say("\nOn fresh deals, the choice did exactly as well as the defaults. Keep those.", bold=True)
    elif found.interval[0] > 0:
        say("\nOn fresh deals, the choice is stronger than the defaults.", bold=True)
    elif found.interval[1] < 0:
        say("\nOn fresh deals, the choice is weaker than the defaults. Keep those.", bold=True)
    else:
        say("\nOn fresh deals, the choice is not clearly better than the defaults.", bold=True)
    show_figures(found.comparison)
    pairs = (f"{_key(name)}: {value}" for name, value in found.options.items())
    say(f"\nThe choice, for a config or in braces: options: {{{', '.join(pairs)}}}")
    say(f"Seed: {found.seed}")
    if found.folder:
        say(f"The search: {found.folder / PLOT}")


def _key(name: str) -> str:
    return name if re.fullmatch(r"\w+", name) else json.dumps(name, ensure_ascii=False)
