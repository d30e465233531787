"""What a game's lines say, for the terminal. They may be a log's or a view's."""

from collections.abc import Iterable, Sequence

from windcity_arena.cli.terminal.output import say, show_table
from windcity_arena.game.values import Cell, Result
from windcity_arena.inputs.text import count
from windcity_arena.report.words import Line

_ENDINGS = {
    "north": "The storm blew out to the north",
    "last_player": "All but one went bankrupt",
    "turn_limit": "The turn limit was reached",
}


def by_turn(lines: Iterable[Line]) -> list[list[Line]]:
    """The lines before the first `draw`, and then those of each turn."""
    turns: list[list[Line]] = [[]]
    for line in lines:
        if line["type"] == "draw":
            turns.append([])
        turns[-1].append(line)
    return turns


def owners(lines: Iterable[Line]) -> dict[tuple[int, int], int]:
    """Who built on each cell. No house changes hands, so this holds for the whole game."""
    return {Cell(*line["cell"]): line["seat"] for line in lines if line["type"] == "place"}


def cells(pairs: Iterable[Sequence[int]]) -> list[Cell]:
    return [Cell(*pair) for pair in pairs]


def last_move(lines: Iterable[Line]) -> tuple[list[Cell], list[Cell]]:
    """The stone's latest route, from the cell that it left, and the houses lost on it."""
    route: list[Cell] = []
    lost: list[Cell] = []
    for line in lines:
        if line["type"] == "start":
            route = cells([line["cell"]])
        elif line["type"] == "move":
            route, lost = route[-1:] + cells(line["path"]), cells(line["lost"])
    return route, lost


def show_result(
    result: Result, turns: int, seed: str, bots: Sequence[str], faults: Sequence[str | None]
) -> None:
    say(f"{_ENDINGS[result.end]} after {count(turns, 'turn')}. Seed: {seed}")
    rows = (
        [str(result.places[seat]), str(seat), bots[seat], str(result.scores[seat]), faults[seat] or ""]
        for seat in sorted(range(len(bots)), key=result.places.__getitem__)
    )
    show_table(["Place", "Seat", "Bot", "Score", "Forfeit"], rows, left=["Bot", "Forfeit"])
