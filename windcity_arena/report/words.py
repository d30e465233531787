"""Tells a turn in plain English, from its lines of the log."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from windcity_arena.game.ruleset import Ruleset
from windcity_arena.inputs.text import printable

Line = dict[str, Any]
Owners = Mapping[tuple[int, int], int]

FAULT_WORDS = {
    "timeout": "ran out of time",
    "illegal": "gave an illegal answer",
    "crash": "crashed",
    "memory": "used too much memory",
}
END_WORDS = {
    "north": "the stone left the board",
    "last_player": "all but one seat went bankrupt",
    "turn_limit": "the turn limit was reached",
}


def turn_sentence(
    events: Sequence[Line], bots: Sequence[str], ruleset: Ruleset, owners: Owners | None = None
) -> str:
    """What happened in one turn, given its lines from `draw` to `settle`, or as many as there are so far.

    The lines do not say whose houses were lost. To have that told, pass `owners`: the seat that owned each
    (column, row) when the turn began. Nothing is taken from `draw` or `plan`, which are secret.
    """
    parts = fault_words(events, bots), offer_words(events, bots), storm_words(events, bots, ruleset, owners)
    return printable(" ".join(filter(None, parts)))


def fault_words(events: Sequence[Line], bots: Sequence[str]) -> str:
    return " ".join(
        [
            f"{bots[line['seat']]} {FAULT_WORDS[line['reason']]} and forfeits; the autopilot takes over."
            for line in events
            if line["type"] == "fault"
        ]
    )


def offer_words(events: Sequence[Line], bots: Sequence[str]) -> str:
    """The part of a turn before the card is revealed: who renewed and who insured."""
    clauses, declined = [], []
    for line in events:
        kind = line["type"]
        if kind == "insure":
            if cells := line["cells"]:
                clauses.append(f"{bots[line['seat']]} insures {_houses(len(cells))}.")
            else:
                declined.append(bots[line["seat"]])
        elif kind == "renew":
            cells = line["cells"]
            deed = f"renews the insurance of {_houses(len(cells))}" if cells else "lets its insurance lapse"
            clauses.append(f"{bots[line['seat']]} {deed}.")
    if declined:
        clauses.append(f"{listing(declined)} {'declines' if len(declined) == 1 else 'decline'} insurance.")
    return " ".join(clauses)


def storm_words(
    events: Sequence[Line], bots: Sequence[str], ruleset: Ruleset, owners: Owners | None = None
) -> str:
    """The rest of a turn: the move, the duplex and the settlement."""
    clauses = []
    for line in events:
        kind = line["type"]
        if kind == "move":
            clauses.append(_move(line, bots, ruleset, owners))
        elif kind == "build":
            clauses.append(f"{bots[line['seat']]} builds a duplex at {line['cell']}.")
        elif kind == "settle":
            earns = f"earns {line['earned']} and " if line["earned"] else ""
            if line["bankrupt"]:
                clauses.append(f"{bots[line['seat']]} {earns}cannot pay {line['owed']}, so it is bankrupt.")
            else:
                clauses.append(f"{bots[line['seat']]} {earns}pays {line['owed']}.")
    return " ".join(clauses)


def listing(items: Sequence[str]) -> str:
    """`a`, `a and b`, `a, b and c`, `a and b, and c`."""
    if len(items) == 1:
        return items[0]
    return f"{', '.join(items[:-1])}{',' if ' and ' in items[-2] else ''} and {items[-1]}"


def _move(line: Line, bots: Sequence[str], ruleset: Ruleset, owners: Owners | None) -> str:
    mover, path = bots[line["seat"]], line["path"]
    if not path:
        return f"{mover} leaves the stone where it is."
    route, steps = _route(ruleset, line["card"], tuple(line["order"]))
    deeds = []
    if len(path) > steps:
        deeds.append("slides off an insured house")
    if lost := line["lost"]:
        deeds.append(f"destroys {_losses(lost, bots, owners)}")
    if stations := len(line["stations"]):
        deeds.append("collects a station" if stations == 1 else f"collects {stations} stations")
    if path[-1][1] >= ruleset.rows(len(bots)):
        deeds.append("leaves the board")
    elif len(path) < steps:
        deeds.append("skips a move that would cross the south edge")
    return f"{mover} sends the stone {route}." + (f" It {listing(deeds)}." if deeds else "")


@lru_cache(maxsize=4096)
def _route(ruleset: Ruleset, card: int, order: tuple[int, ...]) -> tuple[str, int]:
    drawn = next(each for each in ruleset.deck if each.id == card)
    moves = [drawn.action(number) for number in order]
    return ", then ".join(f"{move.do} {move.steps}" for move in moves), sum(move.steps for move in moves)


def _losses(cells: Sequence[Sequence[int]], bots: Sequence[str], owners: Owners | None) -> str:
    if owners is None:
        return _houses(len(cells))
    seats = [owners[column, row] for column, row in cells]
    return listing([f"{_houses(seats.count(seat))} of {bots[seat]}" for seat in dict.fromkeys(seats)])


def _houses(number: int) -> str:
    return "a house" if number == 1 else f"{number} houses"
