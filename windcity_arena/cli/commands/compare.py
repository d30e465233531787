import sys
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path

import click
from rich.progress import BarColumn, Progress, TextColumn

from windcity_arena.cli import common
from windcity_arena.cli.terminal.output import console, say, say_json, warn
from windcity_arena.execution.executors import local_executor
from windcity_arena.experiments.compare import Comparison, compare
from windcity_arena.inputs.errors import InputError
from windcity_arena.inputs.text import count
from windcity_arena.ratings.sequential import DEFAULT_MARGIN, SequentialTest

_LINE_EVERY = 100  # deals, where there is no terminal for a bar


@click.command("compare", context_settings={"show_default": True})
@click.argument("first", metavar="BOT")
@click.argument("second", metavar="BOT")
@click.option("--margin", default=DEFAULT_MARGIN, help="The smallest lead, in points a game, that matters.")
@click.option("--alpha", default=0.05, help="The chance of calling it stronger when it is not.")
@click.option("--beta", default=0.05, help="The chance of missing a lead of the margin.")
@click.option("--table-size", type=click.IntRange(2, 5), help="[default: 2, and one more for each --fill]")
@click.option(
    "--fill", metavar="BOT", multiple=True, help="A bot for the other seats; repeatable.  [default: greedy]"
)
@click.option(
    "--max-games", type=click.IntRange(min=1), default=4000, metavar="N", help="Stop undecided here."
)
@click.option("--seed", metavar="S", help="[default: a fresh one]")
@common.workers_option
@common.config_option
@common.isolation_option
@common.json_option
def command(
    first: str,
    second: str,
    margin: float,
    alpha: float,
    beta: float,
    table_size: int | None,
    fill: tuple[str, ...],
    max_games: int,
    seed: str | None,
    workers: int | None,
    config: Path | None,
    isolation: str | None,
    as_json: bool,
) -> None:
    """Plays rotated deals until it is clear whether the first bot is stronger than the second.

    \b
    Examples:
      windcity compare bots/mine.py greedy
      windcity compare '{bot: search, options: {rollouts: 50}}' search --table-size 4
    """
    size = table_size or 2 + len(fill)
    if len(fill) > size - 2:
        raise InputError(
            f"--fill: a table of {size} has {count(size - 2, 'other seat')}. Raise --table-size."
        )
    if max_games < size:
        raise InputError(f"--max-games: one deal takes {size} games. Allow at least that many.")
    comparison = Comparison(SequentialTest(margin, alpha, beta))
    terms, seed = common.conditions(config, isolation), common.seed_or_fresh(seed)
    terms.check_table(size)
    table = [
        offer.entrant for offer in terms.find([first, second, *islice(cycle(fill or ["greedy"]), size - 2)])
    ]

    live = sys.stderr.isatty()
    columns = TextColumn("Evidence"), BarColumn(), TextColumn("{task.description}", markup=False)
    bar = Progress(*columns, console=console(stderr=True), transient=True, disable=not live)
    with bar, closing(local_executor(terms.isolation, workers)) as executor:
        task = bar.add_task("", total=1)
        for _ in compare(table, comparison, seed, max_games, terms.ruleset, terms.limits, executor):
            bar.update(task, completed=comparison.test.progress, description=_so_far(comparison))
            if not live and comparison.test.deals % _LINE_EVERY == 0:
                say(_so_far(comparison), err=True)
    for index, games in sorted(comparison.forfeits.items()):
        detail = comparison.first_fault[index]
        warn(f"{table[index].name} forfeited {count(games, 'game')}. The first: {detail}")
    _conclude(comparison, [entrant.name for entrant in table], seed, margin, as_json)


def _so_far(comparison: Comparison) -> str:
    test, (low, high) = comparison.test, comparison.test.interval
    interval = f"{test.confidence:.0%} interval {low:+.3f} to {high:+.3f}"
    return f"{count(comparison.games, 'game')}: {test.mean:+.3f} points a game ({interval})"


def _conclude(comparison: Comparison, names: list[str], seed: str, margin: float, as_json: bool) -> None:
    test = comparison.test
    if as_json:
        say_json(
            {
                "verdict": test.verdict,
                "games": comparison.games,
                "deals": test.deals,
                "difference": test.mean,
                "interval": test.interval,
                "confidence": test.confidence,
                "margin": margin,
                "bots": names,
                "forfeits": [comparison.forfeits[index] for index in range(len(names))],
                "seed": seed,
            }
        )
        return
    verdicts = {
        "stronger": f"{names[0]} is stronger than {names[1]}.",
        "not_stronger": f"{names[0]} is not stronger than {names[1]} by {margin:g} points a game or more.",
        "undecided": "Undecided. Allow more games with --max-games, or widen --margin.",
    }
    say(verdicts[test.verdict], bold=True)
    if test.verdict == "not_stronger" and test.mean < -margin:
        say("It did worse in these games. To test whether it is weaker, swap the two bots.")
    say(f"{_so_far(comparison)}\nSeed: {seed}")
