"""What runs in the worker processes. They never open the database, and the web process never runs this."""

import contextlib
import os
import time
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

from windcity_arena.audit import Screening, screen
from windcity_arena.entries import Verdict
from windcity_arena.sandbox import pass_on_niceness
from windcity_arena.season import QUEUE, ChallengePlayer, Runner, Season, SeasonFolder, queued_uploads
from windcity_arena.server import log
from windcity_arena.server.folders import POSTPONED
from windcity_arena.tournament import Spectator, read_results

_NICENESS = 7  # pages come first, but games must not starve on a machine that has other work
_PAUSE_FOR_CHECKS = 0.25


class HandIn(NamedTuple):
    season: Path
    file: Path
    team: str
    received: datetime
    receipt: str
    order: tuple[int, int] | None


def check(hand_in: HandIn) -> Verdict:
    season = _season(hand_in.season)
    return season.enter(hand_in.file, hand_in.team, hand_in.received, hand_in.receipt, hand_in.order)


def screen_season(folder: Path) -> Screening:
    season = _season(folder)
    parts = (read_results(part, workers=1) for part in SeasonFolder(season).parts())
    warn, present_name = log.logger.warning, season.state().present_name
    return screen(parts, (), season.isolation(), 1, warn, lambda done, of: None, present_name)


def challenge_player(folder: Path) -> ChallengePlayer:
    return ChallengePlayer(_season(folder))


class LadderPlayer(Spectator):
    """Keeps the season's runner, with its workers and its fit, from one batch to the next."""

    def __init__(self, folder: Path, workers: int, cluster: str | None) -> None:
        self._folder = folder
        self._workers = workers
        self._cluster = cluster
        self._stack = contextlib.ExitStack()
        self._runner: Runner | None = None

    def step(self, _: None) -> float:
        return self._opened().step()

    def final(self, asked: dict[str, Any]) -> None:
        self._opened().final(beacon=asked.get("beacon"), hold=asked.get("hold", False))

    def warn(self, message: str) -> None:
        log.logger.warning(message)

    def game_done(self, played: bool) -> None:
        """While uploads wait for a free checker, the batch under way slows to a trickle."""
        if played and not self._cluster and (queued := queued_uploads(self._folder)) > self._workers:
            postponed = len(list((self._folder / QUEUE).glob(f"*/{POSTPONED}")))
            if queued - postponed > self._workers:
                time.sleep(_PAUSE_FOR_CHECKS)

    def _opened(self) -> Runner:
        if self._runner is None:
            workers = None if self._cluster else self._workers
            opening = _season(self._folder).runner(workers=workers, cluster=self._cluster, spectator=self)
            self._runner = self._stack.enter_context(opening)
        return self._runner

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()


@cache
def _season(folder: Path) -> Season:
    os.nice(_NICENESS)
    pass_on_niceness()  # a pool's worker leads a session
    log.to_standard_error()
    return Season(folder, warn=log.logger.warning)
