"""Plays the challenges, one game at a time, in a few worker processes of their own.

The next game goes to the challenge that has had the least time so far. So a new one soon has its first
replay, and a long or slow one holds up nobody. A team has only one game under way at a time.
"""

import math
import shutil
import threading
import time
from dataclasses import dataclass
from functools import partial

from windcity_arena.base import InputError
from windcity_arena.entries import TrialEntry
from windcity_arena.execution import ProcessPool
from windcity_arena.season import (
    ChallengeGame,
    ChallengePlayer,
    Problem,
    Season,
    challenge_problem,
)
from windcity_arena.server import challenges, log
from windcity_arena.server.folders import Folders
from windcity_arena.server.models import Challenge
from windcity_arena.server.refusals import Refused, disk_full
from windcity_arena.server.workers import tasks

SLOW_SECONDS = 3
"""After this long, a game no longer counts against `at_once`, so one more can start."""
_GRACE_SECONDS = 1
"""The time that a stopped challenge's game gets to end by itself, which keeps its worker warm."""
_FAILED = "The server could not play this challenge. It costs nothing, and the organiser's log says why."


@dataclass
class _Unfinished:
    receipt: str
    account: int
    seconds: float = 0.0
    """The time that its games have taken."""
    since: float | None = None
    """When its game began, while one is under way."""
    pool: ProcessPool | None = None
    """The worker that plays the game under way."""
    trial: TrialEntry | None = None


