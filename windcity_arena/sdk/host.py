"""A Python bot's end of the wire. Both ends are one release, so unlike the command protocol it is private.

The referee sends marshalled tuples: `(task, *greeting)`, and then for each decision of a game
`(kind, options, time_left, new events)`, with cells as numbers and events packed. Each gets a line of JSON in
reply, because the referee must not trust what it reads.
"""

import contextlib
import json
import marshal
import os
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple, NoReturn

from windcity_arena.base import EDITION, printable
from windcity_arena.game import Observer, View, board_for, ruleset_from_json
from windcity_arena.sdk.answers import as_data, as_offered, describe_failure
from windcity_arena.sdk.bot import create, free_the_name_note
from windcity_arena.sdk.bytecode import precompile
from windcity_arena.sdk.describe import describe_bots
from windcity_arena.sdk.libraries import in_use, may_load_more
from windcity_arena.sdk.loader import NoBots, load_bot, load_bots, main_file
from windcity_arena.sdk.notes import has_note, take_note
from windcity_arena.sdk.own_modules import OwnModules
from windcity_arena.sdk.seeding import seed_globals

_MARSHAL_VERSION = 2  # later ones write an object differently if something else refers to it


class Greeting(NamedTuple):
    kind: str
    source: str
    bot: str = ""
    precompiled: bytes = b""
    options: str = ""
    """As JSON, if there are any."""
    seed: int = 0
    seat: int = 0
    players: int = 0
    ruleset: str = ""
    stations: tuple[int, ...] = ()
    allow_builtin: tuple[str, ...] | None = None
    edition: int = EDITION


def encode_message(message: tuple[Any, ...]) -> bytes:
    return marshal.dumps(message, _MARSHAL_VERSION)


def serve(questions: int, replies: int) -> None:
    """Answers on these two descriptors until the first closes or the bot fails."""
    sys.dont_write_bytecode = True
    sys.breakpointhook = _no_debugger
    messages = _messages(questions)
    try:
        task, *fields = next(messages)
        greeting = Greeting(*fields)
        if task == "compile":
            _reply(replies, {"answer": precompile(main_file(greeting.kind, greeting.source)).hex()})
        else:
            seed_globals(greeting.seed)
            if greeting.kind in ("file", "folder"):
                OwnModules(greeting.kind, greeting.source).enter()
                if greeting.edition == 1:
                    free_the_name_note(greeting.source)
            (play if task == "play" else _describe)(greeting, messages, replies)
        os.read(questions, 1)  # stay until ended, so that the referee can still read the clocks
    except BaseException as error:
        _reply(replies, _failure(error))


def _describe(greeting: Greeting, messages: Iterator[Any], replies: int) -> None:
    """Lists the bots. If it is then asked again, it makes each one, to see which libraries that loads."""
    source = greeting.source
    try:
        bots = load_bots(greeting.kind, source, edition=greeting.edition)
    except NoBots:
        return _reply(replies, {"answer": {"bots": []}})
    listing = {"bots": describe_bots(bots), "preload": in_use(source), "may_load_more": may_load_more(source)}
    _reply(replies, {"answer": listing})
    next(messages)
    for bot in bots.values():
        with contextlib.suppress(Exception):  # it may need options
            create(bot, 0, {})
    _reply(replies, {"answer": in_use(source)})


def play(greeting: Greeting, questions: Iterator[Any], replies: int) -> None:
    seat, board = greeting.seat, board_for(ruleset_from_json(greeting.ruleset), greeting.players)
    observer = Observer(board, greeting.stations)
    seen = observer.seen
    if greeting.allow_builtin is not None:
        _watch_builtins(greeting.allow_builtin, greeting.source, replies)
    bot_class = load_bot(greeting.kind, greeting.source, greeting.bot, greeting.precompiled, greeting.edition)
    bot = create(bot_class, greeting.seed, json.loads(greeting.options) if greeting.options else {})
    os.write(replies, b'{"ready":true}\n')
    for kind, numbers, time_left, events in questions:
        seen += events
        kind = sys.intern(kind)  # or each lookup of the method would write to a new page of Python's cache
        options = numbers if kind == "plan" or kind == "order" else board.named(numbers)
        try:
            answer = getattr(bot, kind)(View(seat, time_left, None, observer, len(seen)), list(options))
            chosen = as_offered(answer, options)
            if chosen is not None and not has_note(bot):
                os.write(replies, b'{"answer":%a}\n' % chosen)  # whole: it is shorter than a pipe's buffer
                continue
            reply = {"answer": as_data(kind, answer)}
        except BaseException as error:
            reply = _failure(error)
        if note := take_note(bot):
            reply["note"] = note | {"text": printable(note["text"], keep="\n")}  # JSON has no lone surrogates
        _reply(replies, reply)


def _watch_builtins(allowed: tuple[str, ...], source: str, replies: int) -> None:
    from windcity_arena.sdk.builtin_watch import watch_builtins

    def stop(detail: str) -> NoReturn:
        _reply(replies, {"fault": "illegal", "detail": printable(detail, keep="\n")})
        os._exit(1)  # the bot could catch an exception

    watch_builtins(allowed, source, stop)


def _failure(error: BaseException) -> dict[str, Any]:
    reason, detail = describe_failure(error)
    return {"fault": reason, "detail": detail}


def _messages(descriptor: int) -> Iterator[Any]:
    """The referee waits for each reply, so a read never holds the start of a second message."""
    data = b""
    while chunk := os.read(descriptor, len(data) + 8192):
        data += chunk
        try:
            message = marshal.loads(data)
        except EOFError:  # more is to come
            continue
        data = b""
        yield message


def _reply(descriptor: int, message: dict[str, Any]) -> None:
    data = json.dumps(message).encode() + b"\n"
    while data:
        data = data[os.write(descriptor, data) :]


def _no_debugger(*args: Any, **kwargs: Any) -> None:
    print("breakpoint() is skipped here. It works with `--isolation none`.", file=sys.stderr)
