"""Work that a launcher does once, so that none of its children has to.

Much of a short game's cost is in the launcher's pages that each child writes to, and so has to copy. Python
writes wherever it does something for the first time: it imports, specialises bytecode and fills caches. So
the launcher plays a few made-up games through a child's own code.
"""

import os
import sys
import time
from collections.abc import Iterator
from typing import Any

from windcity_arena.game import Game, Ruleset, board_for, news_for, numbered_options
from windcity_arena.sdk import BUILTIN, FILE_MODULE, Greeting, play, precompile

_GAMES, _TURNS = 12, 6
_SECONDS = 0.25  # what is left undone for a vast ruleset, the children do as far as they need it
_STAND_IN = os.path.join(os.path.dirname(__file__), "stand_in.py")


def warm_up(ruleset: Ruleset, players: int) -> None:
    board, deadline = board_for(ruleset, players), time.process_time() + _SECONDS
    exec("from windcity_arena import *", {})  # the package looks up each name when it is first asked for it
    bots = [("file", _STAND_IN, "", precompile(_STAND_IN))]
    if BUILTIN in sys.modules:
        bots.append(("builtin", BUILTIN, "random", b""))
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
