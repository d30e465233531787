"""The organiser's end of one worker's venue. An `ArenaError` from here is why that worker is refused."""

import asyncio
import contextlib
import pickle
from collections.abc import AsyncIterator, Sequence
from dataclasses import replace
from typing import Any

from windcity_arena.execution.cluster import worker_session
from windcity_arena.execution.cluster.connection import Scheduler, WorkerLost
from windcity_arena.execution.cluster.file_transfer import pack, place_of
from windcity_arena.execution.cluster.requirements import Needs, check_imports
from windcity_arena.inputs.errors import ArenaError, InputError
from windcity_arena.records.entrant import Entrant
from windcity_arena.referee.job import Job, Outcome

_SECONDS_TO_TIDY = 2


class UnreadableEntry(Exception):
    """The organiser's own copy cannot be read, which is no worker's fault."""


class WorkerLink:
    def __init__(self, scheduler: Scheduler, worker: str, name: str, lacking: set[str]) -> None:
        self._scheduler = scheduler
        self._worker = worker
        self._name = name
        self._lacking = lacking
        self._delivered: set[str] = set()
        self._delivering = asyncio.Lock()

    async def play(self, jobs: Sequence[Job]) -> tuple[list[Outcome], float]:
        """The outcomes of the first of the jobs, and the seconds that they took there."""
        sent = [replace(job, entrants=tuple([await self._seat(bot) for bot in job.entrants])) for job in jobs]
        order = pickle.dumps((self._name, pickle.dumps(sent)))
        async with self._scheduler.task(self._worker, worker_session.play_games, order) as reply:
            pickled, seconds = _value(reply)
        outcomes = pickle.loads(pickled)
        for job, outcome in zip(jobs, outcomes, strict=False):
            check_imports(job, outcome, self._lacking)
        return outcomes, seconds

    async def _seat(self, bot: Entrant) -> Entrant:
        """The entrant as the worker knows it, once its files are there."""
        if not bot.has_files:
            return bot
        place = place_of(bot)
        if place not in self._delivered:
            async with self._delivering:
                if place not in self._delivered:
                    await self._deliver(bot)
                    self._delivered.add(place)
        return replace(bot, source=place)

    async def _deliver(self, bot: Entrant) -> None:
        try:
            for parcel in pack(bot):
                _value(
                    await self._scheduler.call(
                        self._worker, worker_session.receive_parcel, self._name, parcel
                    )
                )
        except (OSError, InputError) as error:
            raise UnreadableEntry(f"The run's copy of {bot.name} cannot be read: {error}") from None


@contextlib.asynccontextmanager
async def linked(
    scheduler: Scheduler, worker: str, needs: Needs, libraries: set[str]
) -> AsyncIterator[WorkerLink]:
    try:
        needs.check_version(await scheduler.look_up(worker, "windcity_arena:__version__"))
    except ImportError:
        raise ArenaError(f"it lacks the arena. Install version {needs.version} there.") from None
    async with scheduler.task(worker, worker_session.open_venue, pickle.dumps(needs)) as reply:
        name, theirs = _value(reply)
        try:
            yield WorkerLink(scheduler, worker, name, libraries - theirs)
        finally:
            # The venue would close by itself, but perhaps only after this run has ended.
            with contextlib.suppress(Exception):
                await asyncio.wait_for(
                    scheduler.call(worker, worker_session.close_venue, name), _SECONDS_TO_TIDY
                )


def _value(reply: worker_session.Reply) -> Any:
    if reply.gone:
        raise WorkerLost("it has forgotten this run")
    if reply.refusal is not None:
        raise ArenaError(reply.refusal)
    return reply.value
