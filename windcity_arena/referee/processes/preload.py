"""Work that a launcher does once, so that none of its children has to: loading libraries and warming up."""

import gc
import os
import sys
import time
from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import Any

from windcity_arena.game import Game, Ruleset, board_for, news_for, numbered_options
from windcity_arena.sdk import (
    BUILTIN_MODULE,
    EXPERT,
    FILE_MODULE,
    MODULES,
    Greeting,
    play,
    precompile,
    preload_plugin,
)

_GAMES, _TURNS = 12, 6
_SECONDS = 0.25  # for a very large ruleset, warming up stops early
_STAND_IN = os.path.join(os.path.dirname(__file__), "stand_in.py")
LIGHT = ("numpy", BUILTIN_MODULE, EXPERT)
"""The arena's own dependencies. Every other library is the organiser's, in whatever version."""


def load(libraries: Sequence[str], confined: bool) -> None:
    """Raises if they cannot be loaded, or not safely. Their bots must then load them themselves."""
    if set(libraries) <= set(LIGHT):
        return _import(libraries)
    from windcity_arena.sandbox import confine_launcher, shared_by_forks

    if confined:
        confine_launcher()
    before = shared_by_forks()
    _import(libraries)
    gc.collect()
    if shared := shared_by_forks() - before:
        raise RuntimeError(f"these libraries cannot be loaded ahead of time: {shared}")


def _import(libraries: Sequence[str]) -> None:
    for library in libraries:
        if library == BUILTIN_MODULE:
            preload_plugin(library)
        else:
            for module in (library, *MODULES[library]):
                import_module(module)
    if "numba" in libraries:  # it loads half of itself when it first compiles
        sys.modules["numba"].njit(lambda number: number + 1)(1)


def warm_up(ruleset: Ruleset, players: int) -> None:
    """Plays a few made-up games through the code that a child runs.

    A forked child has to copy each page that it writes to, and that is much of a short game's cost. Python
    writes wherever it does something for the first time: it imports, specialises bytecode and fills caches.
    """
    board, deadline = board_for(ruleset, players), time.process_time() + _SECONDS
    exec("from windcity_arena import *", {})  # the package looks up each name when it is first asked for it
    bots = [("file", _STAND_IN, "", precompile(_STAND_IN))]
    if BUILTIN_MODULE in sys.modules:
        bots.append(("builtin", BUILTIN_MODULE, "random", b""))
    with open(os.devnull, "wb") as nowhere:
        for number in range(_GAMES):
            if time.process_time() < deadline:
                game, seat = Game(players, number, ruleset), number % players
                stations = tuple(board.numbers[tuple(cell)] for cell in game.first_stations)
                kind, source, bot, code = bots[number % len(bots)]
                greeting = Greeting(kind, source, bot, code, "", 0, seat, players, ruleset.json, stations)
                play(greeting, _questions(game, seat), nowhere.fileno())
    sys.modules.pop(FILE_MODULE, None)
    for cell in range(board.outside):
        if time.process_time() < deadline:
            board.reach(cell)


def _questions(game: Game, seat: int) -> Iterator[Any]:
    known = 0
    while (decision := game.decision) and game.turn < _TURNS:
        if decision.seat == seat:
            events = news_for(seat, game, known)
            known += len(events)
            yield decision.kind, numbered_options(game), 1.0, events
        game.apply(() if decision.kind in ("insure", "renew") else decision.options[0])
