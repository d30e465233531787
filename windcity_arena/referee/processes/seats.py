"""Seats whose bots have a process of their own."""

from contextlib import suppress
from typing import Any

import msgspec

from windcity_arena.base import Entrant, Fault
from windcity_arena.game import (
    Decision,
    Game,
    board_for,
    bot_seed,
    news_for,
    numbered_options,
)
from windcity_arena.referee.processes.protocol import CommandLines
from windcity_arena.referee.processes.replies import BotReply, optional, with_debugging_advice
from windcity_arena.referee.processes.runtimes import with_full_heap
from windcity_arena.referee.processes.watch import Watch
from windcity_arena.referee.seat import NoteKeeper, Seat
from windcity_arena.sdk import Greeting, encode_message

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
    """Speaks the public protocol."""

    def __init__(self, watch: Watch, entrant: Entrant, game: Game, seat: int) -> None:
        super().__init__(watch, seat)
        self.lines = CommandLines(seat)
        self._edition = entrant.edition
        watch.child.send(self.lines.greeting(game, entrant.options))

    def ask(self, game: Game, decision: Decision) -> Any:
        try:
            return super().ask(game, decision)
        except Fault as fault:
            explained = fault if self._edition == 1 else with_full_heap(fault, self.close())
            raise with_debugging_advice(explained, self._seat) from None

    def _agree(self, reply: BotReply) -> None:
        self.lines.only_news = optional(reply.history) == "new"
        self.lines.with_previews = optional(reply.previews) is not False

    def _question(self, game: Game, decision: Decision) -> bytes:
        return self.lines.question(game, decision, self.watch.time_left)
