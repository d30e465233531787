"""Games and views as plain data, the same whether the engine is compiled or not."""

from typing import Any

from windcity_arena.game.board import board_for
from windcity_arena.game.events import unpack
from windcity_arena.game.game import Game, resume
from windcity_arena.game.position import Position
from windcity_arena.game.ruleset_reader import ruleset_from_json
from windcity_arena.game.view import View

_LISTS = ("squares", "homes", "money", "ruined")
_NUMBERS = ("stone", "bank", "turn", "mover", "phase", "asked", "card", "earned", "length")


def flatten_position(position: Position) -> dict[str, Any]:
    return {
        "ruleset": position.board.ruleset.json,
        "plan": position.plan and position.plan.actions,
        "events": [event.packed() for event in position.events()],
        **{name: getattr(position, name) for name in _LISTS + _NUMBERS},
    }


def _restore_position(state: dict[str, Any]) -> Position:
    board = board_for(ruleset_from_json(state["ruleset"]), len(state["money"]))
    position = Position(board, *(list(state[name]) for name in _LISTS))
    for name in _NUMBERS:
        setattr(position, name, state[name])
    if state["plan"]:
        position.plan = board.cards[position.card].by_actions[state["plan"]]
    for event in map(unpack, state["events"]):
        event.before, position.last = position.last, event
    return position


def flatten_game(game: Game) -> tuple[Any, ...]:
    return flatten_position(game._position), game.seed, game._lap, game._deck, game._faults


def restore_game(
    state: dict[str, Any],
    seed: str,
    lap: int,
    deck: tuple[int, ...],
    faults: tuple[tuple[int, int, str], ...],
) -> Game:
    game = resume(_restore_position(state), seed, lap, deck)
    game._faults = faults
    game._forfeited = sum(1 << seat for _, seat, _ in faults)
    return game


def restore_view(seat: int, time_left: float, state: dict[str, Any]) -> View:
    return View(seat, time_left, _restore_position(state), None, 0)
