"""The events that a seat's process has been sent. They become a position only when its bot reads a view."""

from typing import Any

from windcity_arena.game.board import Board
from windcity_arena.game.events import unpack
from windcity_arena.game.position import Position, opening


class Observer:
    def __init__(self, board: Board, stations: tuple[int, ...]) -> None:
        self.seen: list[list[Any]] = []  # packed events
        self._stations = stations
        self._position = opening(board, stations)

    def position_after(self, length: int) -> Position:
        position = self._position
        if position.length > length:  # a bot kept an old view, and reads it only now
            position = opening(position.board, self._stations)
        while position.length < length:
            position.record(unpack(self.seen[position.length]))
        return position.copy()
