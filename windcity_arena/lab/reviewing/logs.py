"""Finds the logs in a folder, and the seat to review in each."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from windcity_arena.base import CheckFailed, InputError, Warn, fold, quote, shorten, suggest
from windcity_arena.game import Log, recheck
from windcity_arena.report import own_seat
from windcity_arena.results import GAMES, MANIFEST, open_store, read_log, read_manifest


def seats_to_review(
    folder: Path, bot: str | None, seat: int | None, most: int, warn: Warn
) -> list[tuple[Log, int]]:
    """Up to `most` refereed logs.

    With neither `bot` nor `seat`, it takes the team that fetched them, or the one bot that is in them all.
    """
    first = islice(_logs_in(folder, lambda _: None), most)
    if bot is None and seat is None and any(own_seat(log) is None for log in first):
        bot = _common_bot(folder, most)
    found: list[tuple[Log, int]] = []
    names: set[str] = set()
    for log in _logs_in(folder, warn):
        names.update(log.header.bots)
        if (own := seat_of(log, bot, seat)) is None:
            continue
        if len(found) == most:
            warn(f"Only the first {most:,} games are reviewed. For more, raise --games.")
            break
        try:
            recheck(log)
            found.append((log, own))
        except CheckFailed as error:
            warn(f"{error} It is left out.")
    if not found:
        if not names:
            raise InputError(
                f"{folder}: it holds no log. Name a results folder, or a folder of .jsonl files."
            )
        cure = suggest(bot, sorted(names)) if bot and seat is None else "Give another --seat."
        raise InputError(f"{folder}: no game has {quote(bot) if bot else 'a bot'} to review. {cure}")
    return found


def seat_of(log: Log, bot: str | None, seat: int | None) -> int | None:
    """The first seat that fits the name and the number, where those are given.

    With neither, it is the seat of the team that fetched the log, if one did.
    """
    if bot is None and seat is None:
        return own_seat(log)
    fitting = (
        number
        for number, name in enumerate(log.header.bots)
        if seat in (None, number) and (bot is None or fold(name) == fold(bot))
    )
    return next(fitting, None)


def _common_bot(folder: Path, most: int) -> str | None:
    tables = [set(log.header.bots) for log in islice(_logs_in(folder, lambda _: None), most)]
    common = set.intersection(*tables) if tables else set()
    if tables and len(common) != 1:
        names = shorten(", ".join(sorted(common or set.union(*tables))), 300)
        raise InputError(f"{folder}: say whose decisions to review, with --bot and one of: {names}.")
    return next(iter(common), None)


def _logs_in(folder: Path, warn: Warn) -> Iterator[Log]:
    for place, subfolders, files in os.walk(folder):
        if MANIFEST in files and GAMES in subfolders:  # a results folder, whose logs may be packed
            subfolders.clear()
            store = open_store(Path(place), read_manifest(Path(place)).config)
            yield from map(store.read, store.slots())
            continue
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        for name in sorted(files):
            if name.lower().endswith((".jsonl", ".jsonl.gz")) and name[0] != "." and name != "journal.jsonl":
                try:
                    yield read_log(Path(place, name))
                except (CheckFailed, InputError) as error:
                    warn(f"{error} It is left out.")
