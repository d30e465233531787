from dataclasses import asdict, replace
from pathlib import Path

import click

from windcity_arena.base import CheckFailed, InputError, count
from windcity_arena.cli import common
from windcity_arena.cli.terminal.check_report import CheckPrinter, as_argument, show_profile
from windcity_arena.cli.terminal.output import progress, say, say_json, warn
from windcity_arena.entries import Profile, Report, check_bot, keep_copy, profile_bot
from windcity_arena.lab import bots_to_check
from windcity_arena.referee import Terms
from windcity_arena.tournament import read_config, refuse_unconfined_hand_in, resolve_terms


@click.command("check")
@click.argument("bot")
@common.config_option
@common.ruleset_option
@common.isolation_option
@click.option(
    "--table-size",
    type=click.IntRange(2, 5),
    metavar="N",
    help="Try only tables of N seats.  [default: the config's sizes, else every size]",
)
@click.option("--seed", metavar="S", default="check", help="Another seed gives other games.")
@click.option("--profile", "with_profile", is_flag=True, help="Also show where a Python bot's time goes.")
@common.json_option
def command(
    bot: str,
    config: Path | None,
    ruleset: str | None,
    isolation: str | None,
    table_size: int | None,
    seed: str,
    with_profile: bool,
    as_json: bool,
) -> None:
    """Plays BOT as a tournament would, at each table size and through every kind of decision.

    BOT is a bot's name, or any file, folder or archive that `submit` takes.

    It reports faults, headroom, play that a seed does not repeat, misspelt methods and strength. The exit
    status is 1 if there is a fault. With a contest's --config, that is the verdict that the contest gives.

    \b
    Example:
      windcity check mine --config configs/tournament.yaml
    """
    parsed, seed = None if config is None else read_config(config), common.seed_or_fresh(seed)
    terms = resolve_terms(parsed, warn, ruleset=ruleset, isolation=isolation, table_size=table_size)
    if parsed is None:
        terms = replace(terms, allow_builtin=None)  # no contest is named, so only warn
    if table_size is not None and table_size not in terms.ruleset.table_sizes:
        raise InputError(f"--table-size: the ruleset has no table of {table_size}. Choose another size.")
    refuse_unconfined_hand_in(bot, isolation or (parsed.isolation if parsed else None), terms.isolation)
    with bots_to_check(bot, parsed, terms.isolation, warn) as (offers, copy):
        if as_json and len(offers) > 1:
            first = offers[0].entrant.name
            raise InputError(
                f"{bot} holds several bots, and --json is about one. Pick it, as in {bot}:{first}."
            )
        for note in copy.notes if copy and not as_json else ():
            say(note)
        for offer in offers:
            with progress("Games") as update:
                report = check_bot(offer, terms, seed, update)
            if copy and report.faults:
                keep_copy(report)
            printer = CheckPrinter(report, as_argument(report.entrant), config, ruleset)
            _show(printer, seed, with_profile, as_json)


def _show(printer: CheckPrinter, seed: str, with_profile: bool, as_json: bool) -> None:
    report = printer.report
    profile = _profile(report, report.terms, seed) if with_profile else None
    if as_json:
        say_json(printer.as_json() | ({"profile": profile and asdict(profile)} if with_profile else {}))
    else:
        printer.show()
        if profile:
            show_profile(profile)
    if report.faults:
        raise CheckFailed(f"{report.entrant.name} has {count(len(report.faults), 'fault')}.")
    if not as_json:
        say(f"OK: {report.entrant.name} has no faults.", fg="green")


def _profile(report: Report, terms: Terms, seed: str) -> Profile | None:
    if report.entrant.command:
        warn("--profile looks inside Python bots only. For this one, use its own language's profiler.")
        return None
    profile = profile_bot(report.entrant, terms, seed)
    if not profile.seconds:
        warn("It finished no decision, so there is no profile.")
        return None
    return profile
