from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from windcity_arena.base import InputError, count
from windcity_arena.cli import common
from windcity_arena.cli.files import is_a_page, prepare_file, write_file
from windcity_arena.cli.terminal.output import progress, say, say_json, say_terms, shell, show_table, warn
from windcity_arena.execution import local_executor
from windcity_arena.game import Log, recheck
from windcity_arena.lab import (
    LEAST_COST,
    BotJudge,
    CostlyDecision,
    ExpertJudge,
    Judge,
    KindCost,
    Reviewer,
    find_bot,
    seat_of,
    seats_to_review,
)
from windcity_arena.referee import Isolation
from windcity_arena.results import read_log
from windcity_arena.tournament import read_config, refuse_unconfined_hand_in, resolve_terms


@click.command("review", context_settings={"show_default": True})
@click.argument("path", metavar="LOG|DIR", type=common.PATH)
@click.option(
    "--seat",
    type=click.IntRange(0),
    metavar="N",
    help="The seat to review.  [default: yours, in a fetched game]",
)
@click.option(
    "--bot", metavar="NAME", help="The bot to review.  [default: for a folder, the one in all its games]"
)
@click.option("--judge", metavar="BOT", help="The bot that judges.  [default: expert's net]")
@click.option(
    "--games", type=click.IntRange(1), default=50, metavar="N", help="Of a folder, at most this many."
)
@click.option("--top", type=click.IntRange(1, 100), default=5, metavar="N", help="Show at most this many.")
@click.option(
    "--samples", type=click.IntRange(2, 10_000), default=16, metavar="N", help="Play-outs for each cost."
)
@click.option("--html", type=common.PATH, metavar="FILE", help="Also write the viewer, with them marked.")
@click.option("--config", type=common.PATH, help="Run the judge under this tournament's limits.")
@common.isolation_option
@common.workers_option
@common.json_option
def command(
    path: Path,
    seat: int | None,
    bot: str | None,
    judge: str | None,
    games: int,
    top: int,
    samples: int,
    html: Path | None,
    config: Path | None,
    isolation: str | None,
    workers: int | None,
    as_json: bool,
) -> None:
    """Finds a seat's costliest decisions in LOG, and what would have been better.

    For a folder of logs, it also sums the cost by kind of decision. It judges only by what the seat could
    know. A cost is in points, where a win is 1.

    \b
    Examples:
      windcity review game.jsonl --seat 0 --html review.html
      windcity review losses --bot mine --judge '{bot: mine, options: {samples: 20}}'
    """
    is_folder = path.is_dir()
    if html is not None:
        if is_folder:
            raise InputError("--html shows one game. Name a log, or leave it out.")
        prepare_file(html, "--html", "a web page", is_a_page)
    with common.as_bad_input():
        seats = seats_to_review(path, bot, seat, games, warn) if is_folder else [_one_seat(path, bot, seat)]
    log, seat = seats[0]
    judging, judges_name, confined = _judge(judge, log, config, isolation)
    with closing(local_executor(confined, workers)) as executor, progress("Judging") as update:
        reviewer = Reviewer(judging, executor, top, samples, update)
        kinds, found = reviewer.many_games(seats) if is_folder else ([], reviewer.one_game(log, seat))
    if html is not None:
        from windcity_arena.report import Extras, read_notes, viewer_html

        marks = [each.mark() for each in found]
        write_file(
            html, viewer_html(log, Extras(seat=seat, private=read_notes(log, warn), mistakes=marks)).encode()
        )

    name = _common([each.header.bots[number] for each, number in seats])
    terms = sorted({(each.ruleset.name, len(each.header.bots)) for each, _ in seats})
    if as_json:
        answer = {
            "seat": _common([number for _, number in seats]),
            "bot": name,
            "judge": judges_name,
            "ruleset": _common([ruleset for ruleset, _ in terms]),
            "table_size": _common([size for _, size in terms]),
            "games": len(seats),
            "mistakes": [each.as_dict() for each in found],
        }
        return say_json(answer | ({"kinds": [each.as_dict() for each in kinds]} if is_folder else {}))
    for ruleset, size in terms:
        say_terms(ruleset, size)
    who = (name or f"seat {seat}") if is_folder else f"{name} (seat {seat})"
    if is_folder:
        _show_kinds(kinds, f"{who} in {count(len(seats), 'game')}", judges_name)
    _show(found, who, judges_name, is_folder)
    if html is not None:
        say(f"Wrote {html}. Open it in a browser.")


def _one_seat(path: Path, bot: str | None, seat: int | None) -> tuple[Log, int]:
    common.refuse_what_is_no_log(path)
    log = read_log(path)
    recheck(log)
    own = seat_of(log, bot, seat)
    if own is None:
        seats = ", ".join(f"{number} is {name}" for number, name in enumerate(log.header.bots))
        raise InputError(f"{path}: give --seat one of this game's seats. {seats}.")
    return log, own


def _judge(
    bot: str | None, log: Log, config: Path | None, isolation: str | None
) -> tuple[Judge, str, Isolation]:
    """The judge, its name, and the isolation that it runs under."""
    if bot is None:
        return ExpertJudge(), "expert", "none"
    parsed = read_config(config) if config else None
    terms = resolve_terms(parsed, warn, ruleset=log.ruleset, isolation=isolation)
    refuse_unconfined_hand_in(bot, isolation or (parsed.isolation if parsed else None), terms.isolation)
    offer = find_bot(bot, parsed, terms.isolation, warn)
    if offer.failure:
        raise InputError(f"--judge: {offer.entrant.name} cannot be loaded: {offer.failure}")
    return BotJudge(offer.entrant, terms.limits), offer.entrant.name, terms.isolation


def _common(values: Sequence[Any]) -> Any:
    """The value that they all have, if there is one."""
    return values[0] if len(set(values)) == 1 else None


def _show_kinds(kinds: list[KindCost], who: str, judge: str) -> None:
    say(f"What each kind of decision cost {who}, as {judge} judges:", bold=True)
    rows = [
        [
            each.kind,
            f"{each.questioned:,}",
            f"{each.total:.2f}",
            f"{each.per_game.value:.3f}",
            f"{each.per_game.low:.3f} to {each.per_game.high:.3f}",
        ]
        for each in kinds
    ]
    show_table(["Kind", "Questioned", "Points", "A game", "95% interval"], rows, left=["Kind"])
    say()


def _show(found: list[CostlyDecision], who: str, judge: str, with_logs: bool) -> None:
    if not found:
        say(
            f"No decision of {who} was found to cost {LEAST_COST} points or more, as {judge} judges.",
            bold=True,
        )
        return
    say(f"The costliest decisions of {who}, as {judge} judges, with 95% intervals:", bold=True)
    for each in found:
        turn = each.moment.view.turn
        when = (f"Turn {turn}" if turn else "Set-up") + (f" of {each.moment.source}" if with_logs else "")
        say(f"\n{when}, `{each.moment.decision.kind}`: {each.cost_words()}", bold=True)
        say(f"  Played: {each.played_words()}\n  Better: {each.better_words()}")
    worst = found[0].moment
    where = f"{shell(worst.source)} --seat {worst.view.seat} --turn {worst.view.turn}"
    say(f"\nSee the worst: windcity replay {where}\nStep into it: windcity debug {where}")
