"""The lines that a command bot is sent, as docs/author/protocol.md describes them."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from windcity_arena.game import Decision, Game, View, board_for, bot_seed, events_since

PROTOCOL = 1

_encode = msgspec.json.Encoder().encode


class CommandLines:
    """For one seat of one game. It remembers how much of the history it has given."""

    def __init__(self, seat: int) -> None:
        self.only_news, self.with_previews = False, True
        """What the bot asks for in its reply to the greeting."""
        self._seat = seat
        self._events_sent = 0
        self._history: list[msgspec.Raw] = []

    def greeting(self, game: Game, options: Mapping[str, Any]) -> bytes:
        hello = {
            "type": "hello",
            "seat": self._seat,
            "players": game.players,
            "seed": bot_seed(game.seed, self._seat),
            "options": options,
            "protocol": PROTOCOL,
            "ruleset": msgspec.Raw(game.ruleset.json),
        }
        return _encode(hello) + b"\n"

    def question(self, game: Game, decision: Decision, time_left: float) -> bytes:
        view = game.view(self._seat, time_left)
        board, events = board_for(game.ruleset, game.players), events_since(game, self._events_sent)
        self._events_sent += len(events)
        news = [event.seen_by(self._seat).as_dict(board) for event in events]
        if self.only_news:
            fields = _view_fields(view, news)
        else:
            self._history += (msgspec.Raw(_encode(line)) for line in news)
            fields = _view_fields(view, self._history) | {"ruleset": msgspec.Raw(game.ruleset.json)}
        question = {
            "type": "decision",
            "kind": decision.kind,
            "options": decision.options,
            "view": fields
            | {"all_money": view.all_money, "cards_left": [card.id for card in view.cards_left]},
            "previews": _previews(view, decision) if self.with_previews else [],
        }
        return _encode(question) + b"\n"


def _previews(view: View, decision: Decision) -> list[dict[str, Any]]:
    """Each way in which the mover can still play its card, so that a bot needs no rules of movement."""
    card = view.card
    if card is None or decision.kind == "build":
        return []
    return [
        {"plan": plan, "price": card.price(plan), "order": order, **view.preview(order)._asdict()}
        for plan in (decision.options if view.plan is None else [view.plan])
        for order in view.orders(plan)
    ]


def _view_fields(view: View, history: Sequence[object]) -> dict[str, Any]:
    plain = "seat players turn mover bankrupt money card plan stone stations bank rows reach"
    return {
        **{name: getattr(view, name) for name in plain.split()},
        "history": history,
        "time_left": view.time_left,
        "houses": [{"cell": cell, **house._asdict()} for cell, house in view.houses.items()],
    }
