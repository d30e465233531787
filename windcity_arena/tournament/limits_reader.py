"""Limits as people write them: `500 ms`, `1.5s`, `512MB`."""

import re
from dataclasses import replace
from fractions import Fraction

from windcity_arena.base import MB, Limits, Node, quote


def _spellings(*groups: tuple[str, Fraction | int]) -> dict[str, Fraction]:
    return {word: Fraction(size) for words, size in groups for word in words.split(",")}


_SECONDS = _spellings(
    ("ms,msec,msecs,millisecond,milliseconds", Fraction(1, 1000)),
    (",s,sec,secs,second,seconds", 1),
    ("m,min,mins,minute,minutes", 60),
    ("h,hour,hours", 3600),
)
_MEGABYTES = _spellings(
    ("k,kb,kib,ki", Fraction(1, 1024)),
    (",m,mb,mib,mi,megabyte,megabytes", 1),
    ("g,gb,gib,gi,gigabyte,gigabytes", 1024),
)
_QUANTITY = re.compile(r"\+?([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]{1,2})?\s*([a-z]*)")


def read_limits(node: Node, base: Limits = Limits()) -> Limits:  # noqa: B008
    """`base` gives the limits that are not named."""
    keys = node.fields(optional=["move", "bank", "startup", "idle", "game_idle", "memory"])
    memory = keys.pop("memory", None)
    seconds = {key: _seconds(value, zero=key == "bank") for key, value in keys.items()}
    return replace(base, **seconds, memory=_bytes(memory) if memory else base.memory)


def _seconds(node: Node, zero: bool) -> float:
    seconds = _quantity(node, _SECONDS, "a time, such as `500ms` or `1.5s`")
    if seconds > 86_400 or (seconds < Fraction(1, 1000) and not zero):
        raise node.error(f"{quote(node.value)} is out of range. Give a time from 1ms to 24h.")
    return float(seconds)


def _bytes(node: Node) -> int:
    megabytes = _quantity(node, _MEGABYTES, "an amount of memory, such as `512MB` or `2GB`")
    if not 32 <= megabytes <= 2**20:
        raise node.error(
            f"{quote(node.value)} is out of range. Give from 32MB to 1024GB; a bare number is MB."
        )
    return int(megabytes * MB)


def _quantity(node: Node, units: dict[str, Fraction], expected: str) -> Fraction:
    typed = node.text(40)
    match = _QUANTITY.fullmatch(typed.strip().lower())
    if match is None or match[3] not in units:
        comma = " Write decimals with a point, and no commas." if "," in typed else ""
        raise node.error(f"expected {expected}, but found {quote(typed)}.{comma}")
    return Fraction(match[1] + (match[2] or "")) * units[match[3]]
