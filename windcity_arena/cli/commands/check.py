from pathlib import Path

import click

from windcity_arena.authoring.lookup import find_bot
from windcity_arena.cli import common
from windcity_arena.cli.terminal.check_report import CheckPrinter, as_argument
from windcity_arena.cli.terminal.output import progress, say, say_json, warn
from windcity_arena.entries.checking import CheckTerms, check_bot
from windcity_arena.inputs.errors import CheckFailed
from windcity_arena.inputs.text import count


@click.command("check")
@click.argument("bot")
@common.config_option
@common.ruleset_option
@common.isolation_option
@click.option("--seed", metavar="S", default="check", help="Another seed gives other games.")
@common.json_option
def command(
    bot: str, config: Path | None, ruleset: str | None, isolation: str | None, seed: str, as_json: bool
) -> None:
    """Plays BOT as a tournament would, at each table size and through every kind of decision.

    It reports faults, headroom, play that a seed does not repeat, misspelt methods and strength. The exit
    status is 1 if there is a fault.

    \b
    Example:
      windcity check mine --config configs/tournament.yaml
    """
    terms, seed = common.conditions(config, isolation, ruleset), common.seed_or_fresh(seed)
    offer = find_bot(bot, terms.config, terms.isolation, warn)
    with progress("Games") as update:
        report = check_bot(offer, CheckTerms(terms.ruleset, terms.limits, terms.isolation), seed, update)
    printer = CheckPrinter(report, as_argument(offer.entrant), config, ruleset)
    if as_json:
        say_json(printer.as_json())
    else:
        printer.show()
    if report.faults:
        raise CheckFailed(f"{offer.entrant.name} has {count(len(report.faults), 'fault')}.")
    if not as_json:
        say(f"OK: {offer.entrant.name} has no faults.", fg="green")
