"""A position as plain data, the same whether the engine is compiled or not."""

from typing import Any

from windcity_arena.game.board import board_for
from windcity_arena.game.events import unpack
from windcity_arena.game.position import Position
from windcity_arena.game.ruleset import restore_ruleset

_LISTS = ("squares", "homes", "money", "ruined")
_NUMBERS = ("stone", "bank", "turn", "mover", "phase", "asked", "card", "earned", "length")


def flatten_position(position: Position) -> dict[str, Any]:
    return {
        "ruleset": position.board.ruleset.json,
        "plan": position.plan and position.plan.actions,
        "events": [event.packed() for event in position.events()],
        **{name: getattr(position, name) for name in _LISTS + _NUMBERS},
    }


def restore_position(state: dict[str, Any]) -> Position:
    board = board_for(restore_ruleset(state["ruleset"]), len(state["money"]))
    position = Position(board, *(list(state[name]) for name in _LISTS))
    for name in _NUMBERS:
        setattr(position, name, state[name])
    if state["plan"]:
        position.plan = board.cards[position.card].by_actions[state["plan"]]
    for event in map(unpack, state["events"]):
        event.before, position.last = position.last, event
    return position
