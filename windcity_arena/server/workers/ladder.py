"""Keeps the season playing, in a worker process: batch after batch, and the final once it is asked for."""

import json
import threading
from datetime import UTC, datetime, timedelta
from functools import partial

from windcity_arena.base import ArenaError, InputError
from windcity_arena.execution import ProcessPool
from windcity_arena.season import Season, queued_uploads
from windcity_arena.server import log
from windcity_arena.server.folders import Folders
from windcity_arena.server.models import Setting
from windcity_arena.server.workers.tasks import LadderPlayer

_RETRY_SECONDS = 10


class Ladder:
    def __init__(self, season: Season, folders: Folders, workers: int, cluster: str | None) -> None:
        self.workers = workers
        self.cluster = cluster
        self.trouble = ""
        """Why no games are being played, if something is wrong."""
        self.final_trouble = ""
        """Why the final that was last asked for could not start."""
        self._season = season
        self._folders = folders
        self._player = partial(LadderPlayer, folders.season, workers, cluster)
        self._pool = ProcessPool(1, self._player)
        self._closed = threading.Event()
        self._rulings_followed = 0

    def start(self) -> None:
        threading.Thread(target=self._work, daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        self._pool.close()

    @property
    def is_final_asked_for(self) -> bool:
        return bool(Setting.read("final"))

    def ask_for_final(self, beacon: str | None, hold: bool) -> None:
        """It starts when the batch under way is done and the queue is empty, also after a restart."""
        Setting.write("final", json.dumps({"beacon": beacon, "hold": hold}))
        self.final_trouble = ""

    def call_off_final(self) -> None:
        Setting.write("final", "")

    def _work(self) -> None:
        while not self._closed.is_set():
            try:
                wait, self.trouble = self._step(), ""
            except Exception as error:
                if self._closed.is_set():
                    return
                if self.trouble != log.describe(error):
                    log.failure("No games can be played", error)
                wait, self.trouble = _RETRY_SECONDS, log.describe(error)
                self._pool.close()  # a new process, since this one may have lost its workers or its cluster
                self._pool = ProcessPool(1, self._player)
            self._closed.wait(wait)

    def _step(self) -> float:
        """Plays what is due, and returns the seconds until it should look again."""
        final = self._season.state().final
        if final in ("held", "finished"):
            self._pool.close()
            self._follow_rulings()
            return _RETRY_SECONDS
        if not self._folders.disk().has_room_for_games():
            raise ArenaError("The disk is almost full. Free some space, and the games go on.")
        if final == "running" or self.is_final_asked_for:
            return self._play_final(is_started=final == "running")
        [wait] = self._pool.map(LadderPlayer.step, [None])
        return min(wait, 1)

    def _follow_rulings(self) -> None:
        """Publishes the final again after each ruling and at start-up, in case a strike was interrupted."""
        rulings = len(self._season.state().rulings)
        if rulings != self._rulings_followed:
            self._rulings_followed = rulings
            self._pool = ProcessPool(1, self._player)
            [_] = self._pool.map(LadderPlayer.final, [{}])
            self._pool.close()

    def _play_final(self, is_started: bool) -> float:
        if not is_started and self._may_an_upload_be_unchecked():
            return 0.5
        # A final that has started goes on as the journal says, whoever started it.
        asked = {} if is_started else json.loads(Setting.read("final") or "{}")
        try:
            [_] = self._pool.map(LadderPlayer.final, [asked])
        except InputError as error:
            if self._season.state().final != "none":
                raise
            self.call_off_final()  # such as for too few teams, which waiting will not cure
            self.final_trouble = str(error)
            log.failure("The final cannot start", error)
        return 0

    def _may_an_upload_be_unchecked(self) -> bool:
        """An upload that came just in time may still be on its way from the listener to the queue."""
        state, is_being_stored = self._season.state(), any(self._folders.scratch.iterdir())
        deadline, grace = state.deadline, timedelta(seconds=120 if is_being_stored else 3)
        if state.extension_after(datetime.now(UTC) - grace):
            return True
        is_just_closed = deadline is not None and timedelta() <= datetime.now(UTC) - deadline < grace
        return is_just_closed or queued_uploads(self._folders.season) > 0
