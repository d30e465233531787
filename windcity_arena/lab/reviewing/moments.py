"""A seat's decisions in a log, each with only what that seat knew at the time."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from windcity_arena.game import Cell, Decision, Log, Replay, View, steps


@dataclass(frozen=True)
class Moment:
    source: str
    """The log's path."""
    seed: str
    line: int
    decision: Decision
    view: View
    played: Any
    """As `option_values` writes answers; None if the seat forfeited here."""
    fault: str | None
    turn_start: View | None
    """For a decision in a rival's turn: the view just before that rival drew."""


def moments(log: Log, seat: int) -> Iterator[Moment]:
    """The log must have been refereed."""
    before_draw: dict[int, View] = {}
    table = Replay(log.ruleset, len(log.header.bots), log.header.stations)
    for line in map(log.event, range(len(log.lines))):
        if line["type"] == "draw" and line["seat"] != seat:
            before_draw[table.turn + 1] = table.view(seat)
        table.record(line)
    for game, decision, answer, fault, number in steps(log):
        if decision.seat == seat:
            played = None if fault else as_option(decision.kind, answer)
            yield Moment(
                log.source,
                game.seed,
                number,
                decision,
                game.view(seat),
                played,
                fault,
                before_draw.get(game.turn),
            )


def as_option(kind: str, answer: Any) -> Any:
    """An answer from a log, in the form in which a bot is offered it."""
    if kind in ("plan", "order"):
        return tuple(answer)
    return tuple(Cell(*cell) for cell in answer) if kind in ("renew", "insure") else Cell(*answer)
