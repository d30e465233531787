"""Seats whose bots have a process of their own. Every message that a bot is sent is made here."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import msgspec

from windcity_arena.base import Entrant, Fault
from windcity_arena.game import (
    Decision,
    Game,
    View,
    board_for,
    bot_seed,
    events_since,
    news_for,
    numbered_options,
)
from windcity_arena.referee.processes.replies import BotReply, optional
from windcity_arena.referee.processes.runtimes import with_full_heap
from windcity_arena.referee.processes.watch import Watch
from windcity_arena.referee.seat import NoteKeeper, Seat
from windcity_arena.sdk import Greeting, encode_message

PROTOCOL = 1
"""The version of the command protocol in docs/author/protocol.md."""

_encode = msgspec.json.Encoder().encode


class ProcessSeat(Seat):
    def __init__(self, watch: Watch, seat: int) -> None:
        self.watch = watch
        self.usage = watch.usage
        self._seat = seat
        self._events_sent = 0
        self._keeper = NoteKeeper()
        self.notes = self._keeper.notes

    def _question(self, game: Game, decision: Decision) -> bytes:
        raise NotImplementedError

    def await_start(self) -> None:
        """A fault in start-up is kept until the seat is first asked."""
        with suppress(Fault):
            reply = self.watch.reply()
            if reply.ready:
                self._agree(reply)
            else:
                self.watch.fail(Fault("illegal", 'its reply to the greeting was not {"ready": true}.'))

    def _agree(self, reply: BotReply) -> None:
        """Takes note of what the bot asked for in its reply to the greeting."""

    def ask(self, game: Game, decision: Decision) -> Any:
        watch = self.watch
        if watch.fault is None:
            watch.child.send(self._question(game, decision))
        try:
            reply = watch.reply()
        except Fault:
            if watch.failed_reply:  # a note made just before a crash is the one that its author wants most
                self._keeper.add(optional(watch.failed_reply.note), game, decision)
            raise
        if reply.note:
            self._keeper.add(optional(reply.note), game, decision)
        if reply.answer is msgspec.UNSET:
            raise Fault("illegal", 'its reply has no "answer".')
        return reply.answer

    def close(self) -> str:
        self.watch.close()
        return self.watch.child.printed.text()


class PythonSeat(ProcessSeat):
    """Speaks to `sdk.host`, which builds views from the events that it is sent."""

    def __init__(
        self, watch: Watch, entrant: Entrant, game: Game, seat: int, precompiled: bytes = b""
    ) -> None:
        super().__init__(watch, seat)
        numbers = board_for(game.ruleset, game.players).numbers
        greeting = Greeting(
            entrant.kind,
            entrant.source,
            entrant.bot,
            precompiled,
            _encode(entrant.options).decode() if entrant.options else "",
            bot_seed(game.seed, seat),
            seat,
            game.players,
            game.ruleset.json,
            tuple([numbers[tuple(cell)] for cell in game.first_stations]),
            entrant.allow_builtin,
            entrant.edition,
        )
        watch.child.send(encode_message(("play", *greeting)))

    def _question(self, game: Game, decision: Decision) -> bytes:
        events = news_for(self._seat, game, self._events_sent)
        self._events_sent += len(events)
        return encode_message((decision.kind, numbered_options(game), self.watch.time_left, events))


class CommandSeat(ProcessSeat):
    """Speaks the public protocol of docs/author/protocol.md."""

    def __init__(self, watch: Watch, entrant: Entrant, game: Game, seat: int) -> None:
        super().__init__(watch, seat)
        self._wants_only_news, self._wants_previews = False, True
        self._history: list[msgspec.Raw] = []
        self._edition = entrant.edition
        hello = {
            "type": "hello",
            "seat": seat,
            "players": game.players,
            "seed": bot_seed(game.seed, seat),
            "options": entrant.options,
            "protocol": PROTOCOL,
            "ruleset": msgspec.Raw(game.ruleset.json),
        }
        watch.child.send(_encode(hello) + b"\n")

    def ask(self, game: Game, decision: Decision) -> Any:
        try:
            return super().ask(game, decision)
        except Fault as fault:
            raise fault if self._edition == 1 else with_full_heap(fault, self.close()) from None

    def _agree(self, reply: BotReply) -> None:
        self._wants_only_news = optional(reply.history) == "new"
        self._wants_previews = optional(reply.previews) is not False

    def _question(self, game: Game, decision: Decision) -> bytes:
        view = game.view(self._seat, self.watch.time_left)
        board, events = board_for(game.ruleset, game.players), events_since(game, self._events_sent)
        self._events_sent += len(events)
        news = [event.seen_by(self._seat).as_dict(board) for event in events]
        if self._wants_only_news:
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
            "previews": _previews(view, decision) if self._wants_previews else [],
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
