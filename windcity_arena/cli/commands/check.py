from dataclasses import asdict
from pathlib import Path

import click

from windcity_arena.base import CheckFailed, count
from windcity_arena.cli import common
from windcity_arena.cli.terminal.check_report import CheckPrinter, as_argument, show_profile
from windcity_arena.cli.terminal.output import progress, say, say_json, warn
from windcity_arena.entries import CheckTerms, Profile, Report, check_bot, profile_bot
from windcity_arena.lab import find_bot


@click.command("check")
@click.argument("bot")
@common.config_option
@common.ruleset_option
@common.isolation_option
@click.option("--seed", metavar="S", default="check", help="Another seed gives other games.")
@click.option("--profile", "with_profile", is_flag=True, help="Also show where a Python bot's time goes.")
@common.json_option
def command(
    bot: str,
    config: Path | None,
    ruleset: str | None,
    isolation: str | None,
    seed: str,
    with_profile: bool,
    as_json: bool,
) -> None:
    """Plays BOT as a tournament would, at each table size and through every kind of decision.

    It reports faults, headroom, play that a seed does not repeat, misspelt methods and strength. The exit
    status is 1 if there is a fault.

    \b
    Example:
      windcity check mine --config configs/tournament.yaml
    """
    conditions, seed = common.conditions(config, isolation, ruleset), common.seed_or_fresh(seed)
    terms = CheckTerms(conditions.ruleset, conditions.limits, conditions.isolation)
    offer = find_bot(bot, conditions.config, terms.isolation, warn)
    with progress("Games") as update:
        report = check_bot(offer, terms, seed, update)
    profile = _profile(report, terms, seed) if with_profile else None
    printer = CheckPrinter(report, as_argument(offer.entrant), config, ruleset)
    if as_json:
        say_json(printer.as_json() | ({"profile": profile and asdict(profile)} if with_profile else {}))
    else:
        printer.show()
        if profile:
            show_profile(profile)
    if report.faults:
        raise CheckFailed(f"{offer.entrant.name} has {count(len(report.faults), 'fault')}.")
    if not as_json:
        say(f"OK: {offer.entrant.name} has no faults.", fg="green")


def _profile(report: Report, terms: CheckTerms, seed: str) -> Profile | None:
    if report.entrant.command:
        warn("--profile looks inside Python bots only. For this one, use its own language's profiler.")
        return None
    profile = profile_bot(report.entrant, terms, seed)
    if not profile.seconds:
        warn("It finished no decision, so there is no profile.")
        return None
    return profile
