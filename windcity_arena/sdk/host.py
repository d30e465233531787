"""A Python bot's end of the wire. Both ends are one release, so unlike the command protocol it is private.

The referee sends JSON lines: a greeting, then `[kind, options, time_left, new events]` for each decision,
with cells as numbers and events packed. Each line gets one reply.
"""

import contextlib
import json
import os
import sys
from collections.abc import Iterator
from typing import Any

from windcity_arena.game.board import board_for
from windcity_arena.game.observer import Observer
from windcity_arena.game.ruleset_reader import ruleset_from_json
from windcity_arena.game.view import View
from windcity_arena.inputs.text import printable
from windcity_arena.sdk.answers import as_data, describe_failure
from windcity_arena.sdk.bot import Bot, create
from windcity_arena.sdk.describe import describe_bots
from windcity_arena.sdk.libraries import in_use, may_load_more
from windcity_arena.sdk.loader import NoBots, load_bot, load_bots
from windcity_arena.sdk.notes import take_note
from windcity_arena.sdk.own_modules import OwnModules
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
        OwnModules(hello["kind"], hello["source"]).enter()
        if hello["type"] == "describe":
            _describe(hello, messages, replies)
        else:
            play(hello, messages, replies)
        os.read(questions, 1)  # stay until ended, so that the referee can still read the clocks
    except BaseException as error:
        _reply(replies, _failure(error))


def _describe(hello: dict[str, Any], messages: Iterator[Any], replies: int) -> None:
    """Lists the bots. If it is then asked again, it makes each one, to see which libraries that loads."""
    source = hello["source"]
    try:
        bots = load_bots(hello["kind"], source)
    except NoBots:
        return _reply(replies, {"answer": {"bots": []}})
    listing = {"bots": describe_bots(bots), "preload": in_use(source), "may_load_more": may_load_more(source)}
    _reply(replies, {"answer": listing})
    next(messages)
    for bot in bots.values():
        with contextlib.suppress(Exception):  # it may need options
            create(bot, 0, {})
    _reply(replies, {"answer": in_use(source)})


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
        try:
            reply = {"answer": as_data(kind, getattr(bot, kind)(view, options))}
        except BaseException as error:
            reply = _failure(error)
        _reply(replies, _with_note(reply, bot))


def _with_note(reply: dict[str, Any], bot: Bot) -> dict[str, Any]:
    if note := take_note(bot):
        reply["note"] = note | {"text": printable(note["text"], keep="\n")}  # JSON has no lone surrogates
    return reply


def _failure(error: BaseException) -> dict[str, Any]:
    reason, detail = describe_failure(error)
    return {"fault": reason, "detail": detail}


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
