"""Seats whose bots have a process of their own, and all that those are sent."""

import json
from typing import Any

import msgspec

from windcity_arena.game.chance import bot_seed
from windcity_arena.game.feed import news_for, numbered_options
from windcity_arena.game.game import Game
from windcity_arena.game.values import Decision
from windcity_arena.game.view import View
from windcity_arena.records.entrant import Entrant
from windcity_arena.referee.processes.watch import Watch
from windcity_arena.referee.seat import Fault, Seat

PROTOCOL = 1
"""The version of the command protocol in docs/protocol.md."""

_encode = msgspec.json.Encoder().encode


def as_path(path: str) -> msgspec.Raw:
    """A folder's name need not be UTF-8, and only the standard library's JSON carries such text."""
    return msgspec.Raw(json.dumps(path))


class ProcessSeat(Seat):
    def __init__(self, watch: Watch, entrant: Entrant, game: Game, seat: int) -> None:
        self.watch = watch
        self.usage = watch.usage
        self._seat = seat
        hello = {
            "type": "hello",
            "seat": seat,
            "players": game.players,
            "seed": bot_seed(game.seed, seat),
            "options": entrant.options,
        }
        watch.child.send(_encode(hello | self._greeting(entrant, game)) + b"\n")

    def _greeting(self, entrant: Entrant, game: Game) -> dict[str, Any]:
        raise NotImplementedError

    def _question(self, game: Game, decision: Decision) -> object:
        raise NotImplementedError

    def await_start(self) -> None:
        """A fault in start-up is kept until the seat is first asked."""
        try:
            if not self.watch.reply().ready:
                self.watch.fail(Fault("illegal", 'its reply to the greeting was not {"ready": true}.'))
        except Fault:
            pass

    def ask(self, game: Game, decision: Decision) -> Any:
        if self.watch.fault is None:
            self.watch.child.send(_encode(self._question(game, decision)) + b"\n")
        answer = self.watch.reply().answer
        if answer is msgspec.UNSET:
            raise Fault("illegal", 'its reply has no "answer".')
        return answer

    def close(self) -> str:
        self.watch.close()
        return self.watch.child.printed.text()


class PythonSeat(ProcessSeat):
    """Speaks to `sdk.host`, which builds views from the events that it is sent."""

    _known = 0

    def _greeting(self, entrant: Entrant, game: Game) -> dict[str, Any]:
        return {
            "kind": entrant.kind,
            "source": as_path(entrant.source),
            "bot": entrant.bot,
            "stations": game.first_stations,
            "ruleset": game.ruleset.json,
        }

    def _question(self, game: Game, decision: Decision) -> object:
        events = news_for(self._seat, game, self._known)
        self._known += len(events)
        return decision.kind, numbered_options(game), self.watch.time_left, events


class CommandSeat(ProcessSeat):
    """Speaks the public protocol, with a whole view in each question."""

    def _greeting(self, entrant: Entrant, game: Game) -> dict[str, Any]:
        return {"protocol": PROTOCOL, "ruleset": msgspec.Raw(game.ruleset.json)}

    def _question(self, game: Game, decision: Decision) -> object:
        view = game.view(self._seat, self.watch.time_left)
        return {
            "type": "decision",
            "kind": decision.kind,
            "options": decision.options,
            "view": _whole(view),
            "previews": _previews(view, decision),
        }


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


def _whole(view: View) -> dict[str, Any]:
    plain = (
        "seat players turn mover bankrupt money card plan stone stations bank rows reach history time_left"
    )
    return {
        **{name: getattr(view, name) for name in plain.split()},
        "houses": [{"cell": cell, **house._asdict()} for cell, house in view.houses.items()],
        "ruleset": msgspec.Raw(view.ruleset.json),
    }
