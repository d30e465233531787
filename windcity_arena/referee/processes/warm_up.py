"""Work that a launcher does once, so that none of its children has to.

Much of a short game's cost is in the launcher's pages that each child writes to, and so has to copy. Python
writes wherever it does something for the first time: it imports, specialises bytecode and fills caches. So
the launcher plays a few made-up games through a child's own code.
"""

import json
import os
import time
from collections.abc import Iterator, Sequence
from typing import Any

from windcity_arena.game.board import board_for
from windcity_arena.game.feed import news_for, numbered_options
from windcity_arena.game.game import Game
from windcity_arena.game.ruleset import Ruleset
from windcity_arena.game.values import Cell
from windcity_arena.game.view import View
from windcity_arena.sdk.bot import Bot
from windcity_arena.sdk.hooks import hookimpl
from windcity_arena.sdk.host import play

_GAMES, _TURNS = 10, 8
_SECONDS = 0.25  # what is left undone for a vast ruleset, the children do as far as they need it


class _StandIn(Bot):
    def insure(self, view: View, options: Sequence[Cell]) -> list[Cell]:
        return [cell for cell in options if view.houses[cell].premium and view.money > self.rng.random()]


@hookimpl
def windcity_bots() -> dict[str, type[Bot]]:
    return {"stand-in": _StandIn}


def warm_up(ruleset: Ruleset, players: int) -> None:
    board, deadline = board_for(ruleset, players), time.process_time() + _SECONDS
    with open(os.devnull, "wb") as nowhere:
        for number in range(_GAMES):
            if time.process_time() < deadline:
                game, seat = Game(players, number, ruleset), number % players
                hello = {"kind": "installed", "source": __name__, "bot": "", "options": {}, "seed": 0}
                table = {"seat": seat, "players": players, "stations": game.first_stations}
                play(hello | table | {"ruleset": ruleset.json}, _questions(game, seat), nowhere.fileno())
    for cell in range(board.outside):
        if time.process_time() < deadline:
            board.reach(cell)


def _questions(game: Game, seat: int) -> Iterator[Any]:
    known = 0
    while (decision := game.decision) and game.turn < _TURNS:
        if decision.seat == seat:
            events = news_for(seat, game, known)
            known += len(events)
            yield json.loads(json.dumps([decision.kind, numbered_options(game), 1.0, events]))
        game.apply(() if decision.kind in ("insure", "renew") else decision.options[0])
