from pathlib import Path

import click

from windcity_arena.base import CheckFailed, InputError
from windcity_arena.building import EntryRunner
from windcity_arena.cli import common
from windcity_arena.cli.files import prepare_file, write_file
from windcity_arena.cli.terminal import story
from windcity_arena.cli.terminal.output import say, shell, warn
from windcity_arena.game import gzipped, parse_log
from windcity_arena.lab import playable_specs
from windcity_arena.referee import HUMAN, Job, Outcome, Terms
from windcity_arena.report import write_notes
from windcity_arena.results import read_log
from windcity_arena.tournament import resolve_terms


@click.command("play")
@click.argument("bots", metavar="BOT BOT...", nargs=-1, required=True)
@click.option("--seed", metavar="S", help="[default: a fresh one]")
@click.option(
    "--log", type=common.PATH, metavar="FILE", help="Write the game's log; gzipped if it ends in .gz."
)
@click.option("--browser", is_flag=True, help="Play the `human` seat in a browser.")
@common.ruleset_option
@common.isolation_option
@common.config_option
def command(
    bots: tuple[str, ...],
    seed: str | None,
    log: Path | None,
    browser: bool,
    ruleset: str | None,
    isolation: str | None,
    config: Path | None,
) -> None:
    """Plays one game, with the bots in seat order. What they print goes to standard error.

    `human` in a bot's place gives you that seat. Bots' output is then held back until the end.

    With `--isolation none` bots run in this process, so `breakpoint()` works.

    \b
    Example:
      windcity play bots/thrifty.py greedy --seed demo --log game.jsonl
      windcity play human expert --browser
    """
    terms = resolve_terms(config, warn, ruleset=ruleset, isolation=isolation)
    seed = common.seed_or_fresh(seed)
    terms.require_table(len(bots))
    if log is not None:
        prepare_file(log, "--log", "a log from `play`", _is_a_lone_log)
    people = [seat for seat, bot in enumerate(bots) if bot.strip().lower() == HUMAN.name]
    if browser and len(people) != 1:
        raise InputError("--browser is for one person. Put `human` in exactly one bot's place.")
    others = [bot for seat, bot in enumerate(bots) if seat not in people]
    specs = click.get_current_context().with_resource(playable_specs(others, terms.isolation))
    with common.local_catalogue(terms) as catalogue:
        offers = iter([catalogue.one(spec) for spec in specs])
    entrants = tuple(HUMAN if seat in people else next(offers).entrant for seat in range(len(bots)))
    job = Job(entrants, seed, terms.ruleset, terms.limits)
    outcome = _play_with_people(job, terms, people, browser) if people else _play(job, terms)
    played = parse_log(outcome.log, "the game")
    if log is not None:
        write_file(log, gzipped(outcome.log) if log.suffix.lower() == ".gz" else outcome.log)
        write_notes(log, played, [seat.notes for seat in outcome.seats])
    _show(job, outcome)
    story.show_ending(played)
    if log is not None:
        say(f"Watch it: windcity replay {shell(log)}")


def _play(job: Job, terms: Terms) -> Outcome:
    with EntryRunner(terms.isolation, echo=lambda _, text: click.echo(text, err=True, nl=False)) as runner:
        return runner.play(job)


def _play_with_people(job: Job, terms: Terms, people: list[int], browser: bool) -> Outcome:
    from windcity_arena.cli.human.browser import play_in_browser
    from windcity_arena.cli.human.seat import play_with_people

    with EntryRunner(terms.isolation) as runner:  # no echo, since a bot may print its card
        outcome = play_in_browser(runner, job, *people) if browser else play_with_people(runner, job, people)
    for seat, report in enumerate(outcome.seats):
        if report.printed:
            say(f"{job.entrants[seat].name} (seat {seat}) printed:\n{report.printed.rstrip()}", err=True)
    return outcome


def _is_a_lone_log(path: Path) -> bool:
    """Whether it is a log from `play`. A tournament's log must not be overwritten."""
    try:
        return read_log(path).header.id is None
    except (CheckFailed, InputError):
        return False


def _show(job: Job, outcome: Outcome) -> None:
    for seat, report in enumerate(outcome.seats):
        if report.fault:
            say(
                f"{job.entrants[seat].name} (seat {seat}) forfeits: {report.detail.rstrip()}",
                err=True,
                fg="red",
            )
