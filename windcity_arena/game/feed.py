"""What the rest of the arena may read of a game beyond its public members: raw events and numbered cells."""

from typing import Any

from windcity_arena.game.events import MOVE, PLAN, Event
from windcity_arena.game.game import Game, View
from windcity_arena.game.options import open_cells
from windcity_arena.game.position import Position


def events_since(game: Game, known: int) -> list[Event]:
    return game._position.events(known)


def news_for(seat: int, game: Game, known: int) -> list[list[Any]]:
    """What a seat may see of the events after the first `known`, packed for its process."""
    return [event.seen_by(seat).packed() for event in events_since(game, known)]


def lines_so_far(game: Game) -> int:
    """`len(game.events)` for a game that is not over, without building them."""
    return game._position.length + len(game._faults)


def numbered_options(game: Game) -> tuple[object, ...]:
    """The decision's options, with cells as the engine's numbers."""
    position = game._position
    return game._options if position.phase in (PLAN, MOVE) else open_cells(position)


def position_of(source: Game | View | Position) -> Position:
    """The table behind a game or a view, to read and not to change. A game's holds the mover's secrets."""
    if isinstance(source, Position):
        return source
    return source._position if isinstance(source, Game) else source._seen()
