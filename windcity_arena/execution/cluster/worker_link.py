"""The organiser's end of one worker's session. An `ArenaError` from here is why that worker is refused."""

import asyncio
import contextlib
import pickle
from collections.abc import AsyncIterator, Iterable, Sequence
from dataclasses import replace
from typing import Any

from windcity_arena.base import ArenaError, Entrant, InputError
from windcity_arena.execution.cluster import worker_session
from windcity_arena.execution.cluster.connection import Scheduler, WorkerLost
from windcity_arena.execution.cluster.file_transfer import split_entry, worker_path
from windcity_arena.execution.cluster.requirements import (
    Requirements,
    RunRequirements,
    check_arena_version,
    check_imports,
)
from windcity_arena.referee import Job, Outcome
from windcity_arena.version import __version__

_SECONDS_TO_TIDY = 2


class UnreadableEntry(Exception):
    """The organiser's own copy cannot be read, which is no worker's fault."""


class WorkerLink:
    def __init__(
        self, scheduler: Scheduler, worker: str, name: str, run: RunRequirements, their_libraries: set[str]
    ) -> None:
        self._scheduler = scheduler
        self._worker = worker
        self._name = name
        self._run = run
        self._lacking = run.libraries - their_libraries
        self._met: set[Requirements] = set()
        self._delivered: set[str] = set()
        self._delivering = asyncio.Lock()

    async def check(self, bots: Iterable[Entrant]) -> None:
        """Raises unless the worker has what these bots need. It asks only about what is new."""
        unchecked = {needed: bot.name for bot in bots if (needed := self._run.of(bot)) not in self._met}
        if unchecked:
            message = pickle.dumps((self._name, unchecked))
            async with self._scheduler.task(self._worker, worker_session.check_bots, message) as answer:
                _value(answer)
            self._met.update(unchecked)

    async def play(self, jobs: Sequence[Job]) -> tuple[list[Outcome], float]:
        """The outcomes of the first of the jobs, and the seconds that they took there."""
        await self.check(bot for job in jobs for bot in job.entrants)
        sent = [
            replace(job, entrants=tuple([await self._on_worker(bot) for bot in job.entrants])) for job in jobs
        ]
        message = pickle.dumps((self._name, pickle.dumps(sent)))
        async with self._scheduler.task(self._worker, worker_session.play_games, message) as answer:
            pickled, seconds = _value(answer)
        outcomes = pickle.loads(pickled)
        for job, outcome in zip(jobs, outcomes, strict=False):
            check_imports(job, outcome, self._lacking)
        return outcomes, seconds

    async def _on_worker(self, bot: Entrant) -> Entrant:
        """The entrant as the worker knows it, once its files are there."""
        if not bot.has_files:
            return bot
        path = worker_path(bot)
        if path not in self._delivered:
            async with self._delivering:
                if path not in self._delivered:
                    await self._deliver(bot)
                    self._delivered.add(path)
        return replace(bot, source=path)

    async def _deliver(self, bot: Entrant) -> None:
        try:
            for chunk in split_entry(bot):
                _value(
                    await self._scheduler.call(self._worker, worker_session.receive_chunk, self._name, chunk)
                )
        except (OSError, InputError) as error:
            raise UnreadableEntry(f"The run's copy of {bot.name} cannot be read: {error}") from None


@contextlib.asynccontextmanager
async def linked(scheduler: Scheduler, worker: str, run: RunRequirements) -> AsyncIterator[WorkerLink]:
    try:
        check_arena_version(__version__, await scheduler.look_up(worker, "windcity_arena:__version__"))
    except ImportError:
        raise ArenaError(f"it lacks the arena. Install version {__version__} there.") from None
    async with scheduler.task(worker, worker_session.open_session, pickle.dumps(run.isolation)) as answer:
        name, theirs = _value(answer)
        try:
            link = WorkerLink(scheduler, worker, name, run, theirs)
            await link.check(run.entrants)
            yield link
        finally:
            # The session would close by itself, but perhaps only after this run has ended.
            with contextlib.suppress(Exception):
                await asyncio.wait_for(
                    scheduler.call(worker, worker_session.close_session, name), _SECONDS_TO_TIDY
                )


def _value(answer: worker_session.WorkerAnswer) -> Any:
    if answer.gone:
        raise WorkerLost("it has forgotten this run")
    if answer.refusal is not None:
        raise ArenaError(answer.refusal)
    return answer.value
