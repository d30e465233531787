"""The games that visitors play against house bots. They are kept in memory only, and count for nothing.

A built-in bot is our own code, so it plays in the game's thread. Any other house bot gets a process, as on
the ladder. Of each kind only one game computes at a time, so together they never take more than two cores.
"""

import contextlib
import secrets
import threading
import time
from collections import OrderedDict
from dataclasses import dataclass, field
from http import HTTPStatus

from windcity_arena.base import Entrant
from windcity_arena.building import EntryRunner
from windcity_arena.lab import Abandoned, LiveGame
from windcity_arena.referee import HUMAN, Isolation, Job, is_plain_builtin
from windcity_arena.season import BATCHES, Season, State, Team, playing_entrants
from windcity_arena.server import log
from windcity_arena.server.refusals import Refused

MOST_GAMES, MOST_GAMES_WITH_PROCESSES = 300, 8
PATIENCE = 3600
"""Seconds without a move after which a game ends."""
IDLE = 120
"""Seconds without a visit after which a game gives up its place, if a new one needs it."""


@dataclass
class _Room:
    most: int
    thinking: threading.Lock = field(default_factory=threading.Lock)
    games: OrderedDict[str, tuple[LiveGame, float]] = field(default_factory=OrderedDict)
    """By key, with the time of the last visit, the longest ago first."""

    def make_room(self) -> None:
        if len(self.games) < self.most:
            return
        for key, (game, visited) in self.games.items():
            if game.is_over or time.monotonic() - visited > IDLE:
                game.abandon()
                del self.games[key]
                return
        message = "Too many people are playing against this bot. Try again in a few minutes."
        raise Refused(HTTPStatus.TOO_MANY_REQUESTS, message, IDLE)


class LiveGames:
    def __init__(self, season: Season) -> None:
        self._season = season
        self._lock = threading.Lock()
        self._built_in, self._others = _Room(MOST_GAMES), _Room(MOST_GAMES_WITH_PROCESSES)

    def start(self, state: State, rival: Team) -> str:
        """Gives the game's key, which is all that it takes to play it. The rival fills every other seat."""
        assert rival.current is not None
        settings, key = state.settings, secrets.token_urlsafe(16)
        [bot] = playing_entrants(self._season.folder, state, [rival.current.player])
        room = self._built_in if is_plain_builtin(bot) else self._others
        isolation = "none" if room is self._built_in else self._isolation_for(bot)
        seat = secrets.randbelow(settings.table_size)
        entrants = tuple(HUMAN if each == seat else bot for each in range(settings.table_size))
        hidden = str(self._season.folder.resolve() / BATCHES)
        job = Job(entrants, secrets.token_hex(16), settings.rules(), settings.game_limits(), hidden=hidden)
        game = LiveGame(job, seat, room.thinking, PATIENCE)
        with self._lock:
            room.make_room()
            room.games[key] = game, time.monotonic()
        threading.Thread(target=_play, args=[game, isolation], daemon=True).start()
        return key

    def _isolation_for(self, bot: Entrant) -> Isolation:
        isolation = self._season.isolation(house=[bot])
        return "process" if isolation == "none" else isolation  # never inside the web process

    def visit(self, key: str) -> LiveGame | None:
        with self._lock:
            for room in (self._built_in, self._others):
                if key in room.games:
                    game, _ = room.games.pop(key)
                    room.games[key] = game, time.monotonic()
                    return game
        return None


def _play(game: LiveGame, isolation: Isolation) -> None:
    try:
        with contextlib.suppress(Abandoned), EntryRunner(isolation) as runner:
            game.play(runner)
    except Exception as error:
        log.failure("A visitor's game has stopped", error)
