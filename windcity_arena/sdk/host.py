"""A Python bot's end of the wire. Both ends are one release, so unlike the command protocol it is private.

The referee sends JSON lines: a greeting, then `[kind, options, time_left, new events]` for each decision,
with cells as numbers and events packed. Each line gets one reply.
"""

import json
import os
import sys
from collections.abc import Iterator
from typing import Any

from windcity_arena.game.board import board_for
from windcity_arena.game.observer import Observer
from windcity_arena.game.ruleset_reader import ruleset_from_json
from windcity_arena.game.view import View
from windcity_arena.sdk.answers import as_data, describe_failure
from windcity_arena.sdk.bot import create
from windcity_arena.sdk.describe import describe_plugin
from windcity_arena.sdk.loader import NoBots, load_bot, load_bots
from windcity_arena.sdk.seeding import seed_globals

_decode = json.JSONDecoder().raw_decode
_encode = json.JSONEncoder(check_circular=False).encode


def serve(questions: int, replies: int) -> None:
    """Answers on these two descriptors until the first closes or the bot fails."""
    sys.dont_write_bytecode = True
    sys.breakpointhook = _no_debugger
    messages = _messages(questions)
    try:
        hello = next(messages)
        seed_globals(hello["seed"])
        if hello["type"] == "describe":
            _reply(replies, _describe(hello))
        else:
            play(hello, messages, replies)
        os.read(questions, 1)  # stay until ended, so that the referee can still read the clocks
    except BaseException as error:
        reason, detail = describe_failure(error)
        _reply(replies, {"fault": reason, "detail": detail})


def _describe(hello: dict[str, Any]) -> dict[str, Any]:
    try:
        return {"answer": describe_plugin(load_bots(hello["kind"], hello["source"]))}
    except NoBots:
        return {"answer": {"bots": []}}


def play(hello: dict[str, Any], questions: Iterator[Any], replies: int) -> None:
    seat = hello["seat"]
    board = board_for(ruleset_from_json(hello["ruleset"]), hello["players"])
    observer = Observer(board, tuple(board.numbers[tuple(cell)] for cell in hello["stations"]))
    bot = create(load_bot(hello["kind"], hello["source"], hello["bot"]), hello["seed"], hello["options"])
    _reply(replies, {"ready": True})
    for kind, numbers, time_left, events in questions:
        observer.seen.extend(events)
        view = View(seat, time_left, None, observer, len(observer.seen))
        options = list(map(tuple, numbers) if kind in ("plan", "order") else board.named(tuple(numbers)))
        _reply(replies, {"answer": as_data(kind, getattr(bot, kind)(view, options))})


def _messages(descriptor: int) -> Iterator[Any]:
    """The referee waits for each reply, so a read never holds the start of a second message."""
    line = b""
    while chunk := os.read(descriptor, 8192):
        line += chunk
        if line.endswith(b"\n"):
            yield _decode(line.decode())[0]
            line = b""


def _reply(descriptor: int, message: dict[str, Any]) -> None:
    data = _encode(message).encode() + b"\n"
    while data:
        data = data[os.write(descriptor, data) :]


def _no_debugger(*args: Any, **kwargs: Any) -> None:
    print("breakpoint() is skipped here. It works with `--isolation none`.", file=sys.stderr)