class Challengers:
    def __init__(self, season: Season, folders: Folders, workers: int) -> None:
        self.at_once = max(1, workers // 2)
        self._season = season
        self._folders = folders
        self._unfinished: dict[str, _Unfinished] = {}
        self._changed = threading.Condition()
        # A pool starts its process when it is first used, so `_free` is a stack: warm pools go first.
        self._new_pool = partial(ProcessPool, 1, partial(tasks.challenge_player, folders.season))
        self._free = [self._new_pool() for _ in range(self.at_once + 1)]
        self._closed = False
        challenges.remove_leftovers(folders)
        for challenge in Challenge.objects.filter(status=Challenge.OPEN).order_by("pk"):
            self.add(challenge)

    def start(self) -> None:
        for _ in range(self.at_once + 1):
            threading.Thread(target=self._work, daemon=True).start()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
            pools = [*self._free, *(each.pool for each in self._unfinished.values() if each.pool)]
        for pool in pools:
            pool.close()

    def add(self, challenge: Challenge) -> None:
        with self._changed:
            self._unfinished[challenge.receipt] = _Unfinished(challenge.receipt, challenge.account.pk)
            self._changed.notify()

    def stop(self, challenge: Challenge) -> None:
        challenges.end(self._folders, challenge, Challenge.STOPPED)
        with self._changed:
            if unfinished := self._unfinished.get(challenge.receipt):
                unfinished.seconds = -math.inf  # so that it is cleared away next
                if unfinished.since is not None:
                    timer = threading.Timer(
                        _GRACE_SECONDS, self._abandon_game, [unfinished, unfinished.since]
                    )
                    timer.daemon = True
                    timer.start()

    def _abandon_game(self, unfinished: _Unfinished, since: float) -> None:
        """Ends the process that plays it, if the game that began at `since` is still under way."""
        with self._changed:
            if unfinished.since != since or unfinished.pool is None or self._closed:
                return
            stuck, unfinished.pool = unfinished.pool, self._new_pool()
        stuck.close()

    def place(self, challenge: Challenge) -> int | None:
        """How many challenges are ahead of it: 0 while its own game runs, and None when it has ended."""
        if challenge.status != Challenge.OPEN:
            return None
        with self._changed:
            own = self._unfinished.get(challenge.receipt)
            return 0 if own is None or own.since is not None else self._in_order().index(own)

    def _in_order(self) -> list[_Unfinished]:
        """Those whose game is under way come first. Equals stay in the order in which they came."""
        return sorted(self._unfinished.values(), key=lambda each: (each.since is None, each.seconds))

    def _work(self) -> None:
        while claimed := self._claim():
            unfinished, pool = claimed
            goes_on = False
            try:
                goes_on = self._take_turn(unfinished, pool)
                trial, pool = unfinished.trial, unfinished.pool or pool
                if trial and trial.entrant.command and not goes_on and not self._closed:
                    [_] = pool.map(ChallengePlayer.discard, [trial])
            except Exception as error:  # if its row is still open, a restart tries it again
                if not self._closed:
                    log.failure(f"Challenge {unfinished.receipt} could not be cleared away", error)
            if not goes_on:
                shutil.rmtree(
                    challenges.unpacked_trial(self._folders, unfinished.receipt), ignore_errors=True
                )
            with self._changed:
                assert unfinished.since is not None
                unfinished.seconds += time.monotonic() - unfinished.since
                self._free.append(unfinished.pool or pool)
                unfinished.since = unfinished.pool = None
                if not goes_on:
                    del self._unfinished[unfinished.receipt]

    def _claim(self) -> tuple[_Unfinished, ProcessPool] | None:
        with self._changed:
            while not self._closed:
                if unfinished := self._next():
                    unfinished.since, unfinished.pool = time.monotonic(), self._free.pop()
                    self._changed.notify()  # an idle thread must notice when this game becomes slow
                    return unfinished, unfinished.pool
                self._changed.wait(0.5 if self._unfinished else None)
        return None

    def _next(self) -> _Unfinished | None:
        began = {each.account: each.since for each in self._unfinished.values() if each.since is not None}
        if sum(time.monotonic() - since < SLOW_SECONDS for since in began.values()) >= self.at_once:
            return None
        return next((each for each in self._in_order() if each.account not in began), None)

    def _take_turn(self, unfinished: _Unfinished, pool: ProcessPool) -> bool:
        """Plays the challenge's next game. Gives whether it has more to play."""
        still_open = Challenge.objects.filter(receipt=unfinished.receipt, status=Challenge.OPEN)
        challenge = still_open.select_related("account").first()  # a team can be renamed, or removed
        if challenge is None:
            return False
        try:
            ending = self._play(challenge, unfinished, pool)
        except Refused as refused:
            ending = Challenge.FAILED, Problem(refused.message)
        except Exception as error:
            if self._closed or not still_open.exists():
                return False
            log.failure(f"Challenge {challenge.receipt} could not be played", error)
            ending = Challenge.FAILED, Problem(_FAILED)  # the error may name a rival's files
        if ending:
            challenges.end(self._folders, challenge, *ending)
        return ending is None

    def _play(
        self, challenge: Challenge, unfinished: _Unfinished, pool: ProcessPool
    ) -> tuple[str, Problem | None] | None:
        """If the challenge ends with this, gives its status and why."""
        team, number = challenge.account.name, len(challenge.results) + 1
        if number > challenge.games:  # the server was killed just after its last game
            return Challenge.FINISHED, None
        if problem := challenge_problem(self._season.state(), team):
            return Challenge.STOPPED, Problem(problem)
        if not self._folders.disk().has_room_for_games():
            raise disk_full()
        own = unfinished.trial or challenge.player
        if own is None:
            hand_in = challenges.trial_file(self._folders, challenge)
            home = challenges.unpacked_trial(self._folders, challenge.receipt)
            try:
                [own] = pool.map(ChallengePlayer.load, [(team, hand_in, home)])
            except InputError as error:
                return Challenge.REFUSED, Problem(str(error))
            unfinished.trial = own
            challenges.count_unpacked_trial(self._folders, challenge)
        game = ChallengeGame(challenge.receipt, number, team, own, challenge.rival)
        [played] = pool.map(ChallengePlayer.play, [game])
        if challenge.trial and number == 1 and played.fault and played.failed_to_start:
            return Challenge.REFUSED, Problem(played.fault.text, played.fault.file, played.fault.line)
        challenges.add_game(self._folders, challenge, played)
        return (Challenge.FINISHED, None) if number == challenge.games else None
