"""Parses a bot's reply, and writes the messages for a reply that is missing or malformed."""

from typing import Annotated, Any, Literal

import msgspec

from windcity_arena.base import Fault, printable, quote

MAX_REPLY = 256 * 1024
_SHOWN = 1500  # characters of a bot's output in a fault's detail
_EXPECTED = 'a JSON object such as {"ready": true} or {"answer": [1]}. Print anything else to standard error.'
_UNREADABLE = (msgspec.MsgspecError, RecursionError, ValueError)
_ABSENT = msgspec.Raw()


class BotReply(msgspec.Struct):
    answer: Any = msgspec.UNSET
    ready: bool = False
    fault: Literal["crash", "illegal", "memory"] | None = None
    detail: Annotated[str, msgspec.Meta(max_length=20_000)] = ""
    # The protocol ignores these if they have the wrong shape, so they are decoded later, by `optional`.
    note: msgspec.Raw = _ABSENT
    history: msgspec.Raw = _ABSENT
    previews: msgspec.Raw = _ABSENT


class NotAReply(Fault):
    """The line is no JSON object."""


_decode = msgspec.json.Decoder(BotReply).decode


def parse_reply(line: bytes) -> BotReply:
    """Raises a `Fault` if the line is no reply. A reply can itself report a fault: see `reported_fault`."""
    try:
        reply = _decode(line)
    except _UNREADABLE:
        text = quote(line[:200].decode(errors="replace"))
        raise NotAReply("illegal", f"it sent {text}, which is not {_EXPECTED}") from None
    if len(line) < 23:  # too short to hold anything large or deep
        return reply
    brackets = _brackets(line) - (_brackets(bytes(reply.note)) if reply.note else 0)
    most_depth = brackets - line.count(b"],[") - line.count(b"], [")  # those open a list beside the last
    may_be_deep = most_depth > 6 or bool(reply.note)
    if not reply.fault and (brackets > 2000 or (may_be_deep and _depth(reply.answer) > 5)):
        raise Fault("illegal", "its answer is far larger or deeper than any option.")
    return reply


def reported_fault(reply: BotReply) -> Fault:
    assert reply.fault is not None
    return Fault(reply.fault, printable(reply.detail, keep="\n\t"))


def optional(field: msgspec.Raw) -> Any:
    """The value of an optional field; None if it is absent or cannot be read."""
    try:
        return msgspec.json.decode(field) if field else None
    except _UNREADABLE:
        return None


def _brackets(text: bytes) -> int:
    return text.count(b"[") + text.count(b"{")


def _depth(value: Any, above: int = 0) -> int:
    if above > 5 or not isinstance(value, list | dict):
        return above
    items = value.values() if isinstance(value, dict) else value
    return max([_depth(item, above + 1) for item in items if type(item) is not int], default=above + 1)


def with_output(fault: Fault, standard_output: bytes, printed: str) -> Fault:
    """A fault in start-up with what the program printed, which is where a runtime says why it gave up."""
    detail = f"its first line is not {_EXPECTED}" if isinstance(fault, NotAReply) else fault.detail
    sent = printable(standard_output[: 4 * _SHOWN].decode(errors="replace").replace("\r\n", "\n"), "\n\t")
    for heading, text in (("On standard output it printed", sent), ("It printed", printed)):
        if text := text.strip():
            if len(text) > _SHOWN:
                text = f"{text[: _SHOWN // 2]}\n[...]\n{text[-_SHOWN // 2 :]}"
            detail += f"\n{heading}:\n{text}"
    return Fault(fault.reason, detail, fault.limit)


def with_debugging_advice(fault: Fault, seat: int) -> Fault:
    """A program that a signal ends leaves no traceback, so the fault says how to get one."""
    if fault.reason != "crash" or "died of signal" not in fault.detail:
        return fault
    advice = (
        "To see where, write out its input from the game's log, and feed that to a build with "
        "`-g -fsanitize=address,undefined` or to gdb:\n"
        f"  windcity debug LOG --seat {seat} --input input.txt\n"
        "  gdb -ex 'run < input.txt' -ex backtrace ./PROGRAM"
    )
    return Fault(fault.reason, f"{fault.detail.rstrip()}\n{advice}", fault.limit, fault.in_start_up)


def flush_advice(unfinished: bytes) -> str:
    """For a command bot that has idled. Most often it waits for input, with its reply still in a buffer."""
    if not unfinished.strip():
        return " Nothing has arrived from it: flush standard output after each reply."
    text = quote(unfinished[:200].decode(errors="replace"))
    return f" It sent {text} without ending the line: end each reply with a line break, and flush."
