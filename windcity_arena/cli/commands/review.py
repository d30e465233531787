from pathlib import Path

import click

from windcity_arena.base import InputError
from windcity_arena.cli import common
from windcity_arena.cli.files import is_a_page, prepare_file, write_file
from windcity_arena.cli.terminal.output import say, say_json, shell
from windcity_arena.game import Log, recheck
from windcity_arena.lab import LEAST_COST, CostlyDecision, review
from windcity_arena.results import read_log


@click.command("review", context_settings={"show_default": True})
@click.argument("path", metavar="LOG", type=common.PATH)
@click.option("--seat", type=click.IntRange(0), metavar="N", help="The seat to review.  [required]")
@click.option("--top", type=click.IntRange(1, 100), default=5, metavar="N", help="Show at most this many.")
@click.option(
    "--samples", type=click.IntRange(2, 10_000), default=16, metavar="N", help="Play-outs for each cost."
)
@click.option("--html", type=common.PATH, metavar="FILE", help="Also write the viewer, with them marked.")
@common.workers_option
@common.json_option
def command(
    path: Path,
    seat: int | None,
    top: int,
    samples: int,
    html: Path | None,
    workers: int | None,
    as_json: bool,
) -> None:
    """Finds a seat's costliest decisions in LOG, and what would have been better.

    It judges as `expert` would, and only by what that seat could know. A cost is in points, where a win is 1.

    \b
    Example:
      windcity review game.jsonl --seat 0 --html review.html
    """
    common.refuse_what_is_no_log(path)
    with common.as_bad_input():
        log = read_log(path)
        recheck(log)
    if seat is None or seat >= len(log.header.bots):
        seats = ", ".join(f"{number} is {bot}" for number, bot in enumerate(log.header.bots))
        raise InputError(f"{path}: give --seat one of this game's seats. {seats}.")
    if html is not None:
        prepare_file(html, "--html", "a web page", is_a_page)
    found = review(log, seat, top, samples, workers)
    if html is not None:
        from windcity_arena.report import Extras, viewer_html

        write_file(
            html, viewer_html(log, Extras(seat=seat, mistakes=[each.mark() for each in found])).encode()
        )
    if as_json:
        say_json({"seat": seat, "bot": log.header.bots[seat], "mistakes": [each.as_dict() for each in found]})
    else:
        _show(path, log, seat, found)
        if html is not None:
            say(f"Wrote {html}. Open it in a browser.")


def _show(path: Path, log: Log, seat: int, found: list[CostlyDecision]) -> None:
    who = f"{log.header.bots[seat]} (seat {seat})"
    if not found:
        say(f"No decision of {who} was found to cost {LEAST_COST} points or more.", bold=True)
        return
    say(f"The costliest decisions of {who}, with 95% intervals:", bold=True)
    for each in found:
        turn = each.moment.view.turn
        when = f"Turn {turn}" if turn else "Set-up"
        say(f"\n{when}, `{each.moment.decision.kind}`: {each.cost_words()}", bold=True)
        say(f"  Played: {each.played_words()}\n  Better: {each.better_words()}")
    where = f"{shell(path)} --seat {seat} --turn {found[0].moment.view.turn}"
    say(f"\nSee the worst: windcity replay {where}\nStep into it: windcity debug {where}")
